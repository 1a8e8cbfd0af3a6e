//! `reset`: goes back to the original.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::commands::{Command, Context, Group, Report, Request, state};

pub const COMMAND: Command = Command {
    name: "reset",
    aliases: &["revert"],
    group: Group::Change,
    summary: "Go back to the original; undo brings the steps back",
    examples: &["image reset"],
    on_session: true,
    run,
    ..Command::BASE
};

fn run(context: &Context, _: &Request) -> Result<Report> {
    let mut session = context.session()?;
    let before = session.stats();
    let steps = session.steps().len();
    if steps > 0 {
        session.reset()?;
    }
    let mut report =
        state::report(format!("Reset {} to the original", session.name()), &session, Some(&before));
    report.notices.push(match steps {
        0 => Notice::note(NoticeCode::NoChange, "It was already the original, so nothing changed."),
        _ => Notice::note(
            NoticeCode::AtOriginal,
            format!("Undo brings back the {}.", state::count(steps, "step")),
        )
        .fix(Suggestion::command("undo")),
    });
    report.next = vec!["image analyze".into()];
    Ok(report)
}
