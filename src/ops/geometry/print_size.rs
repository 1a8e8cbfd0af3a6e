//! Sizes on paper, such as `6x4in` or `35x45mm@600`, which stand for pixels at a resolution.

use crate::base::values;
use crate::ops::{Call, Group};

/// What labs print at.
const USUAL_DPI: f64 = 300.0;
/// Each unit's spellings, and how many make an inch.
const UNITS: [(&[&str], f64); 3] = [(&["inches", "inch", "in", "\""], 1.0), (&["mm"], 25.4), (&["cm"], 2.54)];

pub struct PrintSize {
    /// In inches. A side that is left out follows from the other.
    sides: Vec<Option<f64>>,
    dpi: Option<f64>,
}

impl PrintSize {
    pub(super) fn read(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (size, dpi) = match text.split_once('@') {
            Some((size, dpi)) => (
                size,
                Some(values::number_in(dpi, &["dpi", "ppi"]).filter(|dpi| (1.0..=65_535.0).contains(dpi))?),
            ),
            None => (text.as_str(), None),
        };
        let ends_in = |name: &&str| size.trim_end_matches('x').ends_with(name);
        let (names, per_inch) = UNITS.into_iter().find(|(names, _)| names.iter().any(ends_in))?;
        let side = |side: &str| match side {
            "" => Some(None),
            _ => values::number_in(side, names)
                .filter(|&length| length > 0.0)
                .map(|length| Some(length / per_inch)),
        };
        Some(Self { sides: size.split(['x', '×']).map(side).collect::<Option<_>>()?, dpi })
    }

    /// The size on paper that a call gives the picture, if it does.
    pub fn of(call: &Call) -> Option<Self> {
        call.operation().ok().filter(|op| op.group == Group::Geometry).and(Self::read(call.text()))
    }

    /// Gives a call's size on paper the resolution `dpi`, unless it has its own.
    pub fn set_default_dpi(call: &mut Call, dpi: f64) {
        if Self::of(call).is_some_and(|size| size.dpi.is_none()) {
            call.value = Some(format!("{}@{dpi}", call.text()));
        }
    }

    pub fn dpi(&self) -> f64 {
        self.dpi.unwrap_or(USUAL_DPI)
    }

    /// The same size as it is typed in pixels.
    pub(super) fn in_pixels(&self) -> String {
        let pixels = |inches: f64| (inches * self.dpi()).round().max(1.0).to_string();
        self.sides.iter().map(|side| side.map(pixels).unwrap_or_default()).collect::<Vec<_>>().join("x")
    }
}
