//! The optional amount, up to 100, that says how much of an effect to apply.

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::{Action, Call};

pub struct Amount {
    /// 0, or -100 for an effect that has an opposite.
    pub lowest: f64,
    pub default: f64,
}

impl Amount {
    /// The action for the amount as a share of the most; nothing at 0.
    pub fn action(&self, call: &Call, at: impl FnOnce(f32) -> Action) -> Result<Action> {
        let percent = self.percent(call)?;
        Ok(if percent == 0.0 { Action::Nothing } else { at(percent as f32 / 100.0) })
    }

    /// The value that has `share` of the call's effect.
    pub fn gentler(&self, call: &Call, share: f64) -> Option<String> {
        Some(values::rounded(self.percent(call).ok()? * share, 0).to_string())
    }

    pub fn percent(&self, call: &Call) -> Result<f64> {
        let percent = call.number_or(self.default, &["%"], self.lowest..=100.0)?;
        // Other tools count from 0 to 1, and half a percent of any of these effects is invisible.
        if percent != 0.0 && percent.abs() < 1.0 {
            let meant = values::rounded(percent.abs() * 100.0, 0).max(1.0).copysign(percent);
            return Err(Error::invalid(format!("--{} goes up to 100, not to 1.", call.op))
                .suggest("Did you mean", call.suggest(meant)));
        }
        Ok(percent)
    }
}
