//! The report of where a session stands, for `show` and `use`.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::report::{Presentation, Report};
use super::state::State;
use crate::analysis::stats::Stats;
use crate::base::disk::describe_bytes;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::session::Session;

/// The saves that the text lists.
const MAX_SAVES: usize = 3;
/// The steps' warnings that are repeated.
const MAX_WARNINGS: usize = 6;

#[derive(Serialize, JsonSchema)]
pub struct Standing {
    #[serde(skip)]
    pub headline: String,
    #[serde(flatten)]
    state: State,
    source: String,
    /// The same as `original`.
    before: Stats,
    original: Stats,
    redoable: usize,
    saved: Vec<Save>,
    unsaved: bool,
    #[serde(skip)]
    steps: usize,
    /// Absent if the picture came from no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    source_state: Option<SourceState>,
}

/// What has become of the file that was opened.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SourceState {
    Unchanged,
    /// This session saved over it.
    Saved,
    Changed,
    Gone,
}

impl SourceState {
    fn of(session: &Session) -> Option<Self> {
        let origin = &session.record().origin;
        let path = origin.source.path()?;
        Some(match () {
            () if !path.is_file() => Self::Gone,
            () if origin.is_at(path) => Self::Unchanged,
            () if session.wrote(path) => Self::Saved,
            () => Self::Changed,
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct Save {
    path: String,
    bytes: u64,
    step: u32,
    up_to_date: bool,
}

impl Standing {
    pub fn of(context: &Context, session: &Session) -> Self {
        let record = session.record();
        let steps = session.steps();
        let place = steps.last().map_or("the original (step 0)".into(), |step| {
            format!("step {}: {}", step.number, values::brief(&step.typed))
        });
        let saved = record.saves.iter().map(|save| Save {
            path: save.path.clone(),
            bytes: save.bytes,
            step: save.step,
            up_to_date: record.current_saves().any(|current| current.path == save.path),
        });
        context.notify_all(standing_warnings(session));
        Self {
            headline: format!("{} is at {place}", session.name()),
            state: State::of(context, session),
            source: record.origin.source.to_string(),
            before: record.origin.stats,
            original: record.origin.stats,
            redoable: record.history.redoable().len(),
            saved: saved.collect(),
            unsaved: record.seems_unsaved(),
            steps: steps.len(),
            source_state: SourceState::of(session),
        }
    }
}

impl Report for Standing {
    fn present(&self) -> Presentation {
        let mut text = self.state.present(&self.headline, Some(&self.original).filter(|_| self.steps > 0));
        let remark = match self.source_state {
            Some(SourceState::Gone) => " (no longer there; the session has its own copy)",
            Some(SourceState::Changed) => " (changed since; the session has its own copy, as it was opened)",
            Some(SourceState::Saved) => " (saved over; the session has its own copy, as it was opened)",
            Some(SourceState::Unchanged) | None => "",
        };
        text.lines.insert(0, format!("Source: {}{remark}", self.source));
        let compared = if self.steps == 0 { "" } else { " (\"was\" is the original)" };
        text.line(format!("Steps: {} in effect{compared}, {} to redo", self.steps, self.redoable));
        for Save { path, bytes, step, up_to_date } in
            &self.saved[self.saved.len().saturating_sub(MAX_SAVES)..]
        {
            let state = if *up_to_date { "up to date" } else { "out of date" };
            text.line(format!("Saved: {path} ({}, at step {step}; {state})", describe_bytes(*bytes)));
        }
        if self.saved.is_empty() {
            text.line("Saved: not yet");
        }
        text.next = vec![Suggestion::command("history"), Suggestion::command("help")];
        text.next.extend(self.unsaved.then(|| self.state.save.clone()));
        text
    }
}

/// The warnings of the steps in effect, less clipping that a later step took back.
fn standing_warnings(session: &Session) -> Vec<Notice> {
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
    origin
        .warnings
        .iter()
        .cloned()
        .chain(warnings.split_off(warnings.len().saturating_sub(MAX_WARNINGS)))
        .collect()
}
