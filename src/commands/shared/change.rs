//! The report of a change to a session.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::report::{Bounds, Presentation, Report};
use super::state::{self, State};
use crate::analysis::stats::Stats;
use crate::base::suggestion::Suggestion;
use crate::session::{Outcome, Session};

/// The most characters that the answer to an edit should cost its reader.
const BUDGET: usize = 700;

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    #[serde(skip)]
    headline: String,
    #[serde(flatten)]
    pub state: State,
    before: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<ChangedRegion>,
    /// The step as it was typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    operations: Option<String>,
    /// The same, with the values that automatic operations chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved: Option<String>,
    #[serde(skip)]
    pub next: Vec<Suggestion>,
}

#[derive(Serialize, JsonSchema)]
struct ChangedRegion {
    #[serde(flatten)]
    bounds: Bounds,
    stats: Stats,
    before: Stats,
}

impl Changed {
    pub fn new(context: &Context, headline: String, session: &Session, before: Stats) -> Self {
        let state = State::of(context, session);
        let next = vec![Suggestion::command("undo"), state.save.clone()];
        Self { headline, state, before, region: None, operations: None, resolved: None, next }
    }

    /// Adds what the new steps came to.
    pub fn with_steps(mut self, outcome: &Outcome) -> Self {
        self.region = outcome.regions.last().map(|region| ChangedRegion {
            bounds: region.selection.bounds.into(),
            stats: region.after,
            before: region.before,
        });
        if let [step] = &outcome.steps[..] {
            self.operations = Some(step.typed.to_string());
            self.resolved = Some(step.resolved.to_string());
        }
        self
    }
}

impl Report for Changed {
    fn present(&self) -> Presentation {
        let mut text = self.state.present(&self.headline, Some(&self.before));
        if let Some(ChangedRegion { bounds, stats, before }) = &self.region {
            let tones = state::stats_lines(stats, Some(before))[1..4].join(", ");
            text.line(format!("Region {}: {tones}", bounds.typed));
        }
        Presentation { budget: Some(BUDGET), next: self.next.clone(), ..text }
    }
}
