//! Tells the strokes of lettering from the picture behind it, by colours that its surroundings lack.

use crate::base::error::Result;
use crate::pixels::{Mask, Rect, Rows, read_rect};
use crate::region::parts::{Part, connected_parts};
use crate::region::selection::Combination;
use crate::region::selection::Partial;

/// Colours are counted in this many bins for each channel.
const BINS: usize = 16;
/// A colour is a stroke's if it is this many times as common in the box as around it.
const MIN_RATIO: f32 = 4.0;
/// A colour with this share of the box is more than the blend at an edge.
const COMMON_SHARE: f32 = 0.02;
/// Lettering covers at least this share of its box; with less found, the whole box is taken.
const MIN_COVERAGE: f32 = 0.08;

/// Keeps of the `boxes` around some words only their strokes, widened to take in their soft edges.
pub fn strokes_only(boxes: Partial, picture: &dyn Rows) -> Result<Partial> {
    let whole = boxes.mask.bounds();
    let mut strokes = Mask::empty(whole.width, whole.height);
    for part in connected_parts(&boxes.mask)? {
        let thickness = part.area(&boxes.mask) as f32 / part.bounds.width.max(part.bounds.height) as f32;
        let radius = (thickness / 25.0).round().clamp(1.0, 8.0) as u32;
        for (x, y) in stroke_pixels(picture, &part, &boxes.mask, 2 * radius)? {
            let square = Rect { x, y, width: 1, height: 1 }.grown(radius, whole);
            for row in square.rows() {
                strokes.row_mut(row)[square.x as usize..square.right() as usize].fill(u8::MAX);
            }
        }
    }
    boxes.combined(Combination::And, strokes.into())
}

fn stroke_pixels(picture: &dyn Rows, part: &Part, boxes: &Mask, band: u32) -> Result<Vec<(u32, u32)>> {
    let bounds = part.bounds.grown(band, boxes.bounds());
    let own = part.patch(boxes, bounds).mask;
    let pixels = read_rect(picture, bounds)?;
    let places = || (0..bounds.height).flat_map(|y| (0..bounds.width).map(move |x| (x, y)));
    let is_inside = |x: u32, y: u32| y < bounds.height && own.row(y)[x as usize] > 0;
    // Other words stand to the left and right, so the surroundings are the bands above and below.
    let is_around =
        |x, y: u32| !is_inside(x, y) && (is_inside(x, y + band) || is_inside(x, y.wrapping_sub(band)));
    let inside: Vec<_> = places().filter(|&(x, y)| is_inside(x, y)).collect();
    let around: Vec<_> = places().filter(|&(x, y)| is_around(x, y)).collect();

    let bin = |(x, y): (u32, u32)| {
        let [red, green, blue, alpha] = pixels.get(x, y);
        let level = |value: f32| ((0.5 + (value - 0.5) * alpha) * (BINS as f32 - 0.01)) as usize;
        (level(red) * BINS + level(green)) * BINS + level(blue)
    };
    let shares = |places: &[(u32, u32)]| {
        let mut shares = vec![0.0; BINS.pow(3)];
        places.iter().for_each(|&place| shares[bin(place)] += 1.0 / places.len() as f32);
        shares
    };
    let in_box = shares(&inside);
    let in_bands = shares(&around);
    // Lettering runs through its box. Beside such a colour, one that fills a corner belongs to a thing behind.
    let mut slices = vec![0_u8; BINS.pow(3)];
    inside.iter().for_each(|&(x, y)| slices[bin((x, y))] |= 1 << (x * u8::BITS / bounds.width));
    let is_foreign = |bin: usize| in_box[bin] > MIN_RATIO * in_bands[bin];
    let is_common = |bin: usize| in_box[bin] > COMMON_SHARE;
    let has_one_ink =
        (0..slices.len()).any(|bin| is_foreign(bin) && is_common(bin) && slices[bin].count_ones() >= 6);
    let is_thing = |bin: usize| has_one_ink && is_common(bin) && slices[bin].count_ones() <= 3;
    let is_stroke = |&place: &(u32, u32)| is_foreign(bin(place)) && !is_thing(bin(place));
    let strokes: Vec<_> = inside.iter().copied().filter(is_stroke).collect();
    let chosen = if (strokes.len() as f32) < MIN_COVERAGE * inside.len() as f32 { inside } else { strokes };
    Ok(chosen.into_iter().map(|(x, y)| (bounds.x + x, bounds.y + y)).collect())
}
