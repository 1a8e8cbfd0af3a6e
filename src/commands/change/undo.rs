//! `undo`: takes back the last changes.

use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::session::Change;

pub const COMMAND: Command = Command {
    name: "undo",
    group: Group::Change,
    usage: "[N]",
    summary: "Take back the last edit, revise or reset, or the last N",
    details: "There is no limit. What was undone can be redone until the next change.",
    examples: &["image undo", "image undo 3"],
    featured: true,
    on_session: true,
    arguments: <Count as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
pub struct Count {
    /// How many changes; 1 if left out
    #[arg(value_name = "N", default_value_t = 1, allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(1..))]
    pub count: u32,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Count { count } = request.arguments()?;
    let mut session = context.session()?;
    let before = session.stats();
    let history = &session.record().history;
    if history.position == 0 {
        let hint = if history.redoable().is_empty() {
            "Make an edit first, such as: image edit --brightness 10"
        } else {
            "To bring the edits back: image redo"
        };
        return Err(Error::new(
            Code::NothingToUndo,
            format!("Nothing to undo: {} is at the original.", session.name()),
        )
        .hint(hint));
    }
    let position = history.position.saturating_sub(count as usize);
    let undone = history.position - position;
    let what = describe(&history.changes[position..history.position]);
    session.go_to(position)?;
    let number = session.record().history.number();
    let mut report = state::report(
        format!("Undid {what} on {}; now at step {number}", session.name()),
        &session,
        Some(&before),
    );
    report.notices.extend(fewer(count, undone, "undo"));
    report.next = vec!["image redo".into(), "image history".into()];
    if number == 0 {
        let all = session.record().history.redoable().len();
        let redo = if all == 1 { Suggestion::command("redo") } else { Suggestion::command("redo").arg(all) };
        report.notices.push(
            Notice::note(NoticeCode::AtOriginal, "This is the original again; redo brings the edits back.")
                .fix(redo),
        );
    }
    Ok(report)
}

pub fn describe(changes: &[Change]) -> String {
    match changes {
        [change] => state::brief(change.describe()),
        _ => state::count(changes.len(), "change"),
    }
}

/// The note for a count that was more than there was to `verb`.
pub fn fewer(asked: u32, done: usize, verb: &str) -> Option<Notice> {
    (done < asked as usize).then(|| {
        Notice::note(
            NoticeCode::FewerChanges,
            format!("Asked to {verb} {asked}, but found only {}.", state::count(done, "change")),
        )
    })
}
