//! `show`: all that an agent that has forgotten everything needs in order to carry on.

use serde_json::json;

use crate::base::disk::describe_bytes;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::commands::{Command, Context, Group, Report, state};
use crate::session::Session;

pub const COMMAND: Command = Command {
    name: "show",
    aliases: &["info", "status"],
    group: Group::Look,
    summary: "Say where the session stands",
    details: "Gives the source, the step, the stats beside the original's, the preview, the warnings that still \
              stand, and what was saved. On a terminal it also draws the picture.",
    examples: &["image show"],
    featured: true,
    on_session: true,
    run: |context, _| Ok(report(context, &context.session()?)),
    ..Command::BASE
};

pub fn report(context: &Context, session: &Session) -> Report {
    let record = session.record();
    let steps = session.steps();
    let place = steps.last().map_or("the original (step 0)".into(), |step| {
        format!("step {}: {}", step.number, state::brief(&step.typed))
    });
    let mut report = state::report(
        format!("{} is at {place}", session.name()),
        session,
        steps.last().map(|_| &record.origin.stats),
    );
    let source = &record.origin.source;
    let gone = if record.source_path().is_some_and(|path| !path.exists()) {
        " (no longer there; the session has its own copy)"
    } else {
        ""
    };
    report.lines.insert(0, format!("Source: {source}{gone}"));
    report.set("source", source);
    report.set("before", record.origin.stats);
    report.set("original", record.origin.stats);
    let redoable = record.history.redoable().len();
    report.set("redoable", redoable);
    let compared = if steps.is_empty() { "" } else { " (\"was\" is the original)" };
    report.line(format!("Steps: {} in effect{compared}, {redoable} to redo", steps.len()));
    add_saves(&mut report, session);
    report.notices.extend(standing_warnings(session));
    report.next = vec!["image history".into(), "image help".into()];
    report.next.extend(record.seems_unsaved().then(|| state::suggested_save(context, session)));
    report
}

fn add_saves(report: &mut Report, session: &Session) {
    const LISTED: usize = 3;
    let record = session.record();
    let current: Vec<&str> = record.current_saves().map(|save| save.path.as_str()).collect();
    let saves = record.saves.iter().map(|save| (save, current.contains(&save.path.as_str())));
    for (save, current) in saves.clone().skip(record.saves.len().saturating_sub(LISTED)) {
        let standing = if current { "up to date" } else { "out of date" };
        report.line(format!(
            "Saved: {} ({}, at step {}; {standing})",
            save.path,
            describe_bytes(save.bytes),
            save.step
        ));
    }
    if record.saves.is_empty() {
        report.line("Saved: not yet");
    }
    let saves = saves.map(|(save, current)| {
        json!({ "path": save.path, "bytes": save.bytes, "step": save.step, "up_to_date": current })
    });
    report.set("saved", saves.collect::<Vec<_>>());
    report.set("unsaved", record.seems_unsaved());
}

/// The warnings of the steps in effect, less clipping that a later step took back.
fn standing_warnings(session: &Session) -> Vec<Notice> {
    const MOST: usize = 6;
    let origin = &session.record().origin;
    let now = session.stats();
    let stands =
        |warning: &&Notice| crate::render::still_clipped(warning.code, &origin.stats, &now).unwrap_or(true);
    let mut warnings: Vec<Notice> = Vec::new();
    for step in session.steps() {
        warnings.extend(step.warnings.iter().filter(stands).map(|warning| {
            Notice {
                message: format!("Step {}: {}", step.number, warning.message),
                fix: warning
                    .fix
                    .clone()
                    .or_else(|| Some(Suggestion::command("revise").arg(step.number).arg("--drop"))),
                ..warning.clone()
            }
        }));
    }
    origin.warnings.iter().cloned().chain(warnings.split_off(warnings.len().saturating_sub(MOST))).collect()
}
