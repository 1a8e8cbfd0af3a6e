//! [`Sums::of`] for the commonest pixels, opaque and of 8 bits, without working out each one's luma.
//!
//! Luma is linear, so its sum and the sum of its squares follow exactly from the sums of the channels and
//! of their products.

use super::sums::{HIGHLIGHT, SHADOW, Sums, WEIGHTS};
use crate::pixels::simd::{Bytes, Planes, SimdBase, SimdInt, SimdIntWiden, SimdMask, Vectors};

/// Few enough vectors that no lane of a sum overflows.
const RUN: usize = 64;
/// The pairs of channels whose products are summed.
const PAIRS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)];
/// Green weighs so much that a pixel cannot be clipped if its green is within these.
const LEAST_SAFE_GREEN: u8 = (SHADOW / WEIGHTS[1]) as u8 + 1;
const MOST_SAFE_GREEN: u8 = ((HIGHLIGHT - 1 - 255 * (WEIGHTS[0] + WEIGHTS[2])) / WEIGHTS[1]) as u8;

/// The sums of a run at the start of `pixels`, and its length; none if they are too few.
#[inline(always)]
pub fn sum_run<S: Vectors>(simd: S, pixels: &[[u8; 3]]) -> Option<(Sums, usize)> {
    let step = Planes::<S>::pixels::<u8>();
    let count = Some((pixels.len() / step).min(RUN) * step).filter(|&count| count > 0)?;
    let mut levels = [S::i16s::splat(simd, 0); 3];
    let mut ranges = S::i16s::splat(simd, 0);
    let mut products = [S::i32s::splat(simd, 0); 6];
    let mut clipped = [S::i32s::splat(simd, 0); 2];
    let mut full = S::i8s::splat(simd, 0);
    for group in pixels[..count].chunks_exact(step) {
        let Planes([red, green, blue]) = Planes::load(simd, group);
        let max = red.max(green).max(blue);
        let [even, odd] = split::<S>(max - red.min(green).min(blue));
        ranges += even + odd;
        full -= max.simd_eq(u8::MAX).to_vector();
        let (reds, greens, blues) = (split::<S>(red), split::<S>(green), split::<S>(blue));
        let halves = [[reds[0], greens[0], blues[0]], [reds[1], greens[1], blues[1]]];
        for channels in halves {
            for channel in 0..3 {
                levels[channel] += channels[channel];
            }
            for (product, (a, b)) in products.iter_mut().zip(PAIRS) {
                *product += channels[a].pairwise_dot_product(channels[b]);
            }
        }
        if (green - LEAST_SAFE_GREEN).simd_gt(MOST_SAFE_GREEN - LEAST_SAFE_GREEN).any_true() {
            count_clipped(simd, halves[0], &mut clipped);
            count_clipped(simd, halves[1], &mut clipped);
        }
    }
    let weights = WEIGHTS.map(|weight| f64::from(weight) / 1e4);
    let [even, odd] = split::<S>(full.to_bytes());
    let mut sums = Sums {
        selected: count as f64,
        weight: count as f64,
        chroma: total(simd, ranges),
        shadows: clipped[0].reduce_sum().into(),
        highlights: clipped[1].reduce_sum().into(),
        channels: total(simd, even + odd),
        ..Sums::default()
    };
    for (level, weight) in levels.into_iter().zip(weights) {
        sums.luma += weight * total(simd, level);
    }
    for (product, (a, b)) in products.into_iter().zip(PAIRS) {
        sums.squares +=
            if a == b { 1.0 } else { 2.0 } * weights[a] * weights[b] * f64::from(product.reduce_sum());
    }
    Some((sums, count))
}

/// The even bytes and the odd ones.
#[inline(always)]
fn split<S: Vectors>(bytes: S::u8s) -> [S::i16s; 2] {
    let words = S::u16s::from_bytes(bytes);
    [(words & 0xFF).cast_signed(), (words >> 8).cast_signed()]
}

#[inline(always)]
fn total<S: Vectors>(simd: S, words: S::i16s) -> f64 {
    simd.dot_pairs(words.to_bytes(), [1, 1]).reduce_sum().into()
}

/// Counts the clipped shadows and highlights.
#[inline(always)]
fn count_clipped<S: Vectors>(simd: S, [red, green, blue]: [S::i16s; 3], counts: &mut [S::i32s; 2]) {
    let weights = WEIGHTS.map(|weight| weight as i16);
    let (low, high) = simd.zip_words(red.to_bytes(), green.to_bytes());
    let blues = simd.zip_words(blue.to_bytes(), S::u8s::splat(simd, 0));
    for (red_green, blue) in [(low, blues.0), (high, blues.1)] {
        let luma =
            simd.dot_pairs(red_green, [weights[0], weights[1]]) + simd.dot_pairs(blue, [weights[2], 0]);
        counts[0] -= luma.simd_lt(SHADOW as i32 + 1).to_vector();
        counts[1] -= luma.simd_gt(HIGHLIGHT as i32 - 1).to_vector();
    }
}
