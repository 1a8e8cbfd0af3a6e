//! `redo`: brings back what `undo` took.

use super::shared::change::Changed;
use super::shared::context::Context;
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::undo::{Count, describe, fewer};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;

pub const COMMAND: Command = Command {
    name: "redo",
    group: Group::Change,
    usage: "[N]",
    summary: "Bring back what undo took",
    details: "A paid result is reused, never bought again.",
    examples: &["image undo && image redo"],
    scope: Scope::Session,
    handler: &Handler(run),
    ..Command::BASE
};

fn run(context: &Context, Count { count }: Count) -> Result<Changed> {
    let mut session = context.session()?;
    let before = session.stats();
    if session.stored.record().history.redoable().is_empty() {
        return Err(Error::new(Code::NothingToRedo, format!("Nothing to redo on {}.", session.name()))
            .suggest("See the steps with", Suggestion::command("history")));
    }
    let redone = session.redo(count as usize)?;
    context.notify_all(fewer(count, redone, "redo"));
    let history = &session.stored.record().history;
    let what = describe(&history.changes[history.position - redone..history.position]);
    let headline = format!("Redid {what} on {}; now at step {}", session.name(), history.number());
    Ok(Changed::new(context, headline, &session.stored, before))
}
