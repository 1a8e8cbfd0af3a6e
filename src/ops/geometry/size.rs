//! Reads sizes and ratios.

use super::print_size::PrintSize;
use crate::base::values;
use crate::pixels::{Shape, Size, split_size};

/// A size in pixels, in percent or on paper.
pub fn read(text: &str) -> Option<Size> {
    PrintSize::read(text).map_or_else(|| Size::read(text), |print| Size::read(&print.in_pixels()))
}

/// `WxH` in whole pixels.
pub fn exact(text: &str) -> Option<(f64, f64)> {
    match read(text)? {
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
    match read(text)? {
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
