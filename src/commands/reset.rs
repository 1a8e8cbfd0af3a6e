//! `reset`: goes back to the original.

use super::shared::change::Changed;
use super::shared::context::Context;
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler, NoArguments};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;

pub const COMMAND: Command = Command {
    name: "reset",
    aliases: &["revert"],
    group: Group::Change,
    summary: "Go back to the original; undo brings the steps back",
    examples: &["image reset"],
    scope: Scope::Session,
    handler: &Handler(run),
    ..Command::BASE
};

fn run(context: &Context, _: NoArguments) -> Result<Changed> {
    let mut session = context.session()?.stored;
    let before = session.stats();
    let steps = session.steps().len();
    if steps == 0 {
        context
            .notify(Notice::note(NoticeCode::NoChange, "It was already the original, so nothing changed."));
    } else {
        session.reset()?;
        let message = format!("Undo brings back the {}.", values::count(steps, "step"));
        context.notify(Notice::note(NoticeCode::AtOriginal, message).fix(Suggestion::command("undo")));
    }
    let mut report =
        Changed::new(context, format!("Reset {} to the original", session.name()), &session, before);
    report.next = vec![Suggestion::command("analyze")];
    Ok(report)
}
