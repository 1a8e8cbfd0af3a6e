//! The vector kernel for pictures with alpha or 16 bits: along each row, then down the columns.
//!
//! It gives the very pixels of `fast_image_resize`, whose sums are 64-bit integers. Doubles hold the
//! same sums exactly, fused or not, and multiply at twice the rate.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x4, f64x8, i32x4, i32x8, i32x16, u8x16, u8x64, u32x4};

use super::Filter;
use crate::pixels::simd::{BLOCK, Vectors, ZERO, load_channels, nearest, store_channels};
use crate::pixels::{Picture, Sample};

/// The filter overshoots at an edge. Were alpha clipped there and colour not, the edge would glow.
pub const HEADROOM: f32 = 0.8;
/// Weights with more bits after the point would make sums that a double rounds.
const MAX_BITS: i32 = 36;
/// Columns of the result that are made together, so that their work stays in the cache.
const TILE: usize = 32;
/// Rows that share each load of a weight.
const ROWS: usize = 8;

/// For each result along one axis: its first source pixel, and a fixed number of weights from there.
pub struct Axis {
    starts: Vec<usize>,
    weights: Vec<f64>,
    count: usize,
}

impl Axis {
    /// Makes `to` results of the `length` from `offset` on, among `side` pixels. None if the reduction is too great.
    pub fn new(side: u32, offset: f64, length: f64, to: u32, filter: Filter) -> Option<Self> {
        if length == f64::from(to) && offset.fract() == 0.0 {
            let starts = (offset as usize..).take(to as usize).collect();
            return Some(Self { starts, weights: vec![1.0; to as usize], count: 1 });
        }
        let scale = ((offset + length) - offset) / f64::from(to);
        let support = filter.support * scale.max(1.0);
        let squeeze = scale.max(1.0).recip();
        let mut starts = Vec::new();
        let mut exact = Vec::new();
        for index in 0..to {
            let centre = offset + (f64::from(index) + 0.5) * scale;
            let under = (centre - support).floor() as u32..((centre + support).ceil() as u32).min(side);
            let weight = |at: u32| (filter.weight)((f64::from(at) - (centre - 0.5)) * squeeze);
            let first = under.clone().find(|&at| weight(at) != 0.0)?;
            let last = under.clone().rfind(|&at| weight(at) != 0.0)?;
            let mut weights: Vec<f64> = (first..=last).map(weight).collect();
            let total: f64 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| *weight /= total);
            starts.push(first as usize);
            exact.push(weights);
        }
        // As many bits as leave the largest weight within 31.
        let largest = exact.iter().flatten().copied().fold(0.0, f64::max);
        let bits = (0..=MAX_BITS).find(|bits| (largest * 2_f64.powi(bits + 1)).round() >= 2_f64.powi(31))?;
        let unit = 2_f64.powi(bits);
        let count = exact.iter().map(Vec::len).max()?;
        let mut weights = vec![0.0; count * starts.len()];
        for (weights, exact) in weights.chunks_mut(count).zip(exact) {
            weights.iter_mut().zip(exact).for_each(|(weight, exact)| *weight = (exact * unit).round() / unit);
        }
        Some(Self { starts, weights, count })
    }

    #[inline(always)]
    fn of(&self, index: usize) -> (usize, &[f64]) {
        (self.starts[index], &self.weights[index * self.count..][..self.count])
    }

    /// The source pixels under some results. Those past the source's end have no weight.
    fn under(&self, results: Range<usize>) -> Range<usize> {
        let starts = self.starts[results].iter().copied();
        starts.clone().min().unwrap_or(0)..starts.max().unwrap_or(0) + self.count
    }
}

/// Sets `target` to `band` resampled.
#[inline(always)]
pub fn convolve<S: Vectors, T: Sample, const N: usize>(
    simd: S,
    band: &Picture,
    across: &Axis,
    down: &Axis,
    target: &mut [u8],
) {
    let zero = f64x4::splat(simd, 0.0);
    let half = f64x8::splat(simd, 0.5);
    let width = across.starts.len();
    let rows = down.under(0..down.starts.len());
    let target = bytemuck::cast_slice_mut::<u8, T>(target).as_chunks_mut::<N>().0;
    let mut tile = Vec::new();
    let mut lines = Vec::new();
    let mut narrowed = vec![[zero; TILE]; rows.len().next_multiple_of(ROWS)];
    for left in (0..width).step_by(TILE) {
        let results = left..width.min(left + TILE);
        let columns = across.under(results.clone());
        lines.resize(columns.len().next_multiple_of(2), [half; ROWS / 2]);
        // Copying the tile first lets the processor fetch many of its rows at once.
        let stride = lines.len() * size_of::<[T; N]>() + BLOCK;
        tile.resize(stride * narrowed.len(), 0);
        for (copy, y) in tile.chunks_exact_mut(stride).zip(rows.start as u32..band.height()) {
            let row = &band.row(y)[columns.start * size_of::<[T; N]>()..];
            let length = stride.min(row.len());
            copy[..length].copy_from_slice(&row[..length]);
        }
        for (tile, narrowed) in tile.chunks_exact(ROWS * stride).zip(narrowed.as_chunks_mut::<ROWS>().0) {
            for (pair, bytes) in tile.chunks_exact(2 * stride).enumerate() {
                load::<S, T, N>(simd, bytes, &mut lines, pair);
            }
            for (own, x) in results.clone().enumerate() {
                let (start, weights) = across.of(x);
                let mut sums = [half; ROWS / 2];
                for (pixels, &weight) in lines[start - columns.start..].iter().zip(weights) {
                    for pair in 0..ROWS / 2 {
                        sums[pair] = pixels[pair].mul_add(weight, sums[pair]);
                    }
                }
                for (pair, sum) in sums.into_iter().enumerate() {
                    (narrowed[2 * pair][own], narrowed[2 * pair + 1][own]) = clipped(sum).floor().split();
                }
            }
        }
        for (y, line) in target.chunks_mut(width).enumerate() {
            const GROUP: usize = 8;
            let (start, weights) = down.of(y);
            let mut pixels = [[0; 4]; TILE];
            for (group, pixels) in pixels.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
                let mut sums = [half; GROUP / 2];
                for (row, &weight) in narrowed[start - rows.start..].iter().zip(weights) {
                    let pairs = row.as_chunks::<GROUP>().0[group].as_chunks().0;
                    for (sum, &[first, second]) in sums.iter_mut().zip(pairs) {
                        *sum = first.combine(second).mul_add(weight, *sum);
                    }
                }
                for (pair, sum) in pixels.as_chunks_mut::<2>().0.iter_mut().zip(sums) {
                    let (first, second) = clipped(sum).floor().split();
                    let levels: i32x8<S> = first.narrow(second).to_int();
                    let (first, second): (u32x4<S>, _) = levels.cast_unsigned().split();
                    first.relaxed_narrow(second).store_slice(pair.as_flattened_mut());
                }
            }
            line[results.clone()].copy_from_slice(&straight(simd, &pixels)[..results.len()]);
        }
    }
}

/// Undoes the premultiplying and the headroom.
#[inline(always)]
fn straight<S: Vectors, T: Sample, const N: usize>(simd: S, pixels: &[[u16; 4]; TILE]) -> [[T; N]; TILE] {
    let mut target = [[T::MAX; N]; TILE];
    let zero = S::f32s::splat(simd, 0.0);
    for (pixels, target) in pixels.chunks_exact(S::LANES).zip(target.chunks_exact_mut(S::LANES)) {
        let mut channels = load_channels(simd, pixels);
        let alpha = channels[3].to_float::<S::f32s>() * (1.0 / u16::FULL);
        let gain = alpha.simd_gt(zero).select(alpha.recip(), zero);
        let factors = [gain, gain, gain, S::f32s::splat(simd, HEADROOM.recip())];
        for (channel, factor) in channels.iter_mut().zip(factors) {
            if N == 4 {
                *channel = nearest::<S, u16>(simd, channel.to_float::<S::f32s>() * factor);
            }
            if size_of::<T>() == 1 {
                *channel = nearest::<S, T>(simd, channel.to_float::<S::f32s>() * (T::FULL / u16::FULL));
            }
        }
        store_channels(simd, channels, target);
    }
    target
}

#[inline(always)]
fn clipped<S: Simd>(levels: f64x8<S>) -> f64x8<S> {
    levels.max(0.0).min(f64::from(u16::MAX))
}

/// Sets one `pair` of rows in `lines` to the two rows of `bytes`, on the 16-bit scale, two columns at a time.
#[inline(always)]
fn load<S: Simd, T: Sample, const N: usize>(
    simd: S,
    bytes: &[u8],
    lines: &mut [[f64x8<S>; ROWS / 2]],
    pair: usize,
) {
    let size = size_of::<[T; N]>();
    // Doubling a byte multiplies it by 257.
    let levels = u8x64::from_fn(simd, |at| match at % 4 {
        byte @ 0..2 => (at / (2 * BLOCK) * size + at / 4 % 4 * size_of::<T>() + byte % size_of::<T>()) as u8,
        _ => ZERO,
    });
    let alphas = u8x64::from_fn(simd, |at| 12 + at as u8 % 4);
    let is_alpha = i32x16::block_splat(i32x4::load_array(simd, [0, 0, 0, 1])).simd_eq(1);
    let (upper, lower) = bytes.split_at(bytes.len() / 2);
    for (index, columns) in lines.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let under = 2 * size * index..2 * size * index + BLOCK;
        let rows =
            u8x16::from_slice(simd, &upper[under.clone()]).combine(u8x16::from_slice(simd, &lower[under]));
        let samples = rows.combine(rows).swizzle_dyn_within_blocks(levels);
        let mut pixels: f32x16<S> = i32x16::from_bytes(samples).to_float();
        if N == 4 {
            let factors = pixels.swizzle_dyn_within_blocks(alphas) * (1.0 / u16::FULL) * HEADROOM;
            pixels = (pixels * is_alpha.select(f32x16::splat(simd, HEADROOM), factors)).round_ties_even();
        }
        (columns[0][pair], columns[1][pair]) = pixels.widen();
    }
}
