//! Floyd-Steinberg error diffusion of colour. Alpha is not dithered.

use rayon::prelude::*;

use super::finder::{Finder, Point, point};
use super::{CLEAR, rgba};
use crate::pixels::Sample;

/// Rows dithered together on one core.
const BAND_ROWS: usize = 128;
/// Passing on less than all of the error keeps flat areas calm and the file small.
const STRENGTH: f32 = 0.8;

/// The index of each pixel. Wholly clear ones get 0.
pub fn floyd_steinberg<const N: usize>(pixels: &[[u8; N]], width: usize, finder: &Finder) -> Vec<u8> {
    let mut indices = vec![0; pixels.len()];
    let bands = indices.par_chunks_mut(width * BAND_ROWS).zip(pixels.par_chunks(width * BAND_ROWS));
    bands.for_each(|(indices, pixels)| band(pixels, width, finder, indices));
    indices
}

fn band<const N: usize>(pixels: &[[u8; N]], width: usize, finder: &Finder, indices: &mut [u8]) {
    // About half the gap between colours. Where the palette has nothing near, more would build up
    // until it broke out as a blot of some other colour.
    let limit = 128.0 / (finder.count() as f32).cbrt();
    // The errors of the row above and of this one, with a spare column at each end.
    let mut above = vec![Point::default(); width + 2];
    let mut errors = above.clone();
    for (row, indices) in pixels.chunks(width).zip(indices.chunks_mut(width)) {
        let mut left = Point::default();
        for (((pixel, index), above), error) in
            row.iter().zip(indices).zip(above.windows(3)).zip(&mut errors[1..])
        {
            let pixel = rgba(pixel);
            if pixel == CLEAR {
                left = Point::default();
            } else {
                let own = point(pixel);
                let mut wanted: Point = std::array::from_fn(|c| {
                    let diffused = above[0][c] + 5.0 * above[1][c] + 3.0 * above[2][c] + 7.0 * left[c];
                    between(own[c] + diffused * (STRENGTH / 16.0), 0.0, pixel[3].level())
                });
                wanted[3] = own[3];
                *index = finder.nearest(&wanted).index();
                let found = finder.entry(*index);
                left = std::array::from_fn(|c| between(wanted[c] - found[c], -limit, limit));
            }
            *error = left;
        }
        std::mem::swap(&mut above, &mut errors);
    }
}

/// `f32::clamp` without its checks, which keep the loop from vectorising.
#[inline(always)]
fn between(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
