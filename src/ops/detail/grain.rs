//! `--grain`: film grain, strongest in the midtones.

use super::amount::Amount;
use super::repaint::{repaint, scatter};
use crate::base::error::Result;
use crate::ops::{Action, Call, Clipping, Op, Setting, Value};
use crate::pixels::{Source, luma};

const AMOUNT: Amount = Amount { lowest: 0.0, default: 25.0 };
/// The standard deviation that 100 gives a mid grey, on the scale 0 to 1.
const MOST: f32 = 0.08;
/// Fixed, because a picture depends only on its source and its operations.
const DEFAULT_SEED: u32 = 1;

pub const OP: Op = Op {
    name: "grain",
    aliases: &["film-grain"],
    summary: "Add film grain",
    details: "Adds colourless grain that fades out in black and white. 15 to 30 looks like film and 5 hides \
              banding. The same seed always gives the same grain. Add it last, at the final size; it makes a \
              JPEG larger.",
    keywords: "film, analog, analogue, add noise, gritty, vintage, banding",
    value: Value::Optional("N"),
    range: "0 to 100, default 25",
    example: "25",
    extremes: &["1", "100 --size 1 --seed 0", "100 --size 50 --seed 4294967295"],
    settings: &[
        Setting::new("size", "PX", "the size of a grain, 1 to 50 (default 1 for each 2000 of the long side)"),
        Setting::new("seed", "N", "a whole number that picks the pattern (default 1)"),
    ],
    clipping: Clipping::Scalable(|call, share| AMOUNT.gentler(call, share)),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let size = call.setting_number("size", &["px"], 1.0..=50.0)?;
    let seed = call.setting_number("seed", &[], 0.0..=u32::MAX.into())?;
    let seeded = call.clone().with("seed", DEFAULT_SEED);
    AMOUNT.action(call, |amount| match seed {
        None => Action::resolve(move |_, _| Ok(vec![seeded.clone()])),
        Some(seed) => Action::filter(move |source, _| {
            let size = size.unwrap_or((f64::from(source.shape().long_side()) / 2000.0).max(1.0));
            Ok(grain(source, amount, size, seed as u32))
        }),
    })
}

fn grain(source: &Source, amount: f32, size: f64, seed: u32) -> Source {
    let across: Vec<_> = (0..source.shape().width).map(|x| neighbours(x, size)).collect();
    let columns = across.last().map_or(0, |(first, _)| first + 3);
    repaint(source, move |y, colours| {
        let (top, weights) = neighbours(y, size);
        let mut line = vec![0.0; columns as usize];
        for (row, weight) in (top..).zip(weights) {
            for (value, x) in line.iter_mut().zip(0..) {
                *value += bell(scatter(x, row, seed)) * weight * amount * MOST;
            }
        }
        for (colour, &(left, weights)) in colours.iter_mut().zip(&across) {
            let near = &line[left as usize..][..3];
            let noise = near[0] * weights[0] + near[1] * weights[1] + near[2] * weights[2];
            let tone = luma(colour[0], colour[1], colour[2]);
            let lift = noise * (4.0 * tone * (1.0 - tone)).max(0.0).sqrt();
            *colour = colour.map(|value| value + lift);
        }
    })
}

/// The first of the three grains that overlap a pixel, and their weights. The squares of these sum
/// to 1, so the grain is equally strong everywhere and its lattice does not show.
fn neighbours(at: u32, size: f64) -> (u32, [f32; 3]) {
    let place = f64::from(at) / size + 0.5;
    let past = place.fract() as f32;
    let spline = [0.5 * (1.0 - past).powi(2), 0.5 + past * (1.0 - past), 0.5 * past * past];
    let norm = spline.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
    (place as u32, spline.map(|weight| weight / norm))
}

/// A nearly normal value with a mean of 0 and a deviation of 1: the sum of four even ones.
#[inline(always)]
fn bell(bits: u32) -> f32 {
    let sum = (bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24);
    (sum as i32 - 510) as f32 / 147.8
}
