//! The table of commands, and the one way from words to a report. Nothing here prints.

mod change;
mod connect;
mod context;
mod export;
mod finish;
mod globals;
mod input;
mod learn;
mod look;
mod oneshot;
mod paths;
mod report;
mod request;
mod spec;
mod start;
mod state;
mod steps;

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};

use crate::base::code::{Code, Status};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;

pub use context::Context;
pub use globals::{GLOBAL_FLAGS, Globals};
#[cfg(feature = "mcp")]
pub use learn::pages;
pub use report::{Answer, Report};
pub use request::Request;
pub use spec::{Command, Group};

const GO_AHEAD: &str = "To go ahead";

/// Every command, in the order of `help`.
pub fn all() -> impl Iterator<Item = &'static Command> {
    let groups = [
        start::COMMANDS,
        change::COMMANDS,
        look::COMMANDS,
        finish::COMMANDS,
        oneshot::COMMANDS,
        learn::COMMANDS,
        connect::COMMANDS,
    ];
    groups.into_iter().flatten().copied()
}

/// The command with this name or alias.
pub fn find(name: &str) -> Option<&'static Command> {
    all().find(|command| command.name == name || command.aliases.contains(&name))
}

/// Runs one command line, given without the program's name. Its flags add to those `inherited`.
pub fn run(inherited: Globals, words: &[OsString]) -> Answer {
    let (globals, rest) = inherited.take(words);
    let mut answer = Answer {
        command: request::command_name(rest.as_deref().unwrap_or(words)),
        json: globals.json,
        report: Report::default(),
    };
    let attempt = || {
        let request = Request::read(&rest?)?;
        let context = Context::new(globals.clone())?;
        answer.command = request.command.name.into();
        let mut report = perform(&context, &request).unwrap_or_else(Report::failure);
        report.notices.splice(..0, request.notices.take().into_iter().chain(context.take_unsaid()));
        Ok(report)
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|cause| Err(Error::from_panic(&*cause)));
    answer.report = outcome.unwrap_or_else(Report::failure);
    answer.report.rewrite_commands(|text| globals.scoped(text));
    if let Some(error) = &mut answer.report.error {
        offer_consent(error, words);
    }
    answer
}

fn perform(context: &Context, request: &Request) -> Result<Report> {
    match (request.command.run)(context, request) {
        // Reading the frame has marked it, so the second try rebuilds it first.
        Err(error) if error.code == Code::FrameDamaged => (request.command.run)(context, request),
        result => result,
    }
}

/// Ends a request for consent with the same command line, confirmed, unless it has a way ahead of its own.
fn offer_consent(error: &mut Error, words: &[OsString]) {
    if error.code.status() != Status::NeedsConsent || error.hint.to_string().starts_with(GO_AHEAD) {
        return;
    }
    let mut words = words.to_vec();
    words.insert(words.iter().position(|word| word == "--").unwrap_or(words.len()), "--confirm".into());
    *error = error.clone().or_suggest(GO_AHEAD, Suggestion::Command(words));
}
