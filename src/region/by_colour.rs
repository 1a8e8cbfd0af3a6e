//! Regions that each pixel's own colour decides, as it is displayed in sRGB.

use crate::base::error::Result;
use crate::host::OpContext;
use crate::pixels::wheel::{Wheel, wrapped};
use crate::pixels::{Colour, Mask, Source, ease, luma};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tones {
    Shadows,
    Midtones,
    Highlights,
}

/// The three kinds of tone add up to the whole picture.
pub fn tones(tones: Tones, picture: &Source, context: &OpContext) -> Result<Mask> {
    select(picture, context, |[red, green, blue]| {
        let light = luma(red, green, blue);
        let shadow = ease(light, 0.5, 0.15);
        let highlight = ease(light, 0.5, 0.85);
        match tones {
            Tones::Shadows => shadow,
            Tones::Midtones => 1.0 - shadow - highlight,
            Tones::Highlights => highlight,
        }
    })
}

/// Colours within `tolerance` of `wanted`, where 1 is the distance from black to white.
pub fn near(wanted: Colour, tolerance: f32, picture: &Source, context: &OpContext) -> Result<Mask> {
    // The fade keeps noise from speckling the edge. Half a level lets a tolerance of 0 match exactly.
    let (inner, outer) = (tolerance + 0.25 / 255.0, tolerance * 1.25 + 0.5 / 255.0);
    select(picture, context, |colour| {
        let squares: f32 = colour.iter().zip(wanted.0).map(|(value, wanted)| (value - wanted).powi(2)).sum();
        ease((squares / 3.0).sqrt(), outer, inner)
    })
}

/// Colours within `degrees` of `hue`, in light and in shade. Greys and near blacks have no hue.
pub fn of_hue(hue: f32, degrees: f32, picture: &Source, context: &OpContext) -> Result<Mask> {
    select(picture, context, |colour| {
        let wheel = Wheel::of(colour);
        let is_coloured = ease(wheel.purity(), 0.06, 0.16) * ease(wheel.chroma(), 0.015, 0.04);
        is_coloured * ease(wrapped(wheel.hue - hue).abs(), degrees * 1.25 + 1.0, degrees)
    })
}

/// A clear pixel has no colour to be selected by.
fn select(picture: &Source, context: &OpContext, weight: impl Fn([f32; 3]) -> f32 + Sync) -> Result<Mask> {
    Mask::from_pixels(context.space.srgb_source(picture).as_ref(), |_, _, [red, green, blue, alpha]| {
        if alpha > 0.0 { weight([red, green, blue]) } else { 0.0 }
    })
}
