//! The report of a change to a session.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::report::{Presentation, Report};
use super::state::State;
use super::taken::Taken;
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
    #[serde(flatten)]
    taken: Taken,
    /// The step as it was typed.
    #[serde(skip_serializing_if = "Option::is_none")]
    operations: Option<String>,
    /// The same, with the values that automatic operations chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved: Option<String>,
    #[serde(skip)]
    pub next: Vec<Suggestion>,
}

impl Changed {
    pub fn new(context: &Context, headline: String, session: &Session, before: Stats) -> Self {
        let state = State::of(context, session);
        let next = vec![Suggestion::command("undo"), state.save.clone()];
        Self { headline, state, before, taken: Taken::default(), operations: None, resolved: None, next }
    }

    /// Adds what the new steps came to.
    pub fn with_steps(mut self, session: &Session, outcome: &Outcome) -> Self {
        self.taken = Taken::of(session, &outcome.regions);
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
        text.lines.extend(self.taken.lines());
        text.picture = self.taken.picture().or(text.picture);
        Presentation { budget: Some(BUDGET), next: self.next.clone(), ..text }
    }
}
