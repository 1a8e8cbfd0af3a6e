//! From a quad of coefficients to samples, at full size or smaller, and the detail that shrinking puts at risk.

use fearless_simd::prelude::*;

use crate::codecs::jpeg::dct::{self, COSINES, FIRST_SHIFT, INVERSE_SHIFT, Square};
use crate::codecs::jpeg::quad::{LANES, Quad};
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::simd::{BLOCK, Level, Vectors, dispatch};

/// What shrinking may get wrong in some blocks, as sums of squares. Only a damaged file overflows them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Risk {
    /// Of the coefficients, each times its weight.
    pub detail: u64,
    /// Of how far smaller blocks' samples were out of range.
    pub clipped: u64,
}

pub struct Painter {
    steps: Square,
    /// What each coefficient counts for as detail at risk. None at full size.
    weights: Option<Square>,
    /// Samples along a block's side: 8, 4, 2 or 1.
    side: usize,
    /// For a smaller block, each frequency at each sample; zero beyond the side. Transforming the lowest
    /// frequencies alone, unlike averaging pixels, does not soften the detail that it keeps.
    cosines: [[i16; 4]; 4],
}

impl Painter {
    pub fn new(steps: &Steps, weights: Option<Square>, side: usize) -> Self {
        let cosine = |frequency: usize, x: usize| {
            if frequency.max(x) < side { COSINES[frequency * 8 / side][x] } else { 0 }
        };
        let cosines = std::array::from_fn(|frequency| std::array::from_fn(|x| cosine(frequency, x)));
        Self { steps: bytemuck::cast(*steps), weights, side, cosines }
    }

    /// Writes the samples of `quad` at the start of `band`, whose rows are `stride` apart.
    pub fn paint(&self, level: Level, quad: &Quad, band: &mut [u8], stride: usize, risk: &mut Risk) {
        dispatch!(level, simd => self.paint_vector(simd, quad, band, stride, risk)).unwrap_or_else(|| {
            (0..LANES).for_each(|lane| {
                self.paint_scalar(quad.block(lane), &mut band[lane * self.side..], stride, risk)
            });
        });
    }

    fn paint_scalar(&self, block: Square, band: &mut [u8], stride: usize, risk: &mut Risk) {
        let times = |factors: Square| -> Square {
            std::array::from_fn(|y| std::array::from_fn(|x| block[y][x].wrapping_mul(factors[y][x])))
        };
        let squares =
            |values: &[i16]| values.iter().map(|&value| u64::from(value.unsigned_abs()).pow(2)).sum::<u64>();
        risk.detail += self.weights.map_or(0, |weights| squares(times(weights).as_flattened()));
        let samples = if self.side == 8 {
            dct::inverse(&times(self.steps))
        } else {
            let cosine = |frequency: usize, x: usize| {
                if frequency.max(x) < 4 { self.cosines[frequency][x] } else { 0 }
            };
            let samples =
                dct::pass(&dct::pass(&times(self.steps), FIRST_SHIFT, cosine), INVERSE_SHIFT, cosine);
            risk.clipped +=
                squares(samples.map(|row| row.map(|level| level - level.clamp(-128, 127))).as_flattened());
            samples
        };
        for (y, row) in samples.iter().enumerate().take(self.side) {
            for (sample, level) in band[y * stride..][..self.side].iter_mut().zip(row) {
                *sample = (level + 128).clamp(0, 255) as u8;
            }
        }
    }

    #[inline(always)]
    fn paint_vector<S: Vectors>(
        &self,
        simd: S,
        quad: &Quad,
        band: &mut [u8],
        stride: usize,
        risk: &mut Risk,
    ) {
        for lane in (0..LANES).step_by(S::BLOCKS) {
            let rows = quad.load(simd, lane);
            if let Some(weights) = &self.weights {
                risk.detail += squares(simd, &times(simd, rows, weights));
            }
            let coefficients = times(simd, rows, &self.steps);
            let band = &mut band[lane * self.side..];
            if self.side == 8 {
                store_full(simd, dct::inverse_vector(simd, coefficients), band, stride);
                continue;
            }
            let [left, right] = self.reduced(simd, coefficients);
            let beyond = [left - left.max(-128).min(127), right - right.max(-128).min(127)];
            risk.clipped += squares(simd, &beyond);
            let samples = simd.pack_u8(left + 128, right + 128);
            match self.side {
                4 => store_small::<S, 4>(simd, samples, band, stride),
                2 => store_small::<S, 2>(simd, samples, band, stride),
                _ => store_small::<S, 1>(simd, samples, band, stride),
            }
        }
    }

    /// Four columns of four samples for each block, two columns to a vector.
    #[inline(always)]
    fn reduced<S: Vectors>(&self, simd: S, rows: [S::i16s; 8]) -> [S::i16s; 2] {
        let low = simd.zip_words(rows[0].to_bytes(), rows[1].to_bytes()).0;
        let high = simd.zip_words(rows[2].to_bytes(), rows[3].to_bytes()).0;
        let [upper, lower] = self.reduced_pass(simd, low, high, FIRST_SHIFT);
        // From two pairs of frequencies for each row, to the rows of each pair.
        let (even, odd) = simd.zip_lanes(upper.to_bytes(), lower.to_bytes());
        let (low, high) = simd.zip_lanes(even, odd);
        self.reduced_pass(simd, low, high, INVERSE_SHIFT)
    }

    /// From four pairs of the two lowest frequencies, and of the next two, to four values at each of four samples.
    #[inline(always)]
    fn reduced_pass<S: Vectors>(&self, simd: S, low: S::u8s, high: S::u8s, shift: u32) -> [S::i16s; 2] {
        let [a, b, c, d] = self.cosines;
        let mut sums = [S::i32s::splat(simd, 1 << (shift - 1)); 4];
        for (x, sum) in sums.iter_mut().enumerate() {
            *sum = (*sum + simd.dot_pairs(low, [a[x], b[x]]) + simd.dot_pairs(high, [c[x], d[x]])) >> shift;
        }
        [simd.pack_i16(sums[0], sums[1]), simd.pack_i16(sums[2], sums[3])]
    }
}

#[inline(always)]
fn times<S: Vectors>(simd: S, mut rows: [S::i16s; 8], factors: &Square) -> [S::i16s; 8] {
    for (row, &factors) in rows.iter_mut().zip(factors) {
        *row *= S::i16s::from_bytes(simd.repeat(factors));
    }
    rows
}

#[inline(always)]
fn squares<S: Vectors>(simd: S, rows: &[S::i16s]) -> u64 {
    let mut sums = S::i32s::splat(simd, 0);
    for &row in rows {
        sums += row.pairwise_dot_product(row);
    }
    let pairs: S::u64s = sums.bitcast();
    ((pairs >> 32) + (pairs & u64::from(u32::MAX))).reduce_sum()
}

#[inline(always)]
fn store_full<S: Vectors>(simd: S, rows: [S::i16s; 8], band: &mut [u8], stride: usize) {
    let length = 8 * S::BLOCKS;
    for top in [0, 4] {
        let upper: S::u64s = simd.pack_u8(rows[top] + 128, rows[top + 1] + 128).bitcast();
        let lower: S::u64s = simd.pack_u8(rows[top + 2] + 128, rows[top + 3] + 128).bitcast();
        let (even, odd) = upper.deinterleave(lower);
        for (y, two_rows) in [(top, even.to_bytes()), (top + 1, odd.to_bytes())] {
            band[y * stride..][..length].copy_from_slice(&two_rows.as_slice()[..length]);
            band[(y + 2) * stride..][..length].copy_from_slice(&two_rows.as_slice()[length..]);
        }
    }
}

/// Each block of `columns` holds four columns of four samples.
#[inline(always)]
fn store_small<S: Vectors, const SIDE: usize>(simd: S, columns: S::u8s, band: &mut [u8], stride: usize) {
    let rows = simd.shuffle(columns, [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);
    for y in 0..SIDE {
        let line = band[y * stride..][..SIDE * S::BLOCKS].as_chunks_mut::<SIDE>().0;
        for (block, samples) in line.iter_mut().enumerate() {
            samples.copy_from_slice(&rows.as_slice()[block * BLOCK + 4 * y..][..SIDE]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_kernels_match_the_scalar_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for (side, range) in
            [1, 2, 4, 8].into_iter().flat_map(|side| [3, 40, i16::MAX].map(|range| (side, range)))
        {
            let weights = std::array::from_fn(|_| std::array::from_fn(|_| random.i16(0..20)));
            let painter = Painter::new(&std::array::from_fn(|_| random.u16(1..20)), Some(weights), side);
            let quad = Quad(std::array::from_fn(|_| std::array::from_fn(|_| random.i16(-range..=range))));
            let painted = |level| {
                let (mut band, mut risk) = ([0; 8 * 40], Risk::default());
                painter.paint(level, &quad, &mut band, 40, &mut risk);
                (band, (range < i16::MAX).then_some(risk))
            };
            for level in Level::supported() {
                assert_eq!(painted(level), painted(Level::Scalar), "{level:?}, {side}, {range}");
            }
        }
    }
}
