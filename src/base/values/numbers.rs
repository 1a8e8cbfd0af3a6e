//! Numbers, with their units and ranges.

use std::ops::RangeInclusive;

use super::words::quoted;
use crate::base::error::{Error, Result};

/// A finite number. A typographic minus counts as a minus.
pub fn number(text: &str) -> Option<f64> {
    text.trim()
        .replace('−', "-")
        .parse::<f64>()
        .ok()
        .filter(|value| value.is_finite())
        .map(|value| value + 0.0)
}

/// A number that may end in one of `units`, in any case.
pub fn number_in(text: &str, units: &[&str]) -> Option<f64> {
    let text = text.trim().to_lowercase();
    number(units.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text))
}

/// A size such as `200KB` or `1.5 MiB`, in whole bytes. KB is 1,000.
pub fn bytes(text: &str) -> Option<f64> {
    let units = [
        (&["bytes", "b"][..], 1.0),
        (&["kb", "k"], 1e3),
        (&["mb", "m"], 1e6),
        (&["gb", "g"], 1e9),
        (&["kib"], 1024.0),
        (&["mib"], 1_048_576.0),
        (&["gib"], 1_073_741_824.0),
    ];
    let bytes = units.into_iter().find_map(|(names, size)| Some(number_in(text, names)? * size))?;
    bytes.is_finite().then(|| bytes.round())
}

/// A number that has to end in `%`.
pub fn percent(text: &str) -> Option<f64> {
    number(text.trim().strip_suffix('%')?)
}

/// A number within `range`, with an optional unit; `name` is the flag that the error names.
pub fn bounded(name: &str, text: &str, units: &[&str], range: RangeInclusive<f64>) -> Result<f64> {
    let (low, high) = (range.start(), range.end());
    match number_in(text, units) {
        Some(value) if range.contains(&value) => Ok(value),
        Some(_) => Err(Error::invalid(format!("--{name} must be between {low} and {high}."))),
        None => Err(Error::invalid(format!(
            "--{name} takes a number between {low} and {high}, not {}.",
            quoted(text)
        ))),
    }
}

/// A number rounded to `places`, which then prints without trailing zeros.
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_finite() {
        assert_eq!(
            ["+20", "−3", "nan", "inf", "1e999", ""].map(number),
            [Some(20.0), Some(-3.0), None, None, None, None]
        );
        assert_eq!(["1e308GB", "1 GiB"].map(bytes), [None, Some(1_073_741_824.0)]);
    }
}
