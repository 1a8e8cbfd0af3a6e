//! `--dehaze`: takes away the veil of light that air lays over a scene.
//!
//! Most clear surfaces are dark in one channel, so the darkest channel around a pixel measures its veil.

use super::amount::Amount;
use super::neighbourhood::{Neighbourhood, likeness};
use super::repaint::repaint;
use crate::base::error::Result;
use crate::ops::{Action, Clipping, Op, Proxying, Value};
use crate::pixels::{Picture, Source, gather, luma};

const AMOUNT: Amount = Amount { lowest: -100.0, default: 40.0 };
/// The share of the veil that 100 removes. Taking all of it would multiply the sky's noise without bound.
const MAX_REMOVED: f32 = 0.7;
/// The share of the picture that -100 replaces with haze.
const MAX_ADDED: f32 = 0.55;
/// The share of the lost colour that is given back. Pale surfaces pass for haze, and all of it turns skin orange.
const COLOUR_RESTORED: f32 = 0.5;
/// Neighbours that differ by much more than this lie at another distance.
const SAME_DISTANCE: f32 = 0.1;

pub const OP: Op = Op {
    name: "dehaze",
    aliases: &["defog"],
    summary: "Cut through haze, mist or glare",
    details: "Finds the colour of the haze and removes it where it is thickest, which deepens contrast and \
              colour. 30 to 50 suits distant views and pictures through glass. It darkens, so follow it with \
              --exposure if need be, and keep it off faces with --in. Negative values add mist.",
    keywords: "haze, hazy, fog, foggy, mist, smog, milky, washed out, veil, glare, atmosphere",
    value: Value::Optional("N"),
    range: "-100 to 100, default 40",
    example: "40",
    extremes: &["-100", "100"],
    clipping: Clipping::Scalable(|call, share| AMOUNT.gentler(call, share)),
    proxying: Proxying::SAME,
    parse: |call| AMOUNT.action(call, |amount| Action::filter(move |source, _| dehaze(source, amount))),
    ..Op::BASE
};

fn dehaze(source: &Source, amount: f32) -> Result<Source> {
    let whole = gather(source)?;
    let air = haze_colour(&whole);
    if amount < 0.0 {
        let share = -amount * MAX_ADDED;
        let mist = air.map(|value| value.max(0.8));
        return Ok(repaint(&(whole as Source), move |_, colours| {
            for colour in colours {
                *colour = std::array::from_fn(|c| colour[c] + (mist[c] - colour[c]) * share);
            }
        }));
    }
    let scales = air.map(f32::recip);
    let depth = move |colour: [f32; 3]| darkest(std::array::from_fn(|c| colour[c] * scales[c])).min(1.0);
    // Darker neighbours count for more than lighter ones: a surface's own lightness is not haze.
    let excess = Neighbourhood::new(&whole, depth, |difference| {
        (difference + 0.4 * difference.abs()) * likeness(difference, SAME_DISTANCE)
    });
    Ok(repaint(&(whole as Source), move |y, colours| {
        let excess_at = excess.row(y);
        for (x, colour) in colours.iter_mut().enumerate() {
            let depth = depth(*colour);
            let veil = amount * MAX_REMOVED * (depth - excess_at(x, depth)).clamp(0.0, 1.0);
            let gain = veil / (1.0 - veil);
            // What is brighter than the haze is a light, which would only clip.
            let loss: [f32; 3] = std::array::from_fn(|c| (air[c] - colour[c]).max(0.0) * gain);
            let grey = luma(loss[0], loss[1], loss[2]);
            *colour = std::array::from_fn(|c| colour[c] - grey - (loss[c] - grey) * COLOUR_RESTORED);
        }
    }))
}

#[inline(always)]
fn darkest([red, green, blue]: [f32; 3]) -> f32 {
    red.min(green).min(blue)
}

/// The colour of the haziest hundredth of the picture, made lighter and more neutral, since an error
/// in it tints everything else with the opposite colour.
fn haze_colour(picture: &Picture) -> [f32; 3] {
    let stride = (picture.shape().long_side() as usize / 200).max(1);
    let rows = (0..picture.height()).step_by(stride);
    let pixels = rows.flat_map(|y| (0..picture.width()).step_by(stride).map(move |x| picture.get(x, y)));
    let mut colours: Vec<[f32; 3]> =
        pixels.filter(|pixel| pixel[3] >= 0.5).map(|[red, green, blue, _]| [red, green, blue]).collect();
    colours.sort_by(|a, b| darkest(*b).total_cmp(&darkest(*a)));
    colours.truncate(colours.len().div_ceil(100));
    let mean: [f32; 3] = std::array::from_fn(|c| {
        colours.iter().map(|colour| colour[c]).sum::<f32>() / colours.len().max(1) as f32
    });
    let grey = luma(mean[0], mean[1], mean[2]);
    let tint = mean.map(|value| ((value - grey) * 0.5).clamp(-0.04, 0.04));
    tint.map(|tint| (grey.max(0.5) + 0.04 + tint).min(1.0))
}
