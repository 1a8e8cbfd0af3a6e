//! [`Sums::of`] for 8-bit pixels, eight at a time.

#![allow(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::*;
use std::iter::repeat;

use bytemuck::cast;

use super::sums::{HIGHLIGHT, SHADOW, Sums, WEIGHTS};
use crate::pixels::simd::avx2::{load_pixels, spread};

/// Few enough that the 32-bit sums cannot overflow and the float ones stay precise.
const BLOCK: usize = 4096;

#[target_feature(enable = "avx2")]
pub fn sum<const N: usize>(pixels: &[[u8; N]]) -> Sums {
    // Each load reads a little past its eight pixels, so the last few go to the scalar kernel.
    let body = pixels.len().saturating_sub(2) / 8 * 8;
    let mut sums = Sums::of(&pixels[body..], repeat(u8::MAX));
    for start in (0..body).step_by(BLOCK) {
        sums = sums + block::<N>(pixels[start..].as_flattened(), BLOCK.min(body - start));
    }
    sums
}

#[target_feature(enable = "avx2")]
fn block<const N: usize>(bytes: &[u8], count: usize) -> Sums {
    let red_green = spread::<N>([0, -1, 1, -1]);
    let blue = spread::<N>([2, -1, -1, -1]);
    let green = spread::<N>([1, -1, -1, -1]);
    let alpha = spread::<N>([3, -1, -1, -1]);
    let red_green_weights = _mm256_set1_epi32((WEIGHTS[1] << 16 | WEIGHTS[0]) as i32);
    let blue_weight = _mm256_set1_epi32(WEIGHTS[2] as i32);
    let full = _mm256_set1_epi32(255);
    let above_shadow = _mm256_set1_epi32(SHADOW as i32 + 1);
    let below_highlight = _mm256_set1_epi32(HIGHLIGHT as i32 - 1);
    let luma_of = |pairs, blues| {
        _mm256_add_epi32(_mm256_madd_epi16(pairs, red_green_weights), _mm256_madd_epi16(blues, blue_weight))
    };
    // Summing distances from the first pixel keeps a flat picture's spread exactly zero.
    let origin: u32 = (0..3).map(|channel| WEIGHTS[channel] * u32::from(bytes[channel])).sum();
    let origins = _mm256_set1_epi32(origin as i32);
    let [mut weight, mut chroma, mut shadows, mut highlights, mut channels] = [_mm256_setzero_si256(); 5];
    let [mut offsets, mut squares] = [_mm256_setzero_ps(); 2];
    for at in (0..count * N).step_by(8 * N) {
        let eight = load_pixels::<N>(&bytes[at..]);
        let pairs = _mm256_shuffle_epi8(eight, red_green);
        let blues = _mm256_shuffle_epi8(eight, blue);
        let reds = _mm256_and_si256(pairs, full);
        let greens = _mm256_shuffle_epi8(eight, green);
        let luma = luma_of(pairs, blues);
        let max = _mm256_max_epu8(_mm256_max_epu8(reds, greens), blues);
        let range = _mm256_sub_epi32(max, _mm256_min_epu8(_mm256_min_epu8(reds, greens), blues));
        let offset = _mm256_cvtepi32_ps(_mm256_sub_epi32(luma, origins));
        let alphas = _mm256_shuffle_epi8(eight, alpha);
        let count = |total, flags| {
            if N == 4 {
                _mm256_add_epi32(total, _mm256_and_si256(flags, alphas))
            } else {
                _mm256_sub_epi32(total, flags)
            }
        };
        shadows = count(shadows, _mm256_cmpgt_epi32(above_shadow, luma));
        highlights = count(highlights, _mm256_cmpgt_epi32(luma, below_highlight));
        channels = count(channels, _mm256_cmpeq_epi32(max, full));
        chroma = _mm256_add_epi32(chroma, if N == 4 { _mm256_madd_epi16(range, alphas) } else { range });
        weight = _mm256_add_epi32(weight, alphas);
        let weighted = if N == 4 { _mm256_mul_ps(offset, _mm256_cvtepi32_ps(alphas)) } else { offset };
        offsets = _mm256_add_ps(offsets, weighted);
        squares = _mm256_add_ps(squares, _mm256_mul_ps(weighted, offset));
    }
    let opaque = if N == 4 { 255.0 } else { 1.0 };
    let whole = |lanes: __m256i| cast::<_, [i32; 8]>(lanes).into_iter().map(f64::from).sum::<f64>() / opaque;
    let float = |lanes: __m256| cast::<_, [f32; 8]>(lanes).into_iter().map(f64::from).sum::<f64>() / opaque;
    let weight = if N == 4 { whole(weight) } else { count as f64 };
    let origin = f64::from(origin) / 1e4;
    let offsets = float(offsets) / 1e4;
    let squares = float(squares) / 1e8;
    Sums {
        selected: count as f64,
        weight,
        luma: offsets + origin * weight,
        squares: squares + 2.0 * origin * offsets + origin * origin * weight,
        chroma: whole(chroma),
        shadows: whole(shadows),
        highlights: whole(highlights),
        channels: whole(channels),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<const N: usize>() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 9, 10, 17, 9001] {
            let mut level = || [0, 2, 253, 255, random.u8(..)][random.usize(..5)];
            let pixels: Vec<[u8; N]> = (0..count).map(|_| std::array::from_fn(|_| level())).collect();
            // SAFETY: the caller detected AVX2.
            let vector = unsafe { sum(&pixels) };
            let scalar = Sums::of(&pixels, repeat(u8::MAX));
            let fields = |s: Sums| {
                [s.selected, s.weight, s.luma, s.squares, s.chroma, s.shadows, s.highlights, s.channels]
            };
            for (got, wanted) in fields(vector).into_iter().zip(fields(scalar)) {
                assert!((got - wanted).abs() <= wanted * 1e-5, "{vector:?} is not {scalar:?}");
            }
        }
    }

    #[test]
    fn matches_the_scalar_kernel() {
        if crate::pixels::simd::has_avx2() {
            agree::<3>();
            agree::<4>();
        }
    }
}
