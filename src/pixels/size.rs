//! A size that keeps a picture's aspect ratio.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{Shape, split_size};
use crate::base::values;

/// A session stores one as the value of `--render`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Width(#[serde(serialize_with = "whole")] f64),
    Height(#[serde(serialize_with = "whole")] f64),
    Inside(#[serde(serialize_with = "whole")] f64, #[serde(serialize_with = "whole")] f64),
    Percent(f64),
}

fn whole<S: Serializer>(side: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(*side as u64)
}

impl Size {
    /// Reads `800`, `x600`, `800x600` or `50%`. The sides are whole pixels.
    pub fn read(text: &str) -> Option<Self> {
        let side =
            |text: &str| values::number_in(text, &["px"]).filter(|side| *side >= 1.0 && side.fract() == 0.0);
        if let Some(percent) = values::percent(text) {
            return (percent > 0.0).then_some(Self::Percent(percent));
        }
        match split_size(text) {
            None => side(text).map(Self::Width),
            Some((width, height)) if height.is_empty() => side(&width).map(Self::Width),
            Some((width, height)) if width.is_empty() => side(&height).map(Self::Height),
            Some((width, height)) => Some(Self::Inside(side(&width)?, side(&height)?)),
        }
    }

    /// How much to enlarge a picture of `shape`.
    pub fn factor(self, shape: Shape) -> f64 {
        self.factor_from(shape.width.into(), shape.height.into())
    }

    /// The same for sides that need not be whole.
    pub fn factor_from(self, across: f64, down: f64) -> f64 {
        match self {
            Self::Width(width) => width / across,
            Self::Height(height) => height / down,
            Self::Inside(width, height) => (width / across).min(height / down),
            Self::Percent(percent) => percent / 100.0,
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Width(width) => write!(f, "{width}"),
            Self::Height(height) => write!(f, "x{height}"),
            Self::Inside(width, height) => write!(f, "{width}x{height}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
