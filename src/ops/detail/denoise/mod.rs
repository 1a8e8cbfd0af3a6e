//! `--denoise`: averages each pixel with neighbours whose surroundings look the same.

mod noise;
mod tile;

use super::amount::Amount;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::ops::{Action, Call, Op, Setting, Value};
use crate::pixels::{Picture, Source, by_layout, gather, luma, map_rows, read_padded};
use noise::{Noise, NoiseByTone};
use tile::{Detail, MARGIN, Strength, clean_strip};

const AMOUNT: Amount = Amount { lowest: 0.0, default: 50.0 };
/// From this amount on, skin loses its pores unless some detail is put back.
const WAXY: f64 = 40.0;

const DETAIL: Setting = Setting::new(
    "detail",
    "N",
    "0 to 100: keeps this much fine texture, and suits the strength to each tone",
);

pub const OP: Op = Op {
    name: "denoise",
    aliases: &["noise-reduction", "reduce-noise"],
    summary: "Remove noise and keep edges",
    details: "Measures the picture's noise, then smooths speckle in brightness and blotches of colour without \
              softening edges. 50 removes most of it, 25 keeps a natural grain, and from 50 skin turns waxy \
              unless you add --detail 50, which also cleans dark hair better. Denoise before sharpening or enlarging.",
    keywords: "noise, noisy, grainy, speckle, despeckle, high ISO, low light, chroma noise, JPEG artifacts",
    value: Value::Optional("N"),
    range: "0 to 100, default 50",
    example: "50",
    extremes: &["1", "100", "100 --detail 100"],
    settings: &[DETAIL],
    remark: |call| {
        let is_waxy = AMOUNT.percent(call).ok()? >= WAXY && call.setting(DETAIL.name).is_none();
        is_waxy.then(|| {
            Notice::note(NoticeCode::TextureLost, "If skin looks waxy, add --detail 50 to --denoise.")
        })
    },
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let texture =
        call.setting_number(DETAIL.name, &["%"], 0.0..=100.0)?.map(|percent| percent as f32 / 100.0);
    AMOUNT.action(call, |amount| Action::filter(move |source, _| denoise(source, amount, texture)))
}

fn denoise(source: &Source, amount: f32, texture: Option<f32>) -> Result<Source> {
    let shape = source.shape();
    let whole = gather(source)?;
    let blocks = noise::measure_blocks(&whole);
    let detail = texture.map(|texture| Detail { texture, by_tone: NoiseByTone::of(&blocks) });
    let strength = Strength::new(Noise::of(&blocks), amount, detail);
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
