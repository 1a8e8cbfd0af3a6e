//! `--denoise`: averages each pixel with neighbours whose surroundings look the same.

mod noise;
mod tile;

use super::amount::Amount;
use crate::base::error::Result;
use crate::ops::{Action, Op, Value};
use crate::pixels::{Picture, Source, by_layout, gather, luma, map_rows, read_padded};
use noise::Noise;
use tile::{MARGIN, Strength, clean_strip};

const AMOUNT: Amount = Amount { lowest: 0.0, default: 50.0 };

pub const OP: Op = Op {
    name: "denoise",
    aliases: &["noise-reduction", "reduce-noise"],
    summary: "Remove noise and keep edges",
    details: "Measures the picture's noise, then smooths speckle in brightness and blotches of colour without \
              softening edges. 50 removes most of it, 25 keeps a natural grain, and above 75 skin turns waxy. \
              Denoise before sharpening or enlarging.",
    keywords: "noise, noisy, grainy, speckle, despeckle, high ISO, low light, chroma noise, JPEG artifacts",
    value: Value::Optional("N"),
    range: "0 to 100, default 50",
    example: "50",
    extremes: &["1", "100"],
    parse: |call| AMOUNT.action(call, |amount| Action::filter(move |source, _| denoise(source, amount))),
    ..Op::BASE
};

fn denoise(source: &Source, amount: f32) -> Result<Source> {
    let shape = source.shape();
    let whole = gather(source)?;
    let strength = Strength::new(Noise::of(&whole), amount);
    Ok(map_rows(shape, MARGIN as u32, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        let padded = read_padded(whole.as_ref(), rows, MARGIN as u32)?;
        by_layout!(shape, clean_strip(&padded, &strength, &mut strip));
        Ok(strip)
    }))
}

/// Luma and two colour differences, since the eye forgives far more smoothing of those.
#[inline(always)]
fn split([red, green, blue]: [f32; 3]) -> [f32; 3] {
    let luma = luma(red, green, blue);
    [luma, blue - luma, red - luma]
}

/// The inverse of [`split`].
#[inline(always)]
fn join([tone, blue, red]: [f32; 3]) -> [f32; 3] {
    [tone + red, tone - luma(red, 0.0, blue) / luma(0.0, 1.0, 0.0), tone + blue]
}
