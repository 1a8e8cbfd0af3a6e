//! Keeps skin from turning green. A reference with nothing like skin in it, such as a landscape, has
//! less red at those tones, so skin's colours are given some in advance.

use crate::analysis::sample::Sample;
use crate::ops::colour::lab::Lab;
use crate::pixels::wheel::{Wheel, clipped};
use crate::pixels::{Space, ease};

/// The blushes that are tried, gentlest first. More than the last turns a face pink.
pub const BLUSHES: [f32; 4] = [0.025, 0.05, 0.075, 0.1];
/// A smaller share of the picture is not worth bending the look for.
const MIN_SHARE: f32 = 0.01;
/// Skin looks sallow when its a is less than this share of its b, which is a Lab hue of 65 degrees.
const MIN_RED: f32 = 0.47;
/// Less green than this, on Lab's scale divided by 100, cannot be seen.
const UNSEEN: f32 = 0.01;

/// How surely a colour may be skin, from 0 to 1. It fades slowly, so that a face shows no patches.
#[inline(always)]
fn likeness(colour: [f32; 3]) -> f32 {
    let wheel = Wheel::of(colour);
    wheel.skin_hue() * ease(wheel.purity(), 0.0, 0.25) * ease(wheel.purity(), 0.95, 0.6)
}

/// `colour`, redder by up to the share `blush` as far as it may be skin, at about the same luma.
#[inline(always)]
pub fn blushed(colour: [f32; 3], blush: f32) -> [f32; 3] {
    let [red, green, blue] = clipped(colour);
    let push = blush * likeness([red, green, blue]) * green;
    clipped([red + push, green - 0.3 * push, blue])
}

/// Whether the spots that may be skin in `before` lean towards green in `after`.
pub fn turned_green(before: &Sample, after: &Sample, space: &Space) -> bool {
    let lab = Lab::new(space);
    let mut skin = 0.0;
    let mut lean = 0.0;
    for (before, after) in before.spots.iter().zip(&after.spots) {
        let weight = before.weight() * likeness(before.colour).powi(4);
        let [_, a, b] = lab.of(after.light(space));
        skin += weight;
        // Red hair or wood must not make up for a green face.
        lean += weight * (MIN_RED * b.max(0.0) - a).max(0.0);
    }
    let visible: f32 = before.spots.iter().map(|spot| spot.weight()).sum();
    skin > MIN_SHARE * visible && lean > UNSEEN * skin
}
