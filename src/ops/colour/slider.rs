//! What the operations that take a whole number from -100 to 100 have in common.

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};

/// The base of a slider's registry entry.
pub const SLIDER: Op = Op {
    group: Group::Basic,
    value: Value::Required("N"),
    range: "-100 to 100",
    example: "20",
    extremes: &["-100", "100"],
    clipping: Clipping::Scalable(|call, share| {
        Some(values::rounded(amount(call).ok()? * share * 100.0, 0).to_string())
    }),
    usual: |text| {
        values::number_in(text, &["%"])
            .filter(|n| n.fract() == 0.0 && n.abs() <= 100.0)
            .map(|n| n.to_string())
    },
    ..Op::BASE
};

/// The action for the slider's position, from -1 to 1; nothing at 0.
pub fn action(call: &Call, at: impl FnOnce(f32) -> Action) -> Result<Action> {
    let amount = amount(call)?;
    Ok(if amount == 0.0 { Action::Nothing } else { at(amount as f32) })
}

/// From -1 to 1.
pub fn amount(call: &Call) -> Result<f64> {
    let name = &call.op;
    match values::number_in(call.text(), &["%"]) {
        // Other tools take a factor, or a percentage where 100 is no change.
        Some(factor) if factor.fract() != 0.0 && factor.abs() <= 100.0 => {
            let meant = if (0.0..=2.0).contains(&factor) {
                (factor - 1.0) * 100.0
            } else if factor.abs() < 1.0 {
                factor * 100.0
            } else {
                factor
            };
            Err(Error::invalid(format!(
                "--{name} takes a whole number between -100 and 100, not a factor; 0 is no change."
            ))
            .suggest("Did you mean", call.suggest(values::rounded(meant, 0))))
        }
        Some(percent) if percent > 100.0 && percent < 200.0 => Err(Error::invalid(format!(
            "--{name} must be between -100 and 100; 0 is no change."
        ))
        .suggest(format!("For {percent}% of what it is now"), call.suggest((percent - 100.0).round()))),
        _ => Ok(call.number(&["%"], -100.0..=100.0)? / 100.0),
    }
}
