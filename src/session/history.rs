//! The steps of a session and every change that was made to their list.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::analysis::stats::Stats;
use crate::base::digest::digest;
use crate::base::notice::Notice;
use crate::step::StepSpec;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Step {
    /// Never reused or shifted; 0 is the original.
    pub number: u32,
    /// What recipes carry.
    pub typed: StepSpec,
    /// What the session replays.
    pub resolved: StepSpec,
    /// `resolved` with its calls that have nothing to do, such as a resize to the size that the
    /// picture has; absent if there are none. Revising an earlier step may give them work again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub complete: Option<StepSpec>,
    /// The asset name of each file that the step read, by its path as typed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// Of the picture after this step.
    pub stats: Stats,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Notice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Edit,
    /// Of the step with this number.
    Revise(u32),
    Reset,
}

/// What one `edit`, `revise` or `reset` did: it kept the first `keep` steps and put `steps` after them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub kind: Kind,
    pub keep: usize,
    pub steps: Vec<Step>,
}

impl Change {
    /// Such as `step 3 (--blur 2)`.
    pub fn describe(&self) -> String {
        match (self.kind, &self.steps[..]) {
            (Kind::Edit, [step]) => format!("step {} ({})", step.number, step.typed),
            (Kind::Edit, [first, .., last]) => format!("steps {} to {}", first.number, last.number),
            (Kind::Revise(number), _) => format!("the revision of step {number}"),
            _ => "the reset".into(),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The highest step number ever given out.
    pub last_number: u32,
    /// How many of `changes` are in effect; the rest can be redone.
    pub position: usize,
    pub changes: Vec<Change>,
}

impl History {
    /// The steps in effect, oldest first.
    pub fn steps(&self) -> Vec<&Step> {
        self.steps_at(self.position)
    }

    /// The steps in effect after the first `position` changes.
    pub fn steps_at(&self, position: usize) -> Vec<&Step> {
        self.changes.iter().take(position).fold(Vec::new(), |mut steps, change| {
            steps.truncate(change.keep);
            steps.extend(&change.steps);
            steps
        })
    }

    /// The number of the last step in effect.
    pub fn number(&self) -> u32 {
        self.steps().last().map_or(0, |step| step.number)
    }

    pub fn redoable(&self) -> &[Change] {
        self.changes.get(self.position..).unwrap_or_default()
    }

    /// Adds a change in place of whatever could be redone.
    pub fn push(&mut self, change: Change) {
        self.last_number = change.steps.iter().map(|step| step.number).fold(self.last_number, u32::max);
        self.changes.truncate(self.position);
        self.changes.push(change);
        self.position = self.changes.len();
    }

    /// Names the picture that the steps in effect give, the same in every release.
    pub fn fingerprint(&self) -> String {
        let specs: Vec<&StepSpec> = self.steps().iter().map(|step| &step.resolved).collect();
        digest(&[&serde_json::to_vec(&specs).unwrap_or_default()])
    }
}
