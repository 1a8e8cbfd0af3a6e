//! The kernels of reduced-size decoding: a block as at most 4 by 4 samples, and the detail at risk.

#![allow(unsafe_code, reason = "vector instructions")]

use std::f32::consts::PI;

use crate::codecs::jpeg::header::Block;
use crate::codecs::jpeg::quality::Steps;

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
        #[cfg(target_arch = "x86_64")]
        if crate::pixels::simd::has_avx2() {
            // SAFETY: AVX2 was detected just above.
            return unsafe { avx2::reduce(self, block, clipped) };
        }
        self.reduce_scalar(block, clipped)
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
    #[cfg(target_arch = "x86_64")]
    if crate::pixels::simd::has_avx2() {
        // SAFETY: AVX2 was detected just above.
        return unsafe { avx2::add_energy(block, weights, energy) };
    }
    add_energy_scalar(block, weights, energy);
}

fn add_energy_scalar(block: &Block, weights: &Block, energy: &mut Energy) {
    let mut sums = [0_i32; 8];
    for (at, (value, &weight)) in block.iter().zip(weights).enumerate() {
        sums[at / 2 % 8] = sums[at / 2 % 8].wrapping_add(i32::from(value.wrapping_mul(weight)).pow(2));
    }
    energy.iter_mut().zip(sums).for_each(|(energy, sum)| *energy += sum as f32);
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Block, Energy, Reducer};

    /// Each vector holds two rows of the result.
    #[target_feature(enable = "avx2")]
    #[inline]
    pub fn reduce(reducer: &Reducer, block: &Block, clipped: &mut Energy) -> [u8; 16] {
        let twice = |row: [f32; 4]| cast::<_, __m256>([row, row]);
        let mut halves = [_mm256_setzero_ps(); 2];
        for (v, row) in block.as_chunks::<8>().0[..4].iter().enumerate() {
            let low = _mm256_cvtepi16_epi32(_mm_unpacklo_epi64(cast(*row), cast(*row)));
            let values = _mm256_mul_ps(_mm256_cvtepi32_ps(low), twice(reducer.steps[v]));
            let [first, second, third, fourth] = reducer.cosines[v];
            for (half, cosines) in
                halves.iter_mut().zip([[[first; 4], [second; 4]], [[third; 4], [fourth; 4]]])
            {
                *half = _mm256_add_ps(*half, _mm256_mul_ps(values, cast(cosines)));
            }
        }
        let mut samples = [_mm256_setzero_si256(); 2];
        for (samples, half) in samples.iter_mut().zip(halves) {
            let mut levels = _mm256_set1_ps(128.0);
            for (u, cosines) in (0..).zip(reducer.cosines) {
                let values = _mm256_permutevar_ps(half, _mm256_set1_epi32(u));
                levels = _mm256_add_ps(levels, _mm256_mul_ps(values, twice(cosines)));
            }
            let inside = _mm256_min_ps(_mm256_max_ps(levels, _mm256_setzero_ps()), _mm256_set1_ps(255.0));
            let beyond = _mm256_sub_ps(levels, inside);
            *clipped = cast(_mm256_add_ps(cast(*clipped), _mm256_mul_ps(beyond, beyond)));
            *samples = _mm256_cvtps_epi32(inside);
        }
        let words = _mm256_packs_epi32(samples[0], samples[1]);
        let [even, odd]: [__m128i; 2] = cast(_mm256_packus_epi16(words, words));
        cast(_mm_unpacklo_epi32(even, odd))
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    pub fn add_energy(block: &Block, weights: &Block, energy: &mut Energy) {
        let mut sums = _mm256_setzero_si256();
        for (values, weights) in block.as_chunks::<16>().0.iter().zip(weights.as_chunks::<16>().0) {
            let weighted = _mm256_mullo_epi16(cast(*values), cast(*weights));
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(weighted, weighted));
        }
        *energy = cast(_mm256_add_ps(cast(*energy), _mm256_cvtepi32_ps(sums)));
    }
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
            let mut vector = [0.0; 8];
            let mut scalar = [0.0; 8];
            assert_eq!(reducer.reduce(&block, &mut vector), reducer.reduce_scalar(&block, &mut scalar));
            add_energy(&block, &weights, &mut vector);
            add_energy_scalar(&block, &weights, &mut scalar);
            assert_eq!(vector, scalar);
        }
    }
}
