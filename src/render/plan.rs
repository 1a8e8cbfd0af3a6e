//! What can be told from a list of steps without touching a pixel.

use super::run::RunLength;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::ops::{Action, Scaling};
use crate::pixels::Shape;
use crate::pixels::turn::Turn;
use crate::step::StepSpec;

/// Part of every key, so that a release never trusts frames that another one rendered.
const ENGINE: &str = env!("CARGO_PKG_VERSION");

/// Resolved steps cut into units: one operation, or one whole blended step. *Point* N is the picture
/// after N units. A colour run can begin in the middle of a step, so frames belong to points.
pub struct Plan {
    units: Vec<StepSpec>,
    /// For each point, a name for its pixels.
    keys: Vec<String>,
    /// For each point, the point where its colour run began; itself if it ends no run.
    bases: Vec<usize>,
    /// The point after each step.
    step_ends: Vec<usize>,
}

impl Plan {
    /// `origin` names the picture that the steps start from.
    pub fn new<'a>(origin: &str, steps: impl IntoIterator<Item = &'a StepSpec>) -> Result<Self> {
        let keys = vec![digest(&[ENGINE.as_bytes(), origin.as_bytes()])];
        let mut plan = Self { units: Vec::new(), keys, bases: vec![0], step_ends: Vec::new() };
        let mut length = RunLength::default();
        for step in steps {
            if step.is_blended() && !step.calls.is_empty() {
                plan.push(step.clone(), None, &mut length)?;
            }
            for call in step.calls.iter().filter(|_| !step.is_blended()) {
                let affine = match call.action()? {
                    Action::Affine(_) => Some(true),
                    Action::Colour(_) => Some(false),
                    _ => None,
                };
                plan.push(StepSpec::of(vec![call.clone()]), affine, &mut length)?;
            }
            plan.step_ends.push(plan.end());
        }
        Ok(plan)
    }

    /// `affine` is none for a unit that is not a whole-picture colour operation.
    fn push(&mut self, unit: StepSpec, affine: Option<bool>, length: &mut RunLength) -> Result<()> {
        let before = self.end();
        let base;
        (*length, base) = match affine.map(|affine| length.extended(affine)) {
            Some((longer, cut)) => (longer, if cut { before } else { self.bases[before] }),
            None => (RunLength::default(), before + 1),
        };
        let text = serde_json::to_vec(&unit).map_err(Error::internal)?;
        self.keys.push(digest(&[self.keys[before].as_bytes(), &text]));
        self.bases.push(base);
        self.units.push(unit);
        Ok(())
    }

    pub fn end(&self) -> usize {
        self.units.len()
    }

    pub fn key(&self, point: usize) -> &str {
        &self.keys[point]
    }

    /// The point where the colour run that is open at `point` began; `point` if none is open.
    pub fn base(&self, point: usize) -> usize {
        self.bases[point]
    }

    /// The point after the first `count` steps.
    pub fn after(&self, count: usize) -> usize {
        count.checked_sub(1).map_or(0, |last| self.step_ends[last])
    }

    /// The points from which `point` can be rendered exactly, nearest first. One inside a colour
    /// run is not among them, since its frame has been rounded.
    pub fn starts_for(&self, point: usize) -> impl Iterator<Item = usize> {
        (0..point).rev().filter(|&start| self.bases[start + 1] >= start)
    }

    /// The points worth storing for going back: for the original and each step, the nearest one from which
    /// its picture, and all later ones, can be rendered exactly. They are in order, each once.
    pub fn stops(&self) -> Vec<usize> {
        let mut stops: Vec<usize> =
            (0..=self.step_ends.len()).map(|count| self.base(self.after(count))).collect();
        stops.dedup();
        stops
    }

    pub fn units(&self, from: usize, to: usize) -> &[StepSpec] {
        &self.units[from..to]
    }
}

/// The change of size that the steps begin with, if they do.
pub fn first_scaling(steps: &[StepSpec], shape: Shape, context: &OpContext) -> Option<Scaling> {
    match steps.first()?.calls.first()?.action().ok()? {
        Action::Scale(scaling) => scaling(shape, &context.quiet()).ok(),
        _ => None,
    }
}

/// The one turn that resolved steps amount to, if they only turn and flip.
pub fn only_turn<'a>(steps: impl IntoIterator<Item = &'a StepSpec>) -> Option<Turn> {
    steps.into_iter().flat_map(|step| &step.calls).try_fold(Turn::NONE, |total, call| match call.action() {
        Ok(Action::Turn(turn)) => Some(total.then(turn)),
        _ => None,
    })
}
