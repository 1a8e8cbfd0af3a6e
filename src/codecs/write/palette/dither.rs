//! Floyd-Steinberg error diffusion of colour. Alpha is not dithered.

use std::sync::atomic::{AtomicU8, Ordering};

use rayon::prelude::*;

use super::finder::{Finder, Point, point};
use super::{CLEAR, rgba};
use crate::pixels::{Sample, zeroed};

/// Rows dithered together on one core.
const BAND_ROWS: usize = 128;
/// Passing on less than all of the error keeps flat areas calm and the file small.
const STRENGTH: f32 = 0.8;

/// The index of each pixel. Wholly clear ones get 0.
pub fn floyd_steinberg<const N: usize>(pixels: &[[u8; N]], width: usize, finder: &Finder) -> Vec<u8> {
    let mut indices = vec![0; pixels.len()];
    let found: Vec<AtomicU8> = zeroed::<u8>(1 << 24).into_iter().map(AtomicU8::new).collect();
    let memo = Memo { finder, found: &found };
    let bands = indices.par_chunks_mut(width * BAND_ROWS).zip(pixels.par_chunks(width * BAND_ROWS));
    bands.for_each(|(indices, pixels)| band(pixels, width, &memo, indices));
    indices
}

/// Remembers the entry nearest to each solid 8-bit colour, since a large picture asks for each many times.
struct Memo<'a> {
    finder: &'a Finder,
    /// One more than the index; 0 if it is not known.
    found: &'a [AtomicU8],
}

impl Memo<'_> {
    #[inline(always)]
    fn nearest(&self, wanted: &Point) -> u8 {
        let [red, green, blue] = [0, 1, 2].map(|channel| u8::nearest(wanted[channel]));
        // Like colours share a page, and a cache line.
        let spread = |level: u8| SPREAD[usize::from(level)] as usize;
        let slot = &self.found[spread(red) << 2 | spread(green) << 1 | spread(blue)];
        slot.load(Ordering::Relaxed).checked_sub(1).unwrap_or_else(|| {
            let index = self.finder.nearest(&point([red, green, blue, u8::MAX])).index();
            slot.store(index.wrapping_add(1), Ordering::Relaxed);
            index
        })
    }
}

/// Each level with two zeros before each of its bits, so that three interleave in Morton order.
static SPREAD: [u32; 256] = {
    let mut spread = [0; 256];
    let mut level = 1;
    while level < 256 {
        spread[level] = spread[level / 2] << 3 | (level % 2) as u32;
        level += 1;
    }
    spread
};

fn band<const N: usize>(pixels: &[[u8; N]], width: usize, memo: &Memo, indices: &mut [u8]) {
    let finder = memo.finder;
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
                *index =
                    if pixel[3] == u8::MAX { memo.nearest(&wanted) } else { finder.nearest(&wanted).index() };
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
