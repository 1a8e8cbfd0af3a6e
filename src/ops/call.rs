//! Reads a call's value and settings, and spells it as words.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Action, Call, Op, Value};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::pixels::Colour;

impl Call {
    pub fn new(op: &str, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..Self::bare(op) }
    }

    pub fn bare(op: &str) -> Self {
        Self { op: op.into(), ..Self::default() }
    }

    #[must_use]
    pub fn with(mut self, setting: &str, value: impl ToString) -> Self {
        self.settings.insert(setting.into(), value.to_string());
        self
    }

    #[must_use]
    pub fn with_resolved(mut self, name: &str, value: impl ToString) -> Self {
        self.resolved.insert(name.into(), value.to_string());
        self
    }

    /// [`Self::with_resolved`] for a value with parts.
    pub fn with_resolved_json(self, name: &str, value: &impl Serialize) -> Result<Self> {
        Ok(self.with_resolved(name, serde_json::to_string(value).map_err(Error::internal)?))
    }

    pub fn operation(&self) -> Result<&'static Op> {
        super::find(&self.op).ok_or_else(|| {
            Error::new(
                Code::NewerFormat,
                format!("This version has no operation {}.", values::quoted(&self.op)),
            )
            .hint("Install the newest version of image.")
        })
    }

    /// Checks the call. An error with no next step of its own gets the operation's example.
    pub fn action(&self) -> Result<Action> {
        let op = self.operation()?;
        (op.parse)(self).map_err(|error| {
            if error.hint.is_empty() { error.suggest("Example", op.example_command()) } else { error }
        })
    }

    /// Whether it changes colours with no regard to a pixel's place.
    pub fn is_colour(&self) -> bool {
        matches!(self.action(), Ok(Action::Affine(_) | Action::Colour(_)))
    }

    /// The value; empty if there is none.
    pub fn text(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    pub fn resolved(&self, name: &str) -> Option<&str> {
        self.resolved.get(name).map(String::as_str)
    }

    /// What [`Self::with_resolved_json`] kept.
    pub fn resolved_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.resolved(name).map(|text| serde_json::from_str(text).map_err(|_| self.damaged())).transpose()
    }

    /// The error for kept values that cannot be what resolving stored.
    pub fn damaged(&self) -> Error {
        Error::new(Code::SessionDamaged, format!("What the session kept for --{} is damaged.", self.op))
            .hint("Open the source again, with --fresh.")
    }

    /// The value as a number in `range`, which may end in one of `units`.
    pub fn number(&self, units: &[&str], range: RangeInclusive<f64>) -> Result<f64> {
        values::bounded(&self.op, self.text(), units, range)
    }

    /// The same for an optional value.
    pub fn number_or(&self, default: f64, units: &[&str], range: RangeInclusive<f64>) -> Result<f64> {
        if self.value.is_some() { self.number(units, range) } else { Ok(default) }
    }

    /// The same for a setting.
    pub fn setting_number(
        &self,
        name: &str,
        units: &[&str],
        range: RangeInclusive<f64>,
    ) -> Result<Option<f64>> {
        self.setting(name).map(|text| values::bounded(name, text, units, range)).transpose()
    }

    pub fn setting_colour(&self, name: &str) -> Result<Option<Colour>> {
        self.setting(name).map(str::parse).transpose()
    }

    /// The error for a value that is not of the operation's form at all.
    pub fn malformed(&self) -> Error {
        let range = self.operation().map_or("another value", |op| op.range);
        Error::invalid(format!("--{} takes {range}, not {}.", self.op, values::quoted(self.text())))
    }

    /// The command that was typed, with another value for this call.
    pub fn suggest(&self, value: impl ToString) -> Suggestion {
        self.replaced_by(&[Self { value: Some(value.to_string()), ..self.clone() }])
    }

    /// The command that was typed, with `calls` in place of this one.
    pub fn replaced_by(&self, calls: &[Self]) -> Suggestion {
        Suggestion::correction(self.words(), calls.iter().flat_map(Self::words))
    }

    /// The words that type this call.
    pub fn words(&self) -> Vec<String> {
        let op = self.operation().ok();
        let mut words = flag_words(&self.op, self.value.as_deref());
        if words.len() == 2 && op.is_some_and(|op| op.value == Value::None) {
            words.pop();
        }
        for (name, value) in &self.settings {
            let switch = op.and_then(|op| op.setting(name)).is_some_and(|setting| setting.is_switch());
            words.extend(flag_words(name, Some(value.as_str()).filter(|_| !switch)));
        }
        words
    }
}

/// A flag and its value, joined by `=` when the value would otherwise be taken for a flag.
pub fn flag_words(name: &str, value: Option<&str>) -> Vec<String> {
    match value {
        Some(value) if value.starts_with("--") || ["-o", "-h"].contains(&value) => {
            vec![format!("--{name}={value}")]
        }
        Some(value) => vec![format!("--{name}"), value.into()],
        None => vec![format!("--{name}")],
    }
}
