//! The value of `--render`: the size at which an SVG or a PDF page is drawn.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::pixels::Size;

/// Every form keeps the drawing's aspect ratio.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RenderSize {
    Dpi(f64),
    /// A percentage is of the size that the file is drawn at by default.
    #[serde(untagged)]
    Size(Size),
}

impl RenderSize {
    /// How much to enlarge a drawing whose default is `width` by `height` pixels, at `dpi`.
    #[cfg(any(feature = "svg", feature = "pdf"))]
    pub fn factor(self, width: f64, height: f64, dpi: f64) -> f64 {
        match self {
            Self::Size(size) => size.factor_from(width, height),
            Self::Dpi(wanted) => wanted / dpi,
        }
    }

    fn read(text: &str) -> Option<Self> {
        if let Some(dpi) = text.to_ascii_lowercase().strip_suffix("dpi") {
            return values::number(dpi.trim()).filter(|&dpi| dpi > 0.0).map(Self::Dpi);
        }
        Size::read(text).map(Self::Size)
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
            Self::Size(size) => size.fmt(f),
            Self::Dpi(dpi) => write!(f, "{dpi}dpi"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_stored_as_released_sessions_have_it() {
        let forms = [
            ("800", r#"{"width":800}"#),
            ("x600", r#"{"height":600}"#),
            ("800x600", r#"{"inside":[800,600]}"#),
            ("200%", r#"{"percent":200.0}"#),
            ("300dpi", r#"{"dpi":300.0}"#),
        ];
        for (text, stored) in forms {
            let size: RenderSize = text.parse().unwrap();
            assert_eq!(serde_json::to_string(&size).unwrap(), stored);
            assert_eq!(serde_json::from_str::<RenderSize>(stored).unwrap().to_string(), text);
        }
    }
}
