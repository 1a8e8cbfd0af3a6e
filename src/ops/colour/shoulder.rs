//! The shoulder of a camera's tone curve, in which a developed raw file holds the sensor's headroom.
//!
//! A change of exposure that is made with the shoulder unrolled gives highlights the contrast that they
//! would have had in the camera. Values are encoded, and carry on in a straight line above white.

use crate::ops::Tone;

/// The slope falls evenly from 1 at the knee to this at white.
const END_SLOPE: f32 = 0.18;
const KNEE: f32 = 0.65;
/// The length of the shoulder once unrolled.
const LENGTH: f32 = 2.0 * (1.0 - KNEE) / (1.0 + END_SLOPE);
const BEND: f32 = (1.0 - END_SLOPE) / LENGTH;

#[inline(always)]
pub fn rolled(value: f32) -> f32 {
    let along = (value - KNEE).clamp(0.0, LENGTH);
    value.min(KNEE) + along * (1.0 - 0.5 * BEND * along) + END_SLOPE * (value - KNEE - LENGTH).max(0.0)
}

/// The inverse of [`rolled`].
#[inline(always)]
pub fn unrolled(value: f32) -> f32 {
    let rise = (value - KNEE).clamp(0.0, 1.0 - KNEE);
    value.min(KNEE) + (1.0 - (1.0 - 2.0 * BEND * rise).sqrt()) / BEND + (value - 1.0).max(0.0) / END_SLOPE
}

/// `change`, made with the shoulder unrolled.
pub fn under(change: Tone) -> Vec<Tone> {
    vec![keeping_hue(unrolled), change, keeping_hue(rolled)]
}

/// Moves the weakest and strongest channel along `curve`, and keeps the third in its place between them.
fn keeping_hue(curve: impl Fn(f32) -> f32 + Send + Sync + 'static) -> Tone {
    Tone::per_pixel(
        #[inline(always)]
        move |[red, green, blue]| {
            let low = red.min(green).min(blue);
            let high = red.max(green).max(blue);
            let floor = curve(low);
            let slope = (curve(high) - floor) / (high - low).max(1e-9);
            [floor + slope * (red - low), floor + slope * (green - low), floor + slope * (blue - low)]
        },
    )
}
