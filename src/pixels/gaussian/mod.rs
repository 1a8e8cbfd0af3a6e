//! The separable Gaussian convolution that every blur and unsharp mask is built on.
//!
//! imageproc blurs only whole pictures; this works on strips, and in fixed point where 8 bits allow.

mod wide;

use std::ops::Range;

use super::simd::{Bytes, Level, SimdBase, Vectors, dispatch};
pub use wide::Wide;

/// Above this sigma it is cheaper, and as exact, to blur a reduced copy: see [`super::Plane`].
pub const DIRECT_SIGMA: f32 = 12.0;

/// Rows are padded to this many lanes: whole pixels of any layout, and whole groups of registers.
const BLOCK: usize = 96;

/// A number that the convolution can run on.
pub trait Lane: bytemuck::Pod + Default + Send + Sync {
    /// Takes weights that sum to 1, from the centre outwards; the centre's is halved.
    fn weights(exact: &[f64]) -> Vec<Self>;
    /// What a sum of `taps` products starts from.
    fn start(taps: usize) -> Self;
    /// `self + (a + b) * weight`.
    fn add_pair(self, a: Self, b: Self, weight: Self) -> Self;

    /// The same for a vector of lanes.
    fn add_pairs<S: Vectors>(simd: S, sums: S::u8s, a: S::u8s, b: S::u8s, weight: Self) -> S::u8s;
}

impl Lane for f32 {
    fn weights(exact: &[f64]) -> Vec<Self> {
        exact.iter().map(|&weight| weight as f32).collect()
    }

    #[inline(always)]
    fn start(_: usize) -> Self {
        0.0
    }

    #[inline(always)]
    fn add_pair(self, a: Self, b: Self, weight: Self) -> Self {
        self + (a + b) * weight
    }

    #[inline(always)]
    fn add_pairs<S: Vectors>(_: S, sums: S::u8s, a: S::u8s, b: S::u8s, weight: Self) -> S::u8s {
        (S::f32s::from_bytes(sums) + (S::f32s::from_bytes(a) + S::f32s::from_bytes(b)) * weight).to_bytes()
    }
}

/// An 8-bit level times 128, so that a pair still fits. Twice as many fill a vector as floats do.
impl Lane for u16 {
    fn weights(exact: &[f64]) -> Vec<Self> {
        let mut weights: Vec<u16> = exact.iter().map(|weight| (weight * 65_536.0).round() as u16).collect();
        weights[0] = 32_768 - weights[1..].iter().sum::<u16>();
        weights
    }

    /// Each product is truncated, which loses half a unit on average.
    #[inline(always)]
    fn start(taps: usize) -> Self {
        (taps / 2) as u16
    }

    #[inline(always)]
    fn add_pair(self, a: Self, b: Self, weight: Self) -> Self {
        self.wrapping_add(((u32::from(a.wrapping_add(b)) * u32::from(weight)) >> 16) as u16)
    }

    #[inline(always)]
    fn add_pairs<S: Vectors>(simd: S, sums: S::u8s, a: S::u8s, b: S::u8s, weight: Self) -> S::u8s {
        let pairs = S::u16s::from_bytes(a) + S::u16s::from_bytes(b);
        (S::u16s::from_bytes(sums) + simd.mul_high_u16(pairs, S::u16s::splat(simd, weight))).to_bytes()
    }
}

pub struct Kernel<L> {
    weights: Vec<L>,
}

impl<L: Lane> Kernel<L> {
    pub fn new(sigma: f32) -> Self {
        let sigma = f64::from(sigma).max(0.01);
        let radius = (sigma * 3.0).ceil() as u32;
        let mut exact: Vec<f64> =
            (0..=radius).map(|k| (-0.5 * (f64::from(k) / sigma).powi(2)).exp()).collect();
        exact[0] /= 2.0;
        let total = 2.0 * exact.iter().sum::<f64>();
        exact.iter_mut().for_each(|weight| *weight /= total);
        Self { weights: L::weights(&exact) }
    }

    pub fn radius(&self) -> u32 {
        self.weights.len() as u32 - 1
    }

    /// Blurs `rows` rows of `width` pixels with `channels` interleaved lanes each, repeating the
    /// left and right edges. `load(y, x, lanes)` fills `lanes` from pixel `x` of row `y`, where
    /// row 0 lies one radius above the first result; `emit` is given each finished row.
    #[inline(always)]
    pub fn blur(
        &self,
        (width, rows, channels): (usize, usize, usize),
        load: impl Fn(usize, usize, &mut [L]),
        mut emit: impl FnMut(usize, &[L]),
    ) {
        const BAND: usize = 32;
        const CACHE_LINE: usize = 64;
        const FIRST_LEVEL_CACHE: usize = 20_000;
        let level = Level::current();
        let radius = self.radius() as usize;
        let lanes = width * channels;
        let margin = radius * channels;
        // Going down in narrow tiles keeps the rows under the kernel in the first-level cache.
        let tile_lanes =
            (FIRST_LEVEL_CACHE / size_of::<L>() / (2 * radius + 1)).min(lanes).next_multiple_of(BLOCK);
        let stride = lanes.next_multiple_of(BLOCK) + 2 * margin;
        let band_rows = BAND.min(rows);
        let mut tile = vec![L::default(); tile_lanes * (band_rows + 2 * radius) + BLOCK];
        // A vector that straddles two cache lines takes twice as long to load.
        let aligned = tile.as_ptr().align_offset(CACHE_LINE).min(BLOCK);
        let tile = &mut tile[aligned..];
        let mut band = vec![L::default(); stride * band_rows];
        let mut line = vec![L::default(); lanes.next_multiple_of(BLOCK)];
        for top in (0..rows).step_by(BAND) {
            let height = BAND.min(rows - top);
            for start in (0..lanes).step_by(tile_lanes) {
                let count = tile_lanes.min(lanes - start);
                for (y, row) in tile.chunks_exact_mut(tile_lanes).take(height + 2 * radius).enumerate() {
                    load(top + y, start / channels, &mut row[..count]);
                }
                for (y, row) in band.chunks_exact_mut(stride).take(height).enumerate() {
                    let target = &mut row[margin + start..][..count.next_multiple_of(BLOCK)];
                    self.convolve(level, &tile[y * tile_lanes..], tile_lanes, target);
                }
            }
            for (y, row) in band.chunks_exact_mut(stride).take(height).enumerate() {
                repeat_edges(row, margin..margin + lanes, channels);
                self.convolve(level, row, channels, &mut line);
                emit(top + y, &line[..lanes]);
            }
        }
    }

    /// One direction: taps lie `step` lanes apart, and the first result is centred one radius in.
    fn convolve(&self, level: Level, lanes: &[L], step: usize, target: &mut [L]) {
        // Most loads of a wider vector would straddle two cache lines, which makes it the slower. Nor would
        // whole groups of them fit a row that is padded to `BLOCK`.
        dispatch!(level.at_most_256_bits(), simd => self.convolve_vector(simd, lanes, step, target))
            .unwrap_or_else(|| self.convolve_scalar(lanes, step, target));
    }

    fn convolve_scalar(&self, lanes: &[L], step: usize, target: &mut [L]) {
        let centre = self.radius() as usize * step;
        target.fill(L::start(self.weights.len()));
        for (k, &weight) in self.weights.iter().enumerate() {
            for ((sum, &before), &after) in
                target.iter_mut().zip(&lanes[centre - k * step..]).zip(&lanes[centre + k * step..])
            {
                *sum = sum.add_pair(before, after, weight);
            }
        }
    }

    #[inline(always)]
    fn convolve_vector<S: Vectors>(&self, simd: S, lanes: &[L], step: usize, target: &mut [L]) {
        const GROUP: usize = 6;
        let lanes: &[u8] = bytemuck::cast_slice(lanes);
        let step = step * size_of::<L>();
        let length = GROUP * simd.bytes();
        let reach = self.radius() as usize * step;
        let start = simd.load(bytemuck::cast_slice(&[L::start(self.weights.len()); BLOCK]));
        for (index, group) in bytemuck::cast_slice_mut::<L, u8>(target).chunks_exact_mut(length).enumerate() {
            let under = &lanes[index * length..][..2 * reach + length];
            let mut sums = [start; GROUP];
            for (k, &weight) in self.weights.iter().enumerate() {
                // The casts let the compiler drop the check that adding `length` overflows.
                let (before, after) =
                    ((reach - k * step) as u32 as usize, (reach + k * step) as u32 as usize);
                let (before, after) = (&under[before..before + length], &under[after..after + length]);
                for (vector, sum) in sums.iter_mut().enumerate() {
                    let at = vector * simd.bytes();
                    *sum =
                        L::add_pairs(simd, *sum, simd.load(&before[at..]), simd.load(&after[at..]), weight);
                }
            }
            for (vector, sum) in sums.iter().enumerate() {
                sum.store_slice(&mut group[vector * simd.bytes()..][..simd.bytes()]);
            }
        }
    }
}

/// Repeats the first and last pixel of the lanes `inside` for as many lanes on each side as lie before them.
#[inline(always)]
fn repeat_edges<L: Lane>(row: &mut [L], inside: Range<usize>, channels: usize) {
    for k in 0..inside.start {
        row[k] = row[inside.start + k % channels];
        row[inside.end + k] = row[inside.end - channels + k % channels];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<L: Lane + PartialEq + std::fmt::Debug>(lane: impl FnMut() -> L) {
        let (kernel, lanes): (_, Vec<L>) =
            (Kernel::new(2.5), std::iter::repeat_with(lane).take(400).collect());
        let convolved = |level| {
            let mut target = [L::default(); 2 * BLOCK];
            kernel.convolve(level, &lanes, 3, &mut target);
            target
        };
        for level in Level::supported() {
            assert_eq!(convolved(level), convolved(Level::Scalar), "{level:?}");
        }
    }

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        let mut random = fastrand::Rng::with_seed(4);
        agree(|| random.u16(..=255 << 7));
        agree(|| random.f32());
    }
}
