//! `undo`: takes back the last changes.

use super::shared::change::Changed;
use super::shared::context::Context;
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::session::Change;

pub const COMMAND: Command = Command {
    name: "undo",
    group: Group::Change,
    usage: "[N]",
    summary: "Take back the last edit, revise or reset, or the last N",
    details: "There is no limit. What was undone can be redone until the next change.",
    keywords: "go back, revert, mistake",
    examples: &["image undo", "image undo 3"],
    featured: true,
    scope: Scope::Session,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
pub struct Count {
    /// How many changes; 1 if left out
    #[arg(value_name = "N", default_value_t = 1, allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(1..))]
    pub count: u32,
}

fn run(context: &Context, Count { count }: Count) -> Result<Changed> {
    let mut session = context.session()?;
    let before = session.stats();
    let history = &session.stored.record().history;
    if history.position == 0 {
        let error = Error::new(
            Code::NothingToUndo,
            format!("Nothing to undo: {} is at the original.", session.name()),
        );
        return Err(match history.redoable() {
            [] => error.suggest("Make an edit first, such as", Suggestion::edit(["--brightness", "10"])),
            _ => error.suggest("To bring the edits back", Suggestion::command("redo")),
        });
    }
    let undone = session.undo(count as usize)?;
    context.notify_all(fewer(count, undone, "undo"));
    let history = &session.stored.record().history;
    if history.number() == 0 {
        let all = history.redoable().len();
        let redo = Suggestion::command("redo").args((all > 1).then(|| all.to_string()));
        let message = "This is the original again; redo brings the edits back.";
        context.notify(Notice::note(NoticeCode::AtOriginal, message).fix(redo));
    }
    let what = describe(&history.redoable()[..undone]);
    let headline = format!("Undid {what} on {}; now at step {}", session.name(), history.number());
    let mut report = Changed::new(context, headline, &session.stored, before);
    report.next = vec![Suggestion::command("redo"), Suggestion::command("history")];
    Ok(report)
}

pub fn describe(changes: &[Change]) -> String {
    match changes {
        [change] => values::brief(change.describe()),
        _ => values::count(changes.len(), "change"),
    }
}

/// The note for a count that was more than there was to `verb`.
pub fn fewer(asked: u32, done: usize, verb: &str) -> Option<Notice> {
    (done < asked as usize).then(|| {
        Notice::note(
            NoticeCode::FewerChanges,
            format!("Asked to {verb} {asked}, but found only {}.", values::count(done, "change")),
        )
    })
}
