//! The value of `--render`: the size at which an SVG or a PDF page is drawn.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::pixels::split_size;

/// Every form keeps the drawing's aspect ratio.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RenderSize {
    Width(u32),
    Height(u32),
    Inside(u32, u32),
    /// Of the size that the file is drawn at by default.
    Percent(f64),
    Dpi(f64),
}

impl RenderSize {
    /// How much to enlarge a drawing whose default is `width` by `height` pixels, at `dpi`.
    #[cfg(any(feature = "svg", feature = "pdf"))]
    pub fn factor(self, width: f64, height: f64, dpi: f64) -> f64 {
        match self {
            Self::Width(across) => f64::from(across) / width,
            Self::Height(down) => f64::from(down) / height,
            Self::Inside(across, down) => (f64::from(across) / width).min(f64::from(down) / height),
            Self::Percent(percent) => percent / 100.0,
            Self::Dpi(wanted) => wanted / dpi,
        }
    }

    fn read(text: &str) -> Option<Self> {
        let side = |text: &str| {
            let side = values::number_in(text, &["px"])?;
            (side >= 1.0 && side.fract() == 0.0).then_some(side as u32)
        };
        if let Some(percent) = values::percent(text) {
            return (percent > 0.0).then_some(Self::Percent(percent));
        }
        if let Some(dpi) = text.to_ascii_lowercase().strip_suffix("dpi") {
            return values::number(dpi.trim()).filter(|&dpi| dpi > 0.0).map(Self::Dpi);
        }
        match split_size(text) {
            None => side(text).map(Self::Width),
            Some((width, height)) if height.is_empty() => side(&width).map(Self::Width),
            Some((width, height)) if width.is_empty() => side(&height).map(Self::Height),
            Some((width, height)) => Some(Self::Inside(side(&width)?, side(&height)?)),
        }
    }
}

impl FromStr for RenderSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.trim()).ok_or_else(|| {
            let typed = values::quoted(text);
            Error::invalid(format!("--render takes 800, x600, 800x600, 200% or 300dpi, not {typed}."))
                .hint("Example: --render 300dpi")
        })
    }
}

impl fmt::Display for RenderSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Width(width) => write!(f, "{width}"),
            Self::Height(height) => write!(f, "x{height}"),
            Self::Inside(width, height) => write!(f, "{width}x{height}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Dpi(dpi) => write!(f, "{dpi}dpi"),
        }
    }
}
