//! The warp's inner loop for 8-bit pictures, two pixels at a time. It does the scalar sampler's arithmetic in
//! the same order, so both give the same pixels.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

use super::{CATMULL_ROM, TILE, Warp};
use crate::pixels::Picture;

/// For each pixel of one row of a tile, along one axis of the source: its first tap, and how far it lies past the second.
struct Taps {
    first: [i32; TILE],
    fraction: [f32; TILE],
}

impl Taps {
    #[inline(always)]
    fn set(&mut self, index: usize, at: f64) {
        /// Adding this leaves a whole number in the low bits, which unlike a cast is vectorised.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        let floor = (at - 0.5).floor();
        let low = if floor > -8.0 { floor } else { -8.0 };
        self.first[index] = (if low < 1e9 { low } else { 1e9 } + SHIFT).to_bits() as i32 - 1;
        self.fraction[index] = (at - 0.5 - floor) as f32;
    }
}

/// Sets `target`, at most a tile wide, to the pixels from `left`, `y`. `at_edge` gives those whose taps leave the
/// picture, and `outside`, if there is one, those that miss it.
#[target_feature(enable = "avx2")]
pub fn fill_row<const N: usize>(
    warp: &Warp,
    whole: &Picture,
    (left, y): (u32, u32),
    target: &mut [u8],
    outside: Option<[u8; 4]>,
    at_edge: &dyn Fn(u32) -> [u8; 4],
    channels: usize,
) {
    let mut across = Taps { first: [0; TILE], fraction: [0.0; TILE] };
    let mut down = Taps { first: [0; TILE], fraction: [0.0; TILE] };
    for index in 0..TILE {
        let place = warp.place(left + index as u32, y);
        across.set(index, place.0);
        down.set(index, place.1);
    }
    let width = whole.width() as i32;
    let height = whole.height() as i32;
    let stride = whole.shape().row_bytes();
    let bytes = whole.bytes();
    // A load reads past its four pixels, so the last row is left to the scalar sampler.
    let is_interior = |index: usize| {
        (0..width - 3).contains(&across.first[index]) && (0..height - 4).contains(&down.first[index])
    };
    let misses = |index: usize| {
        !(-3..width).contains(&across.first[index]) || !(-3..height).contains(&down.first[index])
    };
    let start = |index: usize| down.first[index] as usize * stride + across.first[index] as usize * N;

    let mut pixels = [[0; 4]; TILE];
    let count = target.len() / channels;
    for (pair, own) in pixels.as_chunks_mut::<2>().0.iter_mut().zip((0..count).step_by(2)) {
        if is_interior(own) && is_interior(own + 1) {
            let blocks = [own, own + 1].map(|index| &bytes[start(index)..][..3 * stride + 16]);
            *pair = sample::<N>(blocks, stride, weights(&across, own), weights(&down, own));
        } else {
            *pair = [own, own + 1].map(|index| {
                outside.filter(|_| misses(index)).unwrap_or_else(|| at_edge(left + index as u32))
            });
        }
    }
    if channels == 4 {
        target.copy_from_slice(&pixels.as_flattened()[..target.len()]);
    } else {
        for (target, &[red, green, blue, _]) in target.as_chunks_mut::<3>().0.iter_mut().zip(&pixels) {
            *target = [red, green, blue];
        }
    }
}

/// The weight of each tap, for one pixel in each half.
#[inline]
#[target_feature(enable = "avx2")]
fn weights(taps: &Taps, index: usize) -> [__m256; 4] {
    let fraction = _mm256_set_m128(_mm_set1_ps(taps.fraction[index + 1]), _mm_set1_ps(taps.fraction[index]));
    let mut all: __m256 = cast([CATMULL_ROM[0]; 2]);
    for coefficients in &CATMULL_ROM[1..] {
        all = _mm256_add_ps(_mm256_mul_ps(all, fraction), cast([*coefficients; 2]));
    }
    [
        _mm256_permute_ps::<0x00>(all),
        _mm256_permute_ps::<0x55>(all),
        _mm256_permute_ps::<0xaa>(all),
        _mm256_permute_ps::<0xff>(all),
    ]
}

/// Filters two blocks of 4x4 pixels.
#[inline]
#[target_feature(enable = "avx2")]
fn sample<const N: usize>(
    blocks: [&[u8]; 2],
    stride: usize,
    across: [__m256; 4],
    down: [__m256; 4],
) -> [[u8; 4]; 2] {
    let one = _mm256_set1_ps(1.0);
    let mut sum = _mm256_setzero_ps();
    for (row, down) in down.into_iter().enumerate() {
        let low: __m128i = pod_read_unaligned(&blocks[0][row * stride..][..16]);
        let high: __m128i = pod_read_unaligned(&blocks[1][row * stride..][..16]);
        let samples = _mm256_set_m128i(high, low);
        let mut line = _mm256_setzero_ps();
        for (column, across) in across.into_iter().enumerate() {
            // Each lane takes one byte, and the set top bits of the others give zeros.
            let first = (column * N) as i32 - 256;
            let lanes = [first, first + 1, first + 2, first + 3];
            let mut levels = _mm256_cvtepi32_ps(_mm256_shuffle_epi8(samples, cast([lanes; 2])));
            if N == 4 {
                let alpha = _mm256_mul_ps(_mm256_permute_ps::<0xff>(levels), _mm256_set1_ps(1.0 / 255.0));
                levels = _mm256_mul_ps(levels, _mm256_blend_ps::<0x88>(alpha, one));
            }
            let weighted = _mm256_mul_ps(levels, across);
            line = if column == 0 { weighted } else { _mm256_add_ps(line, weighted) };
        }
        sum = _mm256_add_ps(sum, _mm256_mul_ps(line, down));
    }
    let full = _mm256_set1_ps(255.0);
    let straight = if N == 4 {
        let gain = _mm256_div_ps(full, _mm256_max_ps(_mm256_permute_ps::<0xff>(sum), _mm256_set1_ps(1e-6)));
        _mm256_min_ps(_mm256_mul_ps(sum, _mm256_blend_ps::<0x88>(gain, one)), full)
    } else {
        _mm256_blend_ps::<0x88>(sum, full)
    };
    let words = _mm256_packs_epi32(_mm256_cvtps_epi32(straight), _mm256_setzero_si256());
    let packed: [[u8; 4]; 8] = cast(_mm256_packus_epi16(words, words));
    [packed[0], packed[4]]
}
