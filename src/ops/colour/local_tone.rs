//! Changes each pixel's brightness by a gain that depends on the area that it lies in.
//!
//! This is a bilateral grid. An area ends at a strong edge, so the gain does too and makes no halo;
//! within one the gain is even, so texture keeps its contrast.

use crate::base::error::Result;
use crate::ops::detail::neighbourhood::Neighbourhood;
use crate::ops::detail::repaint::repaint;
use crate::pixels::{Source, ease, gather, luma};

/// Differences in tone up to the first of these are texture, and those from the second are edges.
const TEXTURE: f32 = 0.12;
const EDGE: f32 = 0.35;
/// No place's tone curve is flatter than this, or the rim of an edge would be drawn as a line.
const MIN_SLOPE: f32 = 0.3;
const TINY: f32 = 1e-6;

/// Tones are encoded values from 0 to 1.
#[derive(Clone, Copy)]
pub struct Tones {
    pub pixel: f32,
    /// The mean of the area around it.
    pub area: f32,
}

/// `source` with each pixel multiplied by its `gain`, keeping its hue and clipping no channel.
pub fn relit(source: &Source, gain: impl Fn(Tones) -> f32 + Sync) -> Result<Source> {
    let whole = gather(source)?;
    let texture = |difference: f32| difference * ease(difference.abs(), EDGE, TEXTURE);
    let gains = Neighbourhood::new(&whole, tone, texture).mapped(|levels| gains_from_texture(levels, &gain));
    Ok(repaint(&(whole as Source), move |y, colours| {
        let gain_at = gains.row(y);
        for (x, colour) in colours.iter_mut().enumerate() {
            *colour = gained(*colour, gain_at(x, tone(*colour)));
        }
    }))
}

/// By luma alone a well-lit red or blue would count as shadow.
#[inline(always)]
fn tone([red, green, blue]: [f32; 3]) -> f32 {
    0.5 * (luma(red, green, blue) + red.max(green).max(blue))
}

/// Replaces one place's texture at each tone, from black to white, by the gain for that tone.
fn gains_from_texture(levels: &mut [f32], gain: impl Fn(Tones) -> f32) {
    let step = 1.0 / (levels.len() - 1) as f32;
    let tone_of = |level: usize| (level as f32 * step).max(TINY);
    for (level, value) in levels.iter_mut().enumerate() {
        let pixel = tone_of(level);
        *value = pixel * gain(Tones { pixel, area: (pixel - *value).clamp(0.0, 1.0) });
    }
    // Where the curve is too flat, the tone that moved further gives some of that back.
    for level in (1..levels.len()).rev() {
        levels[level - 1] = levels[level - 1].min((levels[level] - MIN_SLOPE * step).max(tone_of(level - 1)));
    }
    for level in 1..levels.len() {
        levels[level] = levels[level].max((levels[level - 1] + MIN_SLOPE * step).min(tone_of(level)));
    }
    levels.iter_mut().enumerate().for_each(|(level, value)| *value /= tone_of(level));
}

#[inline(always)]
fn gained([red, green, blue]: [f32; 3], gain: f32) -> [f32; 3] {
    let top = red.max(green).max(blue).max(TINY);
    let rise = (top * (gain - 1.0)).max(0.0);
    let room = 1.0 - top + TINY;
    // The gain eases off before the strongest channel would clip.
    let gain = gain.min(1.0 + rise * room / (top * (room * room + rise * rise).sqrt()));
    // Chroma that grew as fast as the tone would make lifted shadows garish.
    let chroma = gain.min(0.25 + 0.75 * gain);
    let grey = luma(red, green, blue);
    [red, green, blue].map(|value| grey * gain + (value - grey) * chroma)
}
