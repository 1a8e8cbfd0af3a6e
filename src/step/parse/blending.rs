//! Checks that a step has one region, and blends only operations that leave pixels in place.

use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::ops::Motion;
use crate::region::{Flag, Region};
use crate::step::spec::StepSpec;

/// A step as it was typed, which may have more than one `--in`.
#[derive(Default)]
pub struct Draft {
    pub spec: StepSpec,
    pub regions: Vec<TypedRegion>,
}

pub struct TypedRegion {
    pub region: Region,
    /// How many of the step's operations were typed before it.
    pub calls_before: usize,
}

/// Checks `draft`, one of the steps in `all`.
pub fn check(draft: &Draft, all: &[Draft]) -> Result<()> {
    let spec = &draft.spec;
    let separately = || {
        let steps = all.iter().flat_map(separate);
        Suggestion::Sequence(steps.map(|step| Suggestion::edit(step.words())).collect())
    };
    match (&draft.regions[..], spec.moving(Motion::Scales).next()) {
        ([first, second], None) if first.calls_before == second.calls_before => {
            let term = second.region.first_term();
            let with = |flag| Suggestion::correction(["--in", term], [flag, term]);
            let error = Error::usage("A step takes one --in.").hint(Flag::SUMMARY);
            let error = if first.region.first_term() == term {
                error
            } else {
                error
                    .or_suggest("In either region", with("--or"))
                    .or_suggest("Only where they overlap", with("--and"))
            };
            Err(error.or_suggest("In one and then the other", separately()))
        }
        ([_, _, ..], _) => Err(Error::usage("A step takes one --in.")
            .hint(Flag::SUMMARY)
            .or_suggest("Or run them as separate steps, which --then also starts", separately())),
        (_, Some(call)) if spec.is_blended() => {
            let option = if spec.region.is_some() { "--in" } else { "--strength" };
            Err(Error::usage(format!("--{} moves pixels, so it cannot share a step with {option}.", call.op))
                .suggest("Run them as separate steps, which --then also starts", separately()))
        }
        ([], _) if spec.feather.is_some() => {
            Err(Error::usage("--feather softens the edge of a region, and there is no --in.")
                .hint("Put it beside one, as in --in 50%x50%+0+0 --feather 20"))
        }
        _ => Ok(()),
    }
}

/// The steps that say the same, each with one region or none.
fn separate(Draft { spec, regions }: &Draft) -> Vec<StepSpec> {
    let is_still = |index: usize| spec.calls[index].operation().is_ok_and(|op| op.motion == Motion::Still);
    if regions.len() <= 1 && (!spec.is_blended() || (0..spec.calls.len()).all(is_still)) {
        return vec![spec.clone()];
    }
    // People put each --in either in front of its operations or behind them.
    let is_leading = regions.first().is_some_and(|first| !(0..first.calls_before).any(is_still));
    let region_of = |index: usize| {
        let typed = if is_leading {
            regions.iter().rfind(|typed| typed.calls_before <= index)
        } else {
            regions.iter().find(|typed| typed.calls_before > index)
        };
        typed.map(|typed| typed.region.clone())
    };
    let mut steps: Vec<StepSpec> = Vec::new();
    for (index, call) in spec.calls.iter().enumerate() {
        let region = region_of(index);
        let feather = spec.feather.filter(|_| region.is_some());
        let blank = if is_still(index) {
            StepSpec { calls: Vec::new(), region, feather, ..spec.clone() }
        } else {
            StepSpec::default()
        };
        match steps.last_mut() {
            Some(last) if last.region == blank.region && last.strength == blank.strength => {
                last.calls.push(call.clone());
            }
            _ => steps.push(StepSpec { calls: vec![call.clone()], ..blank }),
        }
    }
    // Regions left over, as in `--blur 9 --in A --in B`, each get the last operations again.
    let is_unused = |region: &&Region| steps.iter().all(|step| step.region.as_ref() != Some(region));
    let unused: Vec<&Region> = regions.iter().map(|typed| &typed.region).filter(is_unused).collect();
    if let Some(model) = steps.iter().rfind(|step| step.region.is_some()).cloned() {
        steps.extend(
            unused.into_iter().map(|region| StepSpec { region: Some(region.clone()), ..model.clone() }),
        );
    }
    steps
}
