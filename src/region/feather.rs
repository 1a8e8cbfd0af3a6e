//! `--feather`: softens the edge of a mask.

use rayon::prelude::*;

use crate::pixels::{Mask, Rect, Sample, WideBlur, ease};

/// The feather is this many sigmas of a Gaussian, whose tails beyond it are cut.
const SIGMAS: f32 = 2.5;
/// What a straight edge blurs to at that distance.
const TAIL: f32 = 0.0062;

#[derive(Clone, Copy)]
pub enum Direction {
    Inwards,
    BothWays,
}

pub fn apply(mask: Mask, pixels: f64, direction: Direction) -> Mask {
    match direction {
        Direction::Inwards => inwards(mask, pixels),
        Direction::BothWays => both_ways(mask, pixels),
    }
}

/// Fades `mask` over `pixels` inside its edge, so that nothing outside it is selected.
fn inwards(mask: Mask, pixels: f64) -> Mask {
    let Some(bounds) = mask.bounds_above(0) else { return mask };
    // A fade that ran past the middle would leave nothing of the region. The picture's border is no edge.
    let depth = |start: u32, end: u32, side: u32| {
        f64::from(end - start) / f64::from(u8::from(start > 0) + u8::from(end < side))
    };
    let deepest =
        depth(bounds.x, bounds.right(), mask.width).min(depth(bounds.y, bounds.bottom(), mask.height));
    soften(mask, bounds, pixels.min(deepest), |sharp, blurred| {
        // Never quite none: the region keeps its box, so another feather sends a service the same picture.
        u8::nearest(sharp.level() * ease(blurred / sharp.unit(), 0.5, 1.0 - TAIL)).max(1).min(sharp)
    })
}

/// Fades `mask` over `pixels` on each side of its edge.
fn both_ways(mask: Mask, pixels: f64) -> Mask {
    let Some(bounds) = mask.bounds_above(0) else { return mask };
    soften(mask, bounds, pixels, |_, blurred| u8::from_unit((blurred - TAIL) / (1.0 - 2.0 * TAIL)))
}

fn soften(mut mask: Mask, bounds: Rect, pixels: f64, weigh: impl Fn(u8, f32) -> u8 + Sync) -> Mask {
    let part = bounds.grown(pixels.ceil() as u32 + 1, mask.bounds());
    let sigma = (pixels as f32 / SIGMAS).max(0.1);
    let blur = WideBlur::new(part.width, part.height, sigma, |x, y| mask.get(part.x + x, part.y + y));
    let rows = mask.weights.par_chunks_mut(mask.width as usize).skip(part.y as usize);
    rows.zip(part.rows()).for_each(|(row, y)| {
        let mut blurred = vec![0.0; part.width as usize];
        blur.fill_row(y - part.y, &mut blurred);
        for (weight, blurred) in row[part.x as usize..].iter_mut().zip(blurred) {
            *weight = weigh(*weight, blurred);
        }
    });
    mask
}
