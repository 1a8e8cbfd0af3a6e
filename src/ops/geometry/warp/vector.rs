//! The warp's inner loop, with a pixel to each lane. It does the scalar sampler's arithmetic in the same
//! order, so both give the same pixels.

use std::ops::{Add, Mul};

use super::{CATMULL_ROM, Sampler, TILE, Warp, rounded};
use crate::pixels::Sample;
use crate::pixels::simd::{BLOCK, Bytes, SimdBase, SimdInt, Vectors, nearest, store_channels};

/// For each pixel of one row of a tile, along one axis of the source: its first tap, and how far it lies past the second.
struct Taps {
    first: [i32; TILE],
    fraction: [f32; TILE],
}

impl Taps {
    #[inline(always)]
    fn at(places: &[f64; TILE]) -> Self {
        /// Adding this leaves a whole number in the low bits, which unlike a cast is vectorised.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        let mut taps = Self { first: [0; TILE], fraction: [0.0; TILE] };
        for (index, at) in places.iter().enumerate() {
            let floor = (at - 0.5).floor();
            let low = if floor > -8.0 { floor } else { -8.0 };
            taps.first[index] = (if low < 1e9 { low } else { 1e9 } + SHIFT).to_bits() as i32 - 1;
            taps.fraction[index] = (at - 0.5 - floor) as f32;
        }
        taps
    }

    /// The weight of each tap, for the pixels from `index` on.
    #[inline(always)]
    fn weights<S: Vectors>(&self, simd: S, index: usize) -> [S::f32s; 4] {
        let fraction = S::f32s::from_slice(simd, &self.fraction[index..][..S::LANES]);
        let [cubic, square, linear, constant] = CATMULL_ROM;
        let mut weights = [fraction; 4];
        for (tap, weight) in weights.iter_mut().enumerate() {
            *weight =
                ((fraction * cubic[tap] + square[tap]) * fraction + linear[tap]) * fraction + constant[tap];
        }
        weights
    }
}

/// Sets `target`, at most a tile wide, to the pixels from `left`, `y`.
#[inline(always)]
pub fn fill_row<S: Vectors, T: Sample, const N: usize, const M: usize>(
    simd: S,
    warp: &Warp,
    from: &Sampler<T, N>,
    (left, y): (u32, u32),
    target: &mut [[T; M]],
) {
    let outside = from.outside.map(rounded::<T, M>);
    if let Some(outside) = outside.filter(|_| misses_wholly(warp, from, left, y)) {
        return target.fill(outside);
    }
    let mut xs = [0.0; TILE];
    let mut ys = [0.0; TILE];
    for index in 0..TILE {
        (xs[index], ys[index]) = warp.place(left + index as u32, y);
    }
    let across = Taps::at(&xs);
    let down = Taps::at(&ys);
    let width = from.width as i32;
    let height = from.height as i32;
    // The others sample the first pixels, and are then done again by the scalar sampler. A load reads
    // past its four pixels, so they include the last row.
    let mut is_interior = [false; TILE];
    let mut starts = [0; TILE];
    for index in 0..TILE {
        let (column, row) = (across.first[index], down.first[index]);
        is_interior[index] = (column >= 0) & (column < width - 3) & (row >= 0) & (row < height - 4);
        let start = u64::from(row as u32) * u64::from(width as u32) + u64::from(column as u32);
        starts[index] = if is_interior[index] { start as usize * size_of::<[T; N]>() } else { 0 };
    }

    let mut pixels = [[T::MAX; M]; TILE];
    for index in (0..target.len()).step_by(S::LANES) {
        if is_interior[index..][..S::LANES].iter().fold(false, |any, &is| any | is) {
            let starts = &starts[index..][..S::LANES];
            let levels = filter(simd, from, starts, across.weights(simd, index), down.weights(simd, index));
            store_channels(simd, straight::<S, T, N>(simd, levels), &mut pixels[index..]);
        }
    }
    target.copy_from_slice(&pixels[..target.len()]);
    if is_interior == [true; TILE] {
        return;
    }
    for (index, pixel) in target.iter_mut().enumerate().filter(|&(index, _)| !is_interior[index]) {
        let misses =
            !(-3..width).contains(&across.first[index]) || !(-3..height).contains(&down.first[index]);
        *pixel = outside.filter(|_| misses).unwrap_or_else(|| from.sample((xs[index], ys[index])));
    }
}

/// Whether a tile's row lies well beyond one edge of the source. Only without perspective do its ends tell.
fn misses_wholly<T, const N: usize>(warp: &Warp, from: &Sampler<T, N>, left: u32, y: u32) -> bool {
    let first = warp.place(left, y);
    let last = warp.place(left + TILE as u32, y);
    let beyond = |a: f64, b: f64, side: usize| a.max(b) < -1.0 || a.min(b) > side as f64 + 1.0;
    warp.is_affine() && (beyond(first.0, last.0, from.width) || beyond(first.1, last.1, from.height))
}

/// Filters the squares of 4x4 pixels that begin at the bytes `starts`, into premultiplied channels.
#[inline(always)]
fn filter<S: Vectors, T: Sample, const N: usize>(
    simd: S,
    from: &Sampler<T, N>,
    starts: &[usize],
    across: [S::f32s; 4],
    down: [S::f32s; 4],
) -> [S::f32s; 4] {
    let bytes: &[u8] = bytemuck::cast_slice(from.pixels.as_flattened());
    let stride = from.width * size_of::<[T; N]>();
    // With rows of one length, a start that lies within one needs no check for the others.
    let length = bytes.len() - 3 * stride;
    let first = filter_row::<S, T, N>(simd, &bytes[..length], starts, across);
    let second = filter_row::<S, T, N>(simd, &bytes[stride..][..length], starts, across);
    let third = filter_row::<S, T, N>(simd, &bytes[2 * stride..][..length], starts, across);
    let fourth = filter_row::<S, T, N>(simd, &bytes[3 * stride..][..length], starts, across);
    weighted([first, second, third, fourth], down)
}

#[inline(always)]
fn filter_row<S: Vectors, T: Sample, const N: usize>(
    simd: S,
    bytes: &[u8],
    starts: &[usize],
    weights: [S::f32s; 4],
) -> [S::f32s; 4] {
    // Each vector takes the same four bytes of every lane's pixels.
    let mut words = [[S::u8s::splat(simd, 0); 4]; 2];
    for (half, words) in words.iter_mut().enumerate().take(size_of::<T>()) {
        for (lane, word) in words.iter_mut().enumerate() {
            *word = simd.gather(
                #[inline(always)]
                |block| &bytes[starts[4 * block + lane]..][half * BLOCK..],
            );
        }
        *words = simd.transpose(*words);
    }
    let words = words.as_flattened();
    let pixel = column::<S, T, N>;
    weighted([pixel(words, 0), pixel(words, 1), pixel(words, 2), pixel(words, 3)], weights)
}

/// For each channel, the sum of four pixels times their weights.
#[inline(always)]
fn weighted<V: Copy + Add<Output = V> + Mul<Output = V>>(
    [a, b, c, d]: [[V; 4]; 4],
    weights: [V; 4],
) -> [V; 4] {
    let mut sums = a;
    for (channel, sum) in sums.iter_mut().enumerate() {
        *sum = a[channel] * weights[0]
            + b[channel] * weights[1]
            + c[channel] * weights[2]
            + d[channel] * weights[3];
    }
    sums
}

/// The premultiplied channels of one of the four pixels that `words` hold in each lane.
#[inline(always)]
fn column<S: Vectors, T: Sample, const N: usize>(words: &[S::u8s], x: usize) -> [S::f32s; 4] {
    let red = level::<S, T>(words, x * N);
    let green = level::<S, T>(words, x * N + 1);
    let blue = level::<S, T>(words, x * N + 2);
    let alpha = level::<S, T>(words, x * N + 3);
    let share = alpha * (1.0 / T::FULL);
    if N == 4 { [red * share, green * share, blue * share, alpha] } else { [red, green, blue, alpha] }
}

#[inline(always)]
fn level<S: Vectors, T: Sample>(words: &[S::u8s], sample: usize) -> S::f32s {
    let byte = sample * size_of::<T>();
    let word = S::u32s::from_bytes(words[byte / 4]);
    ((word >> (8 * (byte as u32 % 4))) & T::MAX.index() as u32).cast_signed().to_float()
}

/// [`crate::pixels::blur::straight`] for each lane; opaque unless `N` is 4.
#[inline(always)]
fn straight<S: Vectors, T: Sample, const N: usize>(simd: S, mut levels: [S::f32s; 4]) -> [S::i32s; 4] {
    let full = S::f32s::splat(simd, T::FULL);
    if N == 4 {
        let gain = full / levels[3].max(S::f32s::splat(simd, 1e-6));
        levels = [levels[0] * gain, levels[1] * gain, levels[2] * gain, levels[3]];
    } else {
        levels[3] = full;
    }
    let mut samples = [S::i32s::splat(simd, 0); 4];
    for (sample, level) in samples.iter_mut().zip(levels) {
        *sample = nearest::<S, T>(simd, level);
    }
    samples
}
