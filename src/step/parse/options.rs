//! Checks that a step's `--in`, `--feather`, `--strength` and choice of service suit its operations.

use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::ops::Motion;
use crate::step::StepSpec;

/// `--strength` in percent. A bare fraction is far more often a factor than half a percent.
pub fn strength(text: &str) -> Result<f64> {
    let percent = values::bounded("strength", text, &["%"], 0.0..=100.0)?;
    if percent > 0.0 && percent < 1.0 && !text.ends_with('%') {
        let meant = values::rounded(percent * 100.0, 2);
        return Err(Error::invalid(format!("--strength is in percent, 0 to 100: for {text} use {meant}.")));
    }
    Ok(percent)
}

/// Refuses step options that the step's operations cannot honour.
pub fn check_options(spec: &StepSpec) -> Result<()> {
    for call in &spec.calls {
        let op = call.operation()?;
        let message = match (&call.value, &spec.region) {
            _ if !op.solid => continue,
            _ if spec.strength.is_some_and(|strength| strength < 100.0) => {
                "is always solid, so it cannot take --strength"
            }
            (None, None) => "needs a region",
            (Some(_), Some(_)) => "takes its region as a value or from --in, not both",
            _ => continue,
        };
        return Err(
            Error::usage(format!("--{} {message}.", op.name)).suggest("Example", op.example_command())
        );
    }
    // With no operation yet, the command may still have a bare prompt to add.
    let prompted = spec.calls.is_empty() || spec.calls.iter().any(|call| call.op == "prompt");
    if !prompted
        && (!spec.ai.references.is_empty() || (spec.ai.provider.is_some() && spec.service_calls() == 0))
    {
        return Err(Error::usage("--provider and --ref go with a prompt, and this step has none.")
            .suggest("Leave them out, or see", Suggestion::help("prompt")));
    }
    Ok(())
}

/// A step has one region, and blends only operations that leave pixels in place.
pub fn check_blending(spec: &StepSpec, regions: &[(usize, String)]) -> Result<()> {
    let moving = spec.moving(Motion::Scales).next();
    let message = match moving {
        _ if regions.len() > 1 => "A step takes one --in.".into(),
        Some(call) if spec.is_blended() => {
            let option = if spec.region.is_some() { "--in" } else { "--strength" };
            format!("--{} moves pixels, so it cannot share a step with {option}.", call.op)
        }
        _ if spec.feather.is_some() && spec.region.is_none() => {
            return Err(Error::usage("--feather softens the edge of a region, and there is no --in.")
                .suggest(
                    "Example",
                    Suggestion::edit(["--blur", "4", "--in", "50%x50%+0+0", "--feather", "20"]),
                ));
        }
        _ => return Ok(()),
    };
    let steps = separate(spec, regions).iter().map(|step| Suggestion::edit(step.words())).collect();
    Err(Error::usage(message).suggest("Run them as separate steps", Suggestion::Sequence(steps)))
}

/// The steps that say the same, each with one region or none.
fn separate(spec: &StepSpec, regions: &[(usize, String)]) -> Vec<StepSpec> {
    // People put each --in either in front of its operations or behind them.
    let leading = regions.first().is_some_and(|&(before, _)| before == 0);
    let region_of = |index: usize| {
        let found = if leading {
            regions.iter().rfind(|&&(before, _)| before <= index)
        } else {
            regions.iter().find(|&&(before, _)| before > index).or(regions.last())
        };
        found.map(|(_, region)| region.clone())
    };
    let mut steps: Vec<StepSpec> = Vec::new();
    for (index, call) in spec.calls.iter().enumerate() {
        let still = call.operation().is_ok_and(|op| op.motion == Motion::Still);
        let blank = StepSpec { calls: Vec::new(), region: region_of(index), ..spec.clone() };
        let blank = if still { blank } else { StepSpec::default() };
        match steps.last_mut() {
            Some(last) if (&last.region, last.strength) == (&blank.region, blank.strength) => {
                last.calls.push(call.clone());
            }
            _ => steps.push(StepSpec { calls: vec![call.clone()], ..blank }),
        }
    }
    // Regions left over, as in `--blur 9 --in A --in B`, each get the last operations again.
    let unused: Vec<_> = regions
        .iter()
        .filter(|(_, region)| steps.iter().all(|step| step.region.as_ref() != Some(region)))
        .collect();
    if let Some(model) = steps.iter().rfind(|step| step.region.is_some()).cloned() {
        steps.extend(
            unused.into_iter().map(|(_, region)| StepSpec { region: Some(region.clone()), ..model.clone() }),
        );
    }
    steps
}
