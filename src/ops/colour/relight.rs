//! Moves a pixel's tone along a curve and keeps its hue, which a curve on each channel would not.

use crate::ops::{Action, Tone};

/// Applies `curve` to each pixel's strongest channel and lets the others follow. A curve that stays
/// within 0 to 1 therefore clips no channel, and one that brings a value back brings back all three.
pub fn action(curve: impl Fn(f32) -> f32 + Send + Sync + 'static) -> Action {
    Action::tone(Tone::per_pixel(
        #[inline(always)]
        move |[red, green, blue]| {
            let top = red.max(green).max(blue);
            let moved = curve(top);
            let gain = if top.abs() > 1e-6 { moved / top } else { 1.0 };
            // Colour that grew as fast as the tone would make lifted shadows garish.
            let spread = gain.min(0.3 + 0.7 * gain);
            [moved - (top - red) * spread, moved - (top - green) * spread, moved - (top - blue) * spread]
        },
    ))
}

/// Multiplies small values by up to `1 + push`, or for a negative push divides them by up to
/// `1 - push`. Zero, and everything from `reach` up, stays put. It rises for any push below 4.
#[inline(always)]
pub fn toe(value: f32, push: f32, reach: f32) -> f32 {
    let near = (1.0 - value / reach).clamp(0.0, 1.0);
    let gain = 1.0 + push.abs() * near * near * near;
    if push > 0.0 { value * gain } else { value / gain }
}
