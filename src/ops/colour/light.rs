//! Changes the amount or the colour of the light, by a gain on each channel in linear light.

use crate::ops::{Action, Tone};
use crate::pixels::{LUMA, Space};

/// Multiplies each channel's light by its gain. It carries values outside 0 to 1.
pub fn gained(space: &Space, gains: [f32; 3]) -> Tone {
    let space = space.clone();
    Tone::curve(move |channel, value| {
        space.encode_light(channel, space.decode_light(channel, value) * gains[channel])
    })
}

/// A coloured filter that passes so many `stops` more of sRGB's red, green and blue. Greys keep
/// their luminance, and take the same colour in any colour space.
pub fn filtered(stops: [f32; 3]) -> Action {
    Action::colour(move |context| {
        let white = stops.map(f32::exp2);
        let gains = context.space.matrix_from_srgb().map(|row| dot(row, white) / dot(LUMA, white));
        Ok(vec![gained(&context.space, gains)])
    })
}

/// The luminance of linear light in `space`.
pub fn luminance(space: &Space, light: [f32; 3]) -> f32 {
    dot(LUMA, space.matrix_to_srgb().map(|row| dot(row, light)))
}

#[inline(always)]
pub fn dot(first: [f32; 3], second: [f32; 3]) -> f32 {
    first[0] * second[0] + first[1] * second[1] + first[2] * second[2]
}
