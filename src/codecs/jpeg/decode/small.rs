//! The kernels of reduced-size decoding: a block as at most 4 by 4 samples, and the detail at risk.

use std::f32::consts::PI;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i16x8, i16x16, i32x4, i32x8, u8x16, u8x32};

use crate::codecs::jpeg::header::Block;
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::simd::{Level, dispatch};

/// Squares summed lane by lane, so that no block waits for a sum across a vector.
pub type Energy = [f32; 8];

/// The inverse transform of a block's lowest frequencies alone. Unlike averaging pixels, this does
/// not soften the detail that it keeps.
pub struct Reducer {
    steps: [[f32; 4]; 4],
    /// The cosine of each frequency at each sample; zero beyond the side.
    cosines: [[f32; 4]; 4],
}

impl Reducer {
    /// To `side` samples a side: 1, 2 or 4.
    pub fn new(steps: &Steps, side: usize) -> Self {
        let cosine = |frequency: usize, x: usize| match frequency {
            _ if frequency.max(x) >= side => 0.0,
            0 => 0.125_f32.sqrt(),
            _ => 0.5 * (((2 * x + 1) * frequency) as f32 * PI / (2 * side) as f32).cos(),
        };
        Self {
            steps: std::array::from_fn(|v| std::array::from_fn(|u| steps[8 * v + u].into())),
            cosines: std::array::from_fn(|frequency| std::array::from_fn(|x| cosine(frequency, x))),
        }
    }

    /// Four rows of four samples, of which the top left ones count. Adds what was out of range to `clipped`.
    #[inline(always)]
    pub fn reduce(&self, block: &Block, clipped: &mut Energy) -> [u8; 16] {
        dispatch!(Level::current(), simd => self.reduce_vector(simd, block, clipped))
            .unwrap_or_else(|| self.reduce_scalar(block, clipped))
    }

    /// Each vector holds two rows of the result.
    #[inline(always)]
    fn reduce_vector<S: Simd>(&self, simd: S, block: &Block, clipped: &mut Energy) -> [u8; 16] {
        let mut halves = [f32x8::splat(simd, 0.0); 2];
        for (v, row) in block.as_chunks::<8>().0[..4].iter().enumerate() {
            let values: f32x4<S> = i16x8::load_array(simd, *row).widen().0.to_float();
            let values = f32x8::block_splat(values * f32x4::load_array(simd, self.steps[v]));
            for (half, &[upper, lower]) in halves.iter_mut().zip(self.cosines[v].as_chunks().0) {
                *half += values * f32x4::splat(simd, upper).combine(lower);
            }
        }
        let mut words = [i16x8::splat(simd, 0); 2];
        for (words, half) in words.iter_mut().zip(halves) {
            let mut levels = f32x8::splat(simd, 128.0);
            for (u, cosines) in (0..).zip(self.cosines) {
                let lane: u8x32<S> = i32x8::splat(simd, 0x0302_0100 + u * 0x0404_0404).bitcast();
                levels += half.swizzle_dyn_within_blocks(lane)
                    * f32x8::block_splat(f32x4::load_array(simd, cosines));
            }
            let inside = levels.max(0.0).min(255.0);
            *clipped = (f32x8::load_array(simd, *clipped) + (levels - inside) * (levels - inside)).to_array();
            let (upper, lower): (i32x4<S>, _) = inside.round_ties_even().to_int::<i32x8<S>>().split();
            *words = upper.saturating_narrow(lower);
        }
        let samples: u8x16<S> = words[0].cast_unsigned().relaxed_narrow(words[1].cast_unsigned());
        samples.to_array()
    }

    fn reduce_scalar(&self, block: &Block, clipped: &mut Energy) -> [u8; 16] {
        let value = |v: usize, u: usize| f32::from(block[8 * v + u]) * self.steps[v][u];
        let rows: [[f32; 4]; 4] = std::array::from_fn(|y| {
            std::array::from_fn(|u| (0..4).fold(0.0, |sum, v| sum + value(v, u) * self.cosines[v][y]))
        });
        std::array::from_fn(|at| {
            let level = (0..4).fold(128.0, |sum, u| sum + rows[at / 4][u] * self.cosines[u][at % 4]);
            let sample = level.clamp(0.0, 255.0);
            clipped[at % 8] += (level - sample) * (level - sample);
            sample.round_ties_even() as u8
        })
    }
}

/// Adds the squares of the coefficients, each times its weight. Only a damaged file overflows.
#[inline(always)]
pub fn add_energy(block: &Block, weights: &Block, energy: &mut Energy) {
    dispatch!(Level::current(), simd => add_energy_vector(simd, block, weights, energy))
        .unwrap_or_else(|| add_energy_scalar(block, weights, energy));
}

fn add_energy_scalar(block: &Block, weights: &Block, energy: &mut Energy) {
    let mut sums = [0_i32; 8];
    for (at, (value, &weight)) in block.iter().zip(weights).enumerate() {
        sums[at / 2 % 8] = sums[at / 2 % 8].wrapping_add(i32::from(value.wrapping_mul(weight)).pow(2));
    }
    energy.iter_mut().zip(sums).for_each(|(energy, sum)| *energy += sum as f32);
}

#[inline(always)]
fn add_energy_vector<S: Simd>(simd: S, block: &Block, weights: &Block, energy: &mut Energy) {
    let mut sums = i32x8::splat(simd, 0);
    for (&values, &weights) in block.as_chunks().0.iter().zip(weights.as_chunks().0) {
        let weighted = i16x16::load_array(simd, values) * i16x16::load_array(simd, weights);
        sums += weighted.pairwise_dot_product(weighted);
    }
    *energy = (f32x8::load_array(simd, *energy) + sums.to_float::<f32x8<S>>()).to_array();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_kernels_equal_their_scalar_twins() {
        let mut random = fastrand::Rng::with_seed(1);
        for (side, range) in
            [1, 2, 4].into_iter().flat_map(|side| [3, 40, i16::MAX].map(|range| (side, range)))
        {
            let reducer = Reducer::new(&std::array::from_fn(|_| random.u16(1..20)), side);
            let [block, weights] = [(); 2].map(|()| std::array::from_fn(|_| random.i16(-range..=range)));
            let mut scalar = [0.0; 8];
            let samples = reducer.reduce_scalar(&block, &mut scalar);
            add_energy_scalar(&block, &weights, &mut scalar);
            for level in Level::supported() {
                let mut vector = [0.0; 8];
                assert_eq!(
                    dispatch!(level, simd => reducer.reduce_vector(simd, &block, &mut vector)),
                    Some(samples)
                );
                dispatch!(level, simd => add_energy_vector(simd, &block, &weights, &mut vector));
                assert_eq!(vector, scalar, "{level:?}");
            }
        }
    }
}
