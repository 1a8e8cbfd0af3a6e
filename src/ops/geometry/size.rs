//! Reads sizes and ratios.

use std::fmt;

use super::print_size::PrintSize;
use crate::base::values;
use crate::pixels::{Shape, split_size};

/// A size that keeps the aspect ratio.
#[derive(Clone, Copy)]
pub enum Size {
    Width(f64),
    Height(f64),
    Inside(f64, f64),
    Percent(f64),
}

impl Size {
    pub fn read(text: &str) -> Option<Self> {
        let side =
            |text: &str| values::number_in(text, &["px"]).filter(|side| *side >= 1.0 && side.fract() == 0.0);
        if let Some(print) = PrintSize::read(text) {
            return Self::read(&print.in_pixels());
        }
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

    pub fn factor(self, shape: Shape) -> f64 {
        let (across, down) = (f64::from(shape.width), f64::from(shape.height));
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

/// `WxH` in whole pixels.
pub fn exact(text: &str) -> Option<(f64, f64)> {
    match Size::read(text)? {
        Size::Inside(width, height) => Some((width, height)),
        _ => None,
    }
}

/// The usual spelling of a box, for which one number means a square.
pub fn usual_box(text: &str) -> Option<String> {
    if PrintSize::read(text).is_some() {
        let side = text.split('@').next().filter(|_| split_size(text).is_none())?;
        return Some(format!("{side}x{text}"));
    }
    match Size::read(text)? {
        Size::Width(side) if split_size(text).is_none() => Some(format!("{side}x{side}")),
        size => Some(size.to_string()),
    }
}

/// The two parts of `16:9` or `square`.
pub fn ratio(text: &str) -> Option<(f64, f64)> {
    if text.eq_ignore_ascii_case("square") {
        return Some((1.0, 1.0));
    }
    let part = |text| values::number(text).filter(|part| (0.001..=1e6).contains(part));
    let (across, down) = text.split_once(':')?;
    part(across).zip(part(down))
}

/// The size of the largest box in `shape` whose width over its height is `ratio`.
pub fn largest(shape: Shape, ratio: f64) -> (u32, u32) {
    let width = ((f64::from(shape.height) * ratio).round() as u32).clamp(1, shape.width);
    let height = ((f64::from(shape.width) / ratio).round() as u32).clamp(1, shape.height);
    (width, height)
}

/// How much of `whole` a crop to `kept` removes, such as `12% of the picture`.
pub fn share_lost(kept: (u32, u32), whole: Shape) -> String {
    let percent = 100.0 * (1.0 - f64::from(kept.0) * f64::from(kept.1) / whole.pixels() as f64);
    if percent < 1.0 {
        "under 1% of the picture".into()
    } else {
        format!("{}% of the picture", percent.round().min(99.0))
    }
}
