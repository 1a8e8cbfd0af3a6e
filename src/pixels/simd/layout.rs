//! Moves interleaved pixels in and out of vectors, four to each block.

use fearless_simd::prelude::*;

use super::vectors::{BLOCK, Vectors, ZERO};
use crate::pixels::Sample;

/// How many pixels a load may read past those that it gives. A store writes none past them.
pub const SLACK: usize = 2;

/// The shuffle that drops the fourth byte of each 32-bit lane.
pub const WITHOUT_GAPS: [u8; BLOCK] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, ZERO, ZERO, ZERO, ZERO];

/// The shuffle that fills each 32-bit lane with the given bytes of one of four items of `size` bytes.
pub const fn widen(size: usize, bytes: [u8; 4]) -> [u8; BLOCK] {
    let mut indices = [ZERO; BLOCK];
    let mut at = 0;
    while at < BLOCK {
        if bytes[at % 4] != ZERO {
            indices[at] = (at / 4 * size) as u8 + bytes[at % 4];
        }
        at += 1;
    }
    indices
}

/// 8-bit pixels of `N` channels, at the start of each block.
#[inline(always)]
pub fn load_pixels<S: Vectors, const N: usize>(simd: S, bytes: &[u8]) -> S::u8s {
    if N == 4 { simd.load(bytes) } else { simd.load_strided(bytes, 4 * N) }
}

#[inline(always)]
pub fn store_pixels<S: Vectors, const N: usize>(simd: S, pixels: S::u8s, bytes: &mut [u8]) {
    if N == 4 { pixels.store_slice(&mut bytes[..simd.bytes()]) } else { simd.store_twelves(pixels, bytes) }
}

/// For each of the pixels from [`load_pixels`], the sum of its red, green and blue times their weights.
#[inline(always)]
pub fn weighted_sum<S: Vectors, const N: usize>(simd: S, pixels: S::u8s, weights: [i16; 3]) -> S::i32s {
    let red_green = simd.shuffle(pixels, const { widen(N, [0, ZERO, 1, ZERO]) });
    let blue = simd.shuffle(pixels, const { widen(N, [2, ZERO, ZERO, ZERO]) });
    simd.dot_pairs(red_green, [weights[0], weights[1]]) + simd.dot_pairs(blue, [weights[2], 0])
}

/// Red, green, blue and alpha, with a pixel to each lane. Without alpha the fourth means nothing.
#[inline(always)]
pub fn load_channels<S: Vectors, T: Sample, const N: usize>(simd: S, pixels: &[[T; N]]) -> [S::i32s; 4] {
    let bytes: &[u8] = bytemuck::cast_slice(pixels.as_flattened());
    if size_of::<T>() == 1 {
        let pixels = load_pixels::<S, N>(simd, bytes);
        return [
            simd.shuffle(pixels, const { widen(N, [0, ZERO, ZERO, ZERO]) }).bitcast(),
            simd.shuffle(pixels, const { widen(N, [1, ZERO, ZERO, ZERO]) }).bitcast(),
            simd.shuffle(pixels, const { widen(N, [2, ZERO, ZERO, ZERO]) }).bitcast(),
            simd.shuffle(pixels, const { widen(N, [3, ZERO, ZERO, ZERO]) }).bitcast(),
        ];
    }
    // A block holds two pixels, which become a lane of reds, one of greens, and so on.
    let sorted = const { regroup(2, 2, N, 4) };
    let first = simd.shuffle(simd.load_strided(bytes, 8 * N), sorted);
    let second = simd.shuffle(simd.load_strided(&bytes[4 * N..], 8 * N), sorted);
    let (red_green, blue_alpha) = simd.zip_lanes(first, second);
    let low = const { widen(2, [0, 1, ZERO, ZERO]) };
    let high = const { widen(2, [8, 9, ZERO, ZERO]) };
    [
        simd.shuffle(red_green, low).bitcast(),
        simd.shuffle(red_green, high).bitcast(),
        simd.shuffle(blue_alpha, low).bitcast(),
        simd.shuffle(blue_alpha, high).bitcast(),
    ]
}

/// The inverse of [`load_channels`], which clips each level.
#[inline(always)]
pub fn store_channels<S: Vectors, T: Sample, const N: usize>(
    simd: S,
    [red, green, blue, alpha]: [S::i32s; 4],
    pixels: &mut [[T; N]],
) {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(pixels[..S::LANES].as_flattened_mut());
    if size_of::<T>() == 1 {
        let planes = simd.pack_u8(simd.pack_i16(red, green), simd.pack_i16(blue, alpha));
        return store_pixels::<S, N>(simd, simd.shuffle(planes, const { regroup(1, N, 4, 4) }), bytes);
    }
    // Zipping twice leaves two pixels in each block, as a lane of reds, one of greens, and so on.
    let even = simd.zip_lanes(simd.pack_u16(red, red).bitcast(), simd.pack_u16(blue, blue).bitcast()).0;
    let odd = simd.zip_lanes(simd.pack_u16(green, green).bitcast(), simd.pack_u16(alpha, alpha).bitcast()).0;
    let (first, second) = simd.zip_lanes(even, odd);
    let interleaved = const { regroup(2, N, 2, 2) };
    simd.store_strided(simd.shuffle(first, interleaved), 4 * N, bytes, 8 * N);
    simd.store_strided(simd.shuffle(second, interleaved), 4 * N, &mut bytes[4 * N..], 8 * N);
}

/// The shuffle that transposes `rows` rows of samples of `size` bytes, which begin `stride` samples
/// apart, and keeps the first `columns` columns.
const fn regroup(size: usize, rows: usize, stride: usize, columns: usize) -> [u8; BLOCK] {
    let mut indices = [ZERO; BLOCK];
    let mut at = 0;
    while at < size * rows * columns {
        let sample = at / size;
        indices[at] = ((sample % rows * stride + sample / rows) * size + at % size) as u8;
        at += 1;
    }
    indices
}

/// [`Sample::nearest`] for each lane.
#[inline(always)]
pub fn nearest<S: Vectors, T: Sample>(simd: S, levels: S::f32s) -> S::i32s {
    levels.max(S::f32s::splat(simd, 0.0)).min(S::f32s::splat(simd, T::FULL)).round_ties_even().to_int()
}
