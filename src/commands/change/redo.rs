//! `redo`: brings back what `undo` took.

use super::undo::{Count, describe, fewer};
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::error::{Error, Result};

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
    let (before, history) = (session.stats(), &session.record().history);
    let redone = history.redoable().len().min(count as usize);
    if redone == 0 {
        return Err(Error::failed("NOTHING_TO_REDO", format!("Nothing to redo on {}.", session.name()))
            .hint("See the steps with: image history"));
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
