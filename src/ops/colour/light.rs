//! Changes the amount or the colour of the light, by a gain on each channel in linear light.

use crate::ops::{Action, Setting, Tone};
use crate::pixels::{LUMA, Space, ease, luma};

pub const KEEP_WHITE: Setting =
    Setting::switch("keep-white", "clipped highlights stay white, not grey or tinted");
/// What white is lowered to, at most, under [`KEEP_WHITE`].
const KEPT_WHITE: f32 = 0.92;

/// Multiplies each channel's light by its gain. It carries values outside 0 to 1.
pub fn gained(space: &Space, gains: [f32; 3]) -> Tone {
    let space = space.clone();
    Tone::curve(move |channel, value| {
        space.encode_light(channel, space.decode_light(channel, value) * gains[channel])
    })
}

/// Follows a change that lowered white to `white`: raises what was nearly white again, keeping hues.
pub fn white_raised(white: f32) -> Tone {
    let white = white.max(1e-3);
    let lift = (KEPT_WHITE / white - 1.0).max(0.0);
    Tone::per_pixel(
        #[inline(always)]
        move |[red, green, blue]| {
            let whiteness = ((luma(red, green, blue) / white - 0.65) / 0.35).clamp(0.0, 1.0);
            let gain = 1.0 + lift * whiteness.powi(3);
            [red * gain, green * gain, blue * gain]
        },
    )
}

/// Follows [`gained`]: a channel that was clipped had more light than it showed, so where it has been
/// lowered below the others it is raised to meet them.
pub fn clipped_channels_raised(space: &Space, gains: [f32; 3]) -> Tone {
    let full = [0, 1, 2].map(|c| space.encode_light(c, gains[c]));
    Tone::per_pixel(
        #[inline(always)]
        move |colour| {
            let raised = |c: usize| {
                let others = colour[(c + 1) % 3].max(colour[(c + 2) % 3]).min(1.0);
                colour[c] + (others - colour[c]).max(0.0) * ease(colour[c] / full[c], 0.95, 0.995)
            };
            [raised(0), raised(1), raised(2)]
        },
    )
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
