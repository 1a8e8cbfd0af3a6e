//! When an earlier step cannot be revised, and the way round.

use super::{Session, Step};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::ops::Motion;
use crate::pixels::Placement;
use crate::step::StepSpec;

impl Session<'_> {
    /// Refuses a revision of the step at `index` that would have to buy a later step's result again.
    pub(super) fn check_services(&self, index: usize, new: Option<&StepSpec>) -> Result<()> {
        match self.steps()[index + 1..].iter().find(|step| step.resolved.service_calls() > 0) {
            Some(step) => {
                Err(self.refusal(index, &format!("step {} called a service on its result", step.number), new))
            }
            None => Ok(()),
        }
    }

    /// Refuses a revision of the step at `index` that would move the pixels under a later step's coordinates.
    pub(super) fn check_coordinates(&self, index: usize, new: Option<&Step>) -> Result<()> {
        let steps = self.steps();
        let dropped = StepSpec::default();
        let old = &steps[index].resolved;
        let resolved = new.map_or(&dropped, |step| &step.resolved);
        let differs = |motion| !old.moving(motion).eq(resolved.moving(motion));
        let breaks = match () {
            () if differs(Motion::Moves) => Placement::Relative,
            () if differs(Motion::Scales) => Placement::Absolute,
            () => return Ok(()),
        };
        match steps[index + 1..].iter().find(|step| step.resolved.placement() >= breaks) {
            Some(step) => {
                let reason =
                    format!("that would move the pixels under the coordinates of step {}", step.number);
                Err(self.refusal(index, &reason, new.map(|step| &step.typed)))
            }
            None => Ok(()),
        }
    }

    /// The error for a revision that cannot be made, with the way round.
    fn refusal(&self, index: usize, reason: &str, spec: Option<&StepSpec>) -> Error {
        let history = &self.record.history;
        let number = self.steps()[index].number;
        let has_step =
            |position: &usize| history.steps_at(*position).iter().any(|step| step.number == number);
        let undos = (0..=history.position).rev().take_while(has_step).count();
        let error = Error::new(Code::CannotRevise, format!("Step {number} cannot be revised: {reason}."))
            .suggest(
                "Go back to before it, then make the later steps again",
                Suggestion::command("undo").arg(undos),
            );
        match spec {
            Some(spec) => error.or_suggest("Or add it as a new step", Suggestion::edit(spec.words())),
            None => error,
        }
    }
}
