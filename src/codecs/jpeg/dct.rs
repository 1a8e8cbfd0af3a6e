//! The cosine transform in libjpeg's accurate integer arithmetic, and so with its results for a sound file.
//!
//! libjpeg multiplies out a factored form, but rounds only at the end of each pass. So a pass equals a
//! product with [`COSINES`], which suits instructions that multiply and add pairs.

use crate::pixels::simd::{Bytes, SimdBase, Vectors};

/// Each frequency at the first four samples, times 2^13, and all but the first times √2. The other four mirror them,
/// negated at odd frequencies.
const COSINES: [[i16; 4]; 8] = [
    [8192, 8192, 8192, 8192],
    [11_363, 9633, 6437, 2260],
    [10_703, 4433, -4433, -10_703],
    [9633, -2259, -11_362, -6436],
    [8192, -8192, -8192, 8192],
    [6437, -11_362, 2261, 9633],
    [4433, -10_704, 10_704, -4433],
    [2260, -6436, 9633, -11_363],
];
/// The bits that each pass drops. The forward transform's results are eight times too large.
const FIRST_SHIFT: u32 = 11;
const FORWARD_SHIFT: u32 = 15;
const INVERSE_SHIFT: u32 = 18;

pub type Square = [[i16; 8]; 8];

fn cosine(frequency: usize, x: usize) -> i16 {
    let sign = if x >= 4 && frequency % 2 == 1 { -1 } else { 1 };
    sign * COSINES[frequency][x.min(7 - x)]
}

/// Multiplies each column by a matrix, and transposes the result.
fn pass(rows: &Square, shift: u32, weight: impl Fn(usize, usize) -> i16) -> Square {
    let result = |column: usize, to: usize| {
        let products = (0..8).map(|from| i32::from(rows[from][column]) * i32::from(weight(from, to)));
        let sum = products.fold(1 << (shift - 1), i32::wrapping_add);
        (sum >> shift).clamp(i16::MIN.into(), i16::MAX.into()) as i16
    };
    std::array::from_fn(|column| std::array::from_fn(|to| result(column, to)))
}

/// From samples that are centred on zero.
pub fn forward(samples: &Square) -> Square {
    let transposed = |rows: &Square| std::array::from_fn(|x| rows.map(|row| row[x]));
    let weight = |x, frequency| cosine(frequency, x);
    transposed(&pass(&pass(&transposed(samples), FIRST_SHIFT, weight), FORWARD_SHIFT, weight))
}

/// To samples that are centred on zero.
pub fn inverse(coefficients: &Square) -> Square {
    pass(&pass(coefficients, FIRST_SHIFT, cosine), INVERSE_SHIFT, cosine)
}

/// [`forward`] for as many squares as the vectors hold side by side.
#[inline(always)]
pub fn forward_vector<S: Vectors>(simd: S, samples: [S::i16s; 8]) -> [S::i16s; 8] {
    let across = forward_pass(simd, simd.transpose_words(samples), FIRST_SHIFT);
    forward_pass(simd, simd.transpose_words(across), FORWARD_SHIFT)
}

/// [`inverse`] for as many squares as the vectors hold side by side.
#[inline(always)]
pub fn inverse_vector<S: Vectors>(simd: S, coefficients: [S::i16s; 8]) -> [S::i16s; 8] {
    let down = inverse_pass(simd, coefficients, FIRST_SHIFT);
    simd.transpose_words(inverse_pass(simd, simd.transpose_words(down), INVERSE_SHIFT))
}

/// Two vectors as pairs of lanes: those of each square's left half, and those of its right.
#[inline(always)]
fn pairs<S: Vectors>(simd: S, a: S::i16s, b: S::i16s) -> [S::u8s; 2] {
    let (low, high) = simd.zip_words(a.to_bytes(), b.to_bytes());
    [low, high]
}

#[inline(always)]
fn forward_pass<S: Vectors>(simd: S, rows: [S::i16s; 8], shift: u32) -> [S::i16s; 8] {
    let sums = [rows[0] + rows[7], rows[1] + rows[6], rows[2] + rows[5], rows[3] + rows[4]];
    let even = [
        pairs(simd, sums[0] + sums[3], sums[1] + sums[2]),
        pairs(simd, sums[0] - sums[3], sums[1] - sums[2]),
    ];
    let odd = [
        pairs(simd, rows[0] - rows[7], rows[1] - rows[6]),
        pairs(simd, rows[2] - rows[5], rows[3] - rows[4]),
    ];
    let mut results = rows;
    for (frequency, [a, b, c, d]) in COSINES.into_iter().enumerate() {
        let mut halves = [S::i32s::splat(simd, 1 << (shift - 1)); 2];
        for (half, sum) in halves.iter_mut().enumerate() {
            if frequency % 2 == 0 {
                *sum += simd.dot_pairs(even[frequency / 2 % 2][half], [a, b]);
            } else {
                *sum = *sum + simd.dot_pairs(odd[0][half], [a, b]) + simd.dot_pairs(odd[1][half], [c, d]);
            }
        }
        results[frequency] = simd.pack_i16(halves[0] >> shift, halves[1] >> shift);
    }
    results
}

#[inline(always)]
fn inverse_pass<S: Vectors>(simd: S, rows: [S::i16s; 8], shift: u32) -> [S::i16s; 8] {
    const PAIRED: [[usize; 2]; 4] = [[0, 4], [2, 6], [1, 3], [5, 7]];
    let mut paired = [[rows[0].to_bytes(); 2]; 4];
    for (pair, [a, b]) in paired.iter_mut().zip(PAIRED) {
        *pair = pairs(simd, rows[a], rows[b]);
    }
    let mut results = rows;
    for x in 0..4 {
        let mut weights = [[0; 2]; 4];
        for (weights, [a, b]) in weights.iter_mut().zip(PAIRED) {
            *weights = [COSINES[a][x], COSINES[b][x]];
        }
        let mut near = [S::i32s::splat(simd, 1 << (shift - 1)); 2];
        let mut far = near;
        for half in 0..2 {
            let even = near[half]
                + simd.dot_pairs(paired[0][half], weights[0])
                + simd.dot_pairs(paired[1][half], weights[1]);
            let odd =
                simd.dot_pairs(paired[2][half], weights[2]) + simd.dot_pairs(paired[3][half], weights[3]);
            (near[half], far[half]) = ((even + odd) >> shift, (even - odd) >> shift);
        }
        results[x] = simd.pack_i16(near[0], near[1]);
        results[7 - x] = simd.pack_i16(far[0], far[1]);
    }
    results
}
