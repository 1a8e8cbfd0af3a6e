//! From samples to quantised coefficients, a quad at a time.

use libjpeg_turbo_rs::common::quant_table::ZIGZAG_ORDER;
use libjpeg_turbo_rs::encode::pipeline::compute_reciprocal;

use super::tokens::nonzero;
use crate::codecs::jpeg::dct;
use crate::codecs::jpeg::quad::{LANES, Quad, WIDTH};
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::simd::{BLOCK, Bytes, Level, SimdBase, SimdInt, SimdMask, Vectors, ZERO, dispatch};

/// For each block of a quad, a bit for each position in zigzag order, set where the coefficient is not zero.
pub type Masks = [u64; LANES];

type Rows = [[u16; 8]; 8];

pub struct Quantiser {
    divisors: Rows,
    /// Adding the first of these and taking the upper half of the product with each of the others divides exactly.
    corrections: Rows,
    reciprocals: Rows,
    scales: Rows,
}

impl Quantiser {
    pub fn new(steps: &Steps) -> Self {
        let divisors = steps.map(|step| 8 * step);
        let parts = divisors.map(compute_reciprocal);
        Self {
            divisors: bytemuck::cast(divisors),
            reciprocals: bytemuck::cast(parts.map(|part| part.0)),
            corrections: bytemuck::cast(parts.map(|part| part.1)),
            scales: bytemuck::cast(parts.map(|part| part.2)),
        }
    }

    /// Sets `quad` from the start of `samples`, whose rows are `stride` apart.
    pub fn fill(&self, level: Level, samples: &[i16], stride: usize, quad: &mut Quad) -> Masks {
        dispatch!(level, simd => self.fill_vector(simd, samples, stride, quad))
            .unwrap_or_else(|| std::array::from_fn(|lane| self.fill_scalar(samples, stride, quad, lane)))
    }

    fn fill_scalar(&self, samples: &[i16], stride: usize, quad: &mut Quad, lane: usize) -> u64 {
        let square = std::array::from_fn(|y| samples[y * stride..].as_chunks().0[lane]);
        for ((row, values), divisors) in quad.0.iter_mut().zip(dct::forward(&square)).zip(self.divisors) {
            for ((result, value), divisor) in row[8 * lane..].iter_mut().zip(values).zip(divisors) {
                *result = ((value.unsigned_abs() + divisor / 2) / divisor) as i16 * value.signum();
            }
        }
        let block = quad.block(lane);
        nonzero(&ZIGZAG_ORDER.map(|place| block.as_flattened()[place]))
    }

    #[inline(always)]
    fn fill_vector<S: Vectors>(&self, simd: S, samples: &[i16], stride: usize, quad: &mut Quad) -> Masks {
        let mut masks = [0; LANES];
        for lane in (0..LANES).step_by(S::BLOCKS) {
            let columns = 8 * lane..8 * (lane + S::BLOCKS);
            let mut rows = [S::i16s::splat(simd, 0); 8];
            for (y, row) in rows.iter_mut().enumerate() {
                *row = S::i16s::from_slice(simd, &samples[y * stride..][..WIDTH][columns.clone()]);
            }
            let mut sizes = rows;
            for (y, &values) in dct::forward_vector(simd, rows).iter().enumerate() {
                let size = values.unsigned_abs() + S::u16s::from_bytes(simd.repeat(self.corrections[y]));
                let size = simd.mul_high_u16(size, simd.repeat(self.reciprocals[y]).bitcast());
                sizes[y] = simd.mul_high_u16(size, simd.repeat(self.scales[y]).bitcast()).cast_signed();
                let sign = values >> 15;
                ((sizes[y] ^ sign) - sign).store_slice(&mut quad.0[y][columns.clone()]);
            }
            masks[lane..][..S::BLOCKS].copy_from_slice(&zigzag_masks(simd, sizes)[..S::BLOCKS]);
        }
        masks
    }
}

/// The masks of the blocks in some vectors, which hold no negative value.
#[inline(always)]
fn zigzag_masks<S: Vectors>(simd: S, rows: [S::i16s; 8]) -> Masks {
    /// For each sixteen positions, the shuffle that takes those of them that lie in each pair of rows.
    const SHUFFLES: [[[u8; BLOCK]; 4]; 4] = {
        let mut shuffles = [[[ZERO; BLOCK]; 4]; 4];
        let mut position = 0;
        while position < 64 {
            let place = ZIGZAG_ORDER[position];
            shuffles[position / BLOCK][place / BLOCK][position % BLOCK] = (place % BLOCK) as u8;
            position += 1;
        }
        shuffles
    };
    let mut masks = [0; LANES];
    for (quarter, shuffles) in SHUFFLES.into_iter().enumerate() {
        let mut sizes = S::u8s::splat(simd, 0);
        for (pair, shuffle) in shuffles.into_iter().enumerate() {
            sizes |= simd.shuffle(simd.pack_u8(rows[2 * pair], rows[2 * pair + 1]), shuffle);
        }
        let bits = !sizes.simd_eq(0).to_bitmask();
        for (block, mask) in masks.iter_mut().enumerate() {
            *mask |= u64::from((bits >> (BLOCK * block)) as u16) << (BLOCK * quarter);
        }
    }
    masks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..300 {
            let quantiser = Quantiser::new(&std::array::from_fn(|_| random.u16(1..=1 + round % 255)));
            let mut sample = || match round % 4 {
                0 => [-128, 127][random.usize(..2)],
                1 => [-128, 127][usize::from(round) / 4 % 2],
                _ => random.i16(-128..128),
            };
            let samples: Vec<i16> = (0..8 * WIDTH).map(|_| sample()).collect();
            let filled = |level| {
                let mut quad = Quad::ZERO;
                (quantiser.fill(level, &samples, WIDTH, &mut quad), quad.0)
            };
            for level in Level::supported() {
                assert_eq!(filled(level), filled(Level::Scalar), "{level:?}");
            }
        }
    }
}
