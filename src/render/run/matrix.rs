//! An affine colour map on 8-bit pixels in fixed point: the whole of a typical colour edit.

#![allow(unsafe_code, reason = "vector instructions")]

use crate::ops::Affine;

/// The map that does `first` and then `second`.
pub fn product(second: &Affine, first: &Affine) -> Affine {
    second.map(|row| {
        std::array::from_fn(|column| {
            let mixed: f64 = (0..3).map(|k| f64::from(row[k]) * f64::from(first[k][column])).sum();
            (mixed + if column == 3 { row[3].into() } else { 0.0 }) as f32
        })
    })
}

pub struct Matrix {
    weights: [[i16; 3]; 3],
    /// These include the half that makes the shift round.
    offsets: [i32; 3],
    shift: i32,
}

impl Matrix {
    /// None if a weight is so large that fixed point would be more than a tenth of a level off.
    pub fn new(map: &Affine) -> Option<Self> {
        let fits = |shift: &i32| {
            map.iter().all(|row| {
                row[3].abs() < 100.0
                    && row[..3].iter().all(|weight| weight.abs() * (1 << shift) as f32 <= 32_760.0)
            })
        };
        let shift = (12..=14).rev().find(fits)?;
        let fixed = |value: f32| (value * (1 << shift) as f32).round() as i32;
        let weights = map.map(|[red, green, blue, _]| {
            // Green takes up the rounding, so that every row with the same sum leaves grey grey.
            [fixed(red), fixed(red + green + blue) - fixed(red) - fixed(blue), fixed(blue)]
                .map(|weight| weight as i16)
        });
        Some(Self { weights, offsets: map.map(|row| fixed(row[3] * 255.0 + 0.5)), shift })
    }

    pub fn apply<const N: usize>(&self, pixels: &mut [[u8; N]]) {
        #[cfg(target_arch = "x86_64")]
        if crate::pixels::simd::has_avx2() {
            // SAFETY: AVX2 was detected just above.
            return unsafe { self.apply_avx2(pixels) };
        }
        self.apply_scalar(pixels);
    }

    fn apply_scalar<const N: usize>(&self, pixels: &mut [[u8; N]]) {
        for pixel in pixels {
            let input = *pixel;
            for (channel, weights) in self.weights.iter().enumerate() {
                let sum: i32 = (0..3).map(|k| i32::from(weights[k]) * i32::from(input[k])).sum();
                pixel[channel] = ((sum + self.offsets[channel]) >> self.shift).clamp(0, 255) as u8;
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn apply_avx2<const N: usize>(&self, pixels: &mut [[u8; N]]) {
        use std::arch::x86_64::*;

        use crate::pixels::simd::avx2::{load_pixels, spread, store_pixels};

        let red_green = spread::<N>([0, -1, 1, -1]);
        let blue = spread::<N>([2, -1, -1, -1]);
        let alpha = spread::<N>([3, -1, -1, -1]);
        let pair = |low: i16, high: i16| _mm256_set1_epi32(i32::from(high) << 16 | i32::from(low as u16));
        let weights = self.weights.map(|[red, green, blue]| (pair(red, green), pair(blue, 0)));
        let offsets = self.offsets.map(|offset| _mm256_set1_epi32(offset));
        let shift = _mm256_set1_epi32(self.shift);
        // Packing leaves each half as four reds, four greens, four blues and four alphas.
        let interleave: __m256i = bytemuck::cast::<[u8; 32], _>(std::array::from_fn(|byte| {
            (byte % 16 % N * 4 + byte % 16 / N) as u8
        }));
        // Each load reads a little past its eight pixels, so the last few go to the scalar kernel.
        let body = pixels.len().saturating_sub(2) / 8 * 8;
        let bytes = pixels.as_flattened_mut();
        for at in (0..body * N).step_by(8 * N) {
            let eight = load_pixels::<N>(&bytes[at..]);
            let pairs = _mm256_shuffle_epi8(eight, red_green);
            let blues = _mm256_shuffle_epi8(eight, blue);
            let channel = |c: usize| {
                let sum = _mm256_add_epi32(
                    _mm256_madd_epi16(pairs, weights[c].0),
                    _mm256_madd_epi16(blues, weights[c].1),
                );
                _mm256_srav_epi32(_mm256_add_epi32(sum, offsets[c]), shift)
            };
            let alphas = if N == 4 { _mm256_shuffle_epi8(eight, alpha) } else { blues };
            let packed = _mm256_packus_epi16(
                _mm256_packs_epi32(channel(0), channel(1)),
                _mm256_packs_epi32(channel(2), alphas),
            );
            store_pixels::<N>(_mm256_shuffle_epi8(packed, interleave), &mut bytes[at..]);
        }
        self.apply_scalar(&mut pixels[body..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<const N: usize>(random: &mut fastrand::Rng) {
        let map: Affine = std::array::from_fn(|_| std::array::from_fn(|_| random.f32() * 4.0 - 2.0));
        let pixels: Vec<[u8; N]> =
            (0..random.usize(..100)).map(|_| std::array::from_fn(|_| random.u8(..))).collect();
        let matrix = Matrix::new(&map).unwrap();
        let mut vector = pixels.clone();
        let mut scalar = pixels;
        matrix.apply(&mut vector);
        matrix.apply_scalar(&mut scalar);
        assert_eq!(vector, scalar);
    }

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..50 {
            agree::<3>(&mut random);
            agree::<4>(&mut random);
        }
    }
}
