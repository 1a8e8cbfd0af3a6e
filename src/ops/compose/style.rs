//! The settings that drawn things share: opacity, angle, and the colour and thickness of a line.

use crate::base::error::{Error, Result};
use crate::ops::geometry::anchor::Distance;
use crate::ops::geometry::rotate::DEGREES;
use crate::ops::{Call, Setting};
use crate::pixels::{Colour, Shape};

pub const OPACITY: Setting =
    Setting::new("opacity", "PERCENT", "0 to 100, or a fraction such as 0.5; default 100");
pub const ANGLE: Setting = Setting::new("angle", "DEG", "turn it clockwise, -360 to 360; default 0");
pub const LINE_COLOUR: Setting = Setting::new("color", "COLOR", "the line's colour; default red");
pub const THICKNESS: Setting = Setting::new(
    "size",
    "PX",
    "the line's thickness, in pixels or percent of the shorter side; default 0.6%",
);
/// Without this, `--width` after an overlay or a line would resize the whole picture.
pub const WIDTH: Setting = Setting::new("width", "PX", "the same as --size");

/// From 0 to 1. Nobody means 0.5% by a bare 0.5, so up to 1 that is a fraction.
pub fn opacity(call: &Call) -> Result<Option<f32>> {
    let in_percent = call.setting("opacity").is_some_and(|text| text.contains('%'));
    let amount = call.setting_number("opacity", &["%"], 0.0..=100.0)?;
    Ok(amount.map(|amount| if in_percent || amount > 1.0 { amount / 100.0 } else { amount } as f32))
}

pub fn angle(call: &Call) -> Result<f64> {
    Ok(call.setting_number("angle", DEGREES, -360.0..=360.0)?.unwrap_or(0.0))
}

/// The name under which `--size` was given.
pub fn size_name(call: &Call) -> &'static str {
    if call.setting(WIDTH.name).is_some() { WIDTH.name } else { "size" }
}

/// The error for something that would be drawn where nobody can see it.
pub fn off_picture(call: &Call, shape: Shape) -> Error {
    Error::invalid(format!("--{} lands outside the {}x{} picture.", call.op, shape.width, shape.height))
        .hint("Give X,Y from the top left, in pixels or percent, such as 10%,10%.")
}

#[derive(Clone, Copy)]
pub struct Line {
    pub colour: Colour,
    pub opacity: f32,
    thickness: Option<Distance>,
}

impl Line {
    pub fn of(call: &Call) -> Result<Self> {
        let thickness = Distance::setting(call, size_name(call))?;
        if thickness.is_some_and(Distance::is_zero) {
            return Err(Error::invalid(format!("--{} must be more than 0.", size_name(call))));
        }
        let colour = call.setting_colour("color")?.unwrap_or(Colour([1.0, 0.0, 0.0, 1.0]));
        Ok(Self { colour, opacity: opacity(call)?.unwrap_or(1.0), thickness })
    }

    /// In whole pixels, which keeps level edges crisp.
    pub fn thickness(self, shape: Shape) -> f32 {
        let usual = || Distance::percent(0.6).on(shape).max(2.0);
        self.thickness.map_or_else(usual, |thickness| thickness.on(shape)).round().max(1.0) as f32
    }
}

/// A box given by its left, top, right and bottom, with rounded corners; none if it is empty.
pub fn rounded_box([left, top, right, bottom]: [f32; 4], radius: f32) -> Option<tiny_skia::Path> {
    /// How far from a corner the handles of a curve lie that is a quarter of a circle, in radii.
    const HANDLE: f32 = 0.447_715;
    if right <= left || bottom <= top {
        return None;
    }
    let radius = radius.clamp(0.0, (right - left).min(bottom - top) / 2.0);
    let mut path = tiny_skia::PathBuilder::new();
    path.move_to(left + radius, top);
    // Each corner, with the direction in which the outline arrives at it.
    for (x, y, dx, dy) in
        [(right, top, 1.0, 0.0), (right, bottom, 0.0, 1.0), (left, bottom, -1.0, 0.0), (left, top, 0.0, -1.0)]
    {
        let (dx, dy) = (dx * radius, dy * radius);
        path.line_to(x - dx, y - dy);
        path.cubic_to(x - dx * HANDLE, y - dy * HANDLE, x - dy * HANDLE, y + dx * HANDLE, x - dy, y + dx);
    }
    path.close();
    path.finish()
}
