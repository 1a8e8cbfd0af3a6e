//! Floyd-Steinberg error diffusion of colour. Alpha is not dithered.

use std::sync::atomic::{AtomicU8, Ordering};

use rayon::prelude::*;

use super::finder::{Finder, Point, point};
use super::{CLEAR, Rgba, rgba};
use crate::pixels::{Sample, zeroed};

/// Rows through which an error is passed on.
const BAND_ROWS: usize = 128;
/// Each pixel waits for the error of the one before, so a core takes turns among several bands.
const BANDS_AT_ONCE: usize = 3;
/// Passing on less than all of the error keeps flat areas calm and the file small.
const STRENGTH: f32 = 0.8;

/// The index of each pixel. Wholly clear ones get 0.
pub fn floyd_steinberg<const N: usize>(pixels: &[[u8; N]], width: usize, finder: &Finder) -> Vec<u8> {
    let mut indices = vec![0; pixels.len()];
    let found: Vec<AtomicU8> = zeroed::<u8>(1 << 24).into_iter().map(AtomicU8::new).collect();
    let memo = Memo { finder, found: &found };
    let length = width * BAND_ROWS * BANDS_AT_ONCE;
    let groups = indices.par_chunks_mut(length).zip(pixels.par_chunks(length));
    groups.for_each(|(indices, pixels)| bands(pixels, width, &memo, indices));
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

fn bands<const N: usize>(pixels: &[[u8; N]], width: usize, memo: &Memo, indices: &mut [u8]) {
    // About half the gap between colours. Where the palette has nothing near, more would build up
    // until it broke out as a blot of some other colour.
    let limit = 128.0 / (memo.finder.count() as f32).cbrt();
    // Each band's errors in the row above and in this one, with a spare column at each end.
    let mut above = vec![[Point::default(); BANDS_AT_ONCE]; width + 2];
    let mut errors = above.clone();
    for y in 0..BAND_ROWS {
        let starts: Vec<usize> = (y * width..pixels.len()).step_by(BAND_ROWS * width).collect();
        let mut left = [Point::default(); BANDS_AT_ONCE];
        for (x, (above, errors)) in above.windows(3).zip(&mut errors[1..]).enumerate() {
            for (band, (start, left)) in starts.iter().zip(&mut left).enumerate() {
                let diffused = std::array::from_fn(|c| {
                    above[0][band][c] + 5.0 * above[1][band][c] + 3.0 * above[2][band][c] + 7.0 * left[c]
                });
                (indices[start + x], *left) = choose(rgba(&pixels[start + x]), diffused, limit, memo);
            }
            *errors = left;
        }
        std::mem::swap(&mut above, &mut errors);
    }
}

/// A pixel's index, and the error to pass on. `diffused` is sixteen times what its neighbours passed on.
#[inline(always)]
fn choose(pixel: Rgba, diffused: Point, limit: f32, memo: &Memo) -> (u8, Point) {
    if pixel == CLEAR {
        return (0, Point::default());
    }
    let own = point(pixel);
    let mut wanted: Point =
        std::array::from_fn(|c| between(own[c] + diffused[c] * (STRENGTH / 16.0), 0.0, pixel[3].level()));
    wanted[3] = own[3];
    let index =
        if pixel[3] == u8::MAX { memo.nearest(&wanted) } else { memo.finder.nearest(&wanted).index() };
    let found = memo.finder.entry(index);
    (index, std::array::from_fn(|c| between(wanted[c] - found[c], -limit, limit)))
}

/// `f32::clamp` without its checks, which keep the loop from vectorising.
#[inline(always)]
fn between(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
