//! From a quad of coefficients to samples, at full size or smaller, and the detail that shrinking puts at risk.

use fearless_simd::prelude::*;

use super::small::Reducer;
use crate::codecs::jpeg::dct::{self, Square};
use crate::codecs::jpeg::quad::{LANES, Quad};
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::simd::{Level, Vectors, dispatch};

/// What shrinking may get wrong in some blocks, as sums of squares. A damaged block's share may wrap around.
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
    /// None for a side of 8.
    reducer: Option<Reducer>,
}

impl Painter {
    pub fn new(steps: &Steps, weights: Option<Square>, side: usize) -> Self {
        let reducer = (side < 8).then(|| Reducer::new(steps, side));
        Self { steps: bytemuck::cast(*steps), weights, side, reducer }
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
        if let Some(weighted) = self.weights.map(times) {
            // As in the vector kernel, each two columns have a sum of 32 bits.
            for pair in 0..4 {
                let values = weighted.iter().flat_map(|row| row.as_chunks::<2>().0[pair]);
                let squares = values.map(|value| u32::from(value.unsigned_abs()).pow(2));
                risk.detail += u64::from(squares.fold(0, u32::wrapping_add));
            }
        }
        if let Some(reducer) = &self.reducer {
            risk.clipped += reducer.paint_scalar(&block, band, stride);
            return;
        }
        for (y, row) in dct::inverse(&times(self.steps)).into_iter().enumerate() {
            band[y * stride..][..8].copy_from_slice(&row.map(|level| (level + 128).clamp(0, 255) as u8));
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
            let band = &mut band[lane * self.side..];
            match &self.reducer {
                Some(reducer) => risk.clipped += reducer.paint_vector(simd, rows, band, stride),
                None => store(simd, dct::inverse_vector(simd, times(simd, rows, &self.steps)), band, stride),
            }
        }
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
    simd.wide_sum(sums.cast_unsigned())
}

#[inline(always)]
fn store<S: Vectors>(simd: S, rows: [S::i16s; 8], band: &mut [u8], stride: usize) {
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
                (band, risk)
            };
            for level in Level::supported() {
                assert_eq!(painted(level), painted(Level::Scalar), "{level:?}, {side}, {range}");
            }
        }
    }
}
