//! Checks that a step's `--in`, `--feather`, `--strength` and choice of service suit its operations.

use crate::error::{Error, Result};
use crate::ops::{Motion, Script};
use crate::values;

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
pub fn check_options(script: &Script) -> Result<()> {
    for call in &script.calls {
        let op = call.spec()?;
        let message = match (&call.value, &script.region) {
            _ if !op.solid => continue,
            _ if script.strength.is_some_and(|strength| strength < 100.0) => {
                "is always solid, so it cannot take --strength"
            }
            (None, None) => "needs a region",
            (Some(_), Some(_)) => "takes its region as a value or from --in, not both",
            _ => continue,
        };
        return Err(Error::usage(format!("--{} {message}.", op.name)).hint(op.example_hint()));
    }
    // With no operation yet, the command may still have a bare prompt to add.
    let prompted = script.calls.is_empty() || script.calls.iter().any(|call| call.op == "prompt");
    if !prompted
        && (!script.ai.references.is_empty() || (script.ai.provider.is_some() && script.service_calls() == 0))
    {
        return Err(Error::usage("--provider and --ref go with a prompt, and this step has none.")
            .hint("Leave them out, or see: image help prompt"));
    }
    Ok(())
}

/// A step has one region, and blends only operations that leave pixels in place.
pub fn check_blending(script: &Script, regions: &[(usize, String)]) -> Result<()> {
    let moving = script.moving(Motion::Scales).next();
    let message = match moving {
        _ if regions.len() > 1 => "A step takes one --in.".into(),
        Some(call) if script.is_blended() => {
            let option = if script.region.is_some() { "--in" } else { "--strength" };
            format!("--{} moves pixels, so it cannot share a step with {option}.", call.op)
        }
        _ if script.feather.is_some() && script.region.is_none() => {
            return Err(Error::usage("--feather softens the edge of a region, and there is no --in.")
                .hint("Example: image edit --blur 4 --in 50%x50%+0+0 --feather 20"));
        }
        _ => return Ok(()),
    };
    let commands: Vec<String> =
        separate(script, regions).iter().map(|step| format!("image edit {step}")).collect();
    Err(Error::usage(message).hint(format!("Run them as separate steps: {}", commands.join(" && "))))
}

/// The steps that say the same, each with one region or none.
fn separate(script: &Script, regions: &[(usize, String)]) -> Vec<Script> {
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
    let mut steps: Vec<Script> = Vec::new();
    for (index, call) in script.calls.iter().enumerate() {
        let still = call.spec().is_ok_and(|op| op.motion == Motion::Still);
        let blank = Script { calls: Vec::new(), region: region_of(index), ..script.clone() };
        let blank = if still { blank } else { Script::default() };
        match steps.last_mut() {
            Some(last) if (&last.region, last.strength) == (&blank.region, blank.strength) => {
                last.calls.push(call.clone());
            }
            _ => steps.push(Script { calls: vec![call.clone()], ..blank }),
        }
    }
    // Regions left over, as in `--blur 9 --in A --in B`, each get the last operations again.
    let unused: Vec<_> = regions
        .iter()
        .filter(|(_, region)| steps.iter().all(|step| step.region.as_ref() != Some(region)))
        .collect();
    if let Some(model) = steps.iter().rfind(|step| step.region.is_some()).cloned() {
        steps.extend(
            unused.into_iter().map(|(_, region)| Script { region: Some(region.clone()), ..model.clone() }),
        );
    }
    steps
}
