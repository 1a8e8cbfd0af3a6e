//! When an earlier step cannot be revised, and the way round.

use super::{Session, Step};
use crate::error::{Error, Result, Status};
use crate::ops::{Motion, Script};
use crate::values::Placement;

impl Session<'_> {
    /// Refuses a revision of the step at `index` that would have to buy a later step's result again.
    pub(super) fn check_services(&self, index: usize, new: Option<&Script>) -> Result<()> {
        match self.steps()[index + 1..].iter().find(|step| step.resolved.service_calls() > 0) {
            Some(step) => {
                Err(self.refusal(index, &format!("step {} called a service on its result", step.number), new))
            }
            None => Ok(()),
        }
    }

    /// Refuses a revision of the step at `index` that would move the pixels under a later step's coordinates.
    pub(super) fn check_coordinates(&self, index: usize, new: Option<&Step>) -> Result<()> {
        let (steps, dropped) = (self.steps(), Script::default());
        let (old, resolved) = (&steps[index].resolved, new.map_or(&dropped, |step| &step.resolved));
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
    fn refusal(&self, index: usize, reason: &str, script: Option<&Script>) -> Error {
        let (history, number) = (&self.record.history, self.steps()[index].number);
        let has_step =
            |position: &usize| history.steps_at(*position).iter().any(|step| step.number == number);
        let undos = (0..=history.position).rev().take_while(has_step).count();
        let mut hint = format!("Go back to before it, then make the later steps again: image undo {undos}");
        if let Some(script) = script {
            hint += &format!("\nOr add it as a new step: image edit {script}");
        }
        Error::new(Status::Usage, "CANNOT_REVISE", format!("Step {number} cannot be revised: {reason}."))
            .hint(hint)
    }
}
