//! Checks that a step's `--in`, `--strength` and choice of service suit its operations.

use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::step::spec::StepSpec;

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
