//! `redo`: brings back what `undo` took.

use super::undo::{Count, describe, fewer};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::commands::{Command, Context, Group, Report, Request, state};

pub const COMMAND: Command = Command {
    name: "redo",
    group: Group::Change,
    usage: "[N]",
    summary: "Bring back what undo took",
    details: "A paid result is reused, never bought again.",
    examples: &["image undo && image redo"],
    on_session: true,
    arguments: <Count as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Count { count } = request.arguments()?;
    let mut session = context.session()?;
    let before = session.stats();
    let history = &session.record().history;
    let redone = history.redoable().len().min(count as usize);
    if redone == 0 {
        return Err(Error::new(Code::NothingToRedo, format!("Nothing to redo on {}.", session.name()))
            .suggest("See the steps with", Suggestion::command("history")));
    }
    let what = describe(&history.redoable()[..redone]);
    session.go_to(history.position + redone)?;
    let number = session.record().history.number();
    let mut report = state::report(
        format!("Redid {what} on {}; now at step {number}", session.name()),
        &session,
        Some(&before),
    );
    report.notices.extend(fewer(count, redone, "redo"));
    report.next = vec!["image undo".into(), state::suggested_save(context, &session)];
    Ok(report)
}
