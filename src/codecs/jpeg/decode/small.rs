//! Decodes a block as at most 4 by 4 samples, by the inverse transform of its lowest frequencies alone.
//! Unlike averaging pixels, this does not soften the detail that it keeps.

use std::f32::consts::PI;

use fearless_simd::prelude::*;

use crate::codecs::jpeg::dct::Square;
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::simd::{BLOCK, Vectors};

/// The squares of a row's overshoots are counted in whole numbers, so many to a level squared.
pub const CLIPPED_UNITS: f32 = 1024.0;
/// Keeps that count within 32 bits in a damaged block.
const MOST_CLIPPED: f32 = 1e9;

pub struct Reducer {
    side: usize,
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
            side,
            steps: std::array::from_fn(|v| std::array::from_fn(|u| steps[8 * v + u].into())),
            cosines: std::array::from_fn(|frequency| std::array::from_fn(|x| cosine(frequency, x))),
        }
    }

    /// Writes the samples at the start of `band`, and returns how far they were out of range: see [`CLIPPED_UNITS`].
    pub fn paint_scalar(&self, block: &Square, band: &mut [u8], stride: usize) -> u64 {
        let value = |v: usize, u: usize| f32::from(block[v][u]) * self.steps[v][u];
        let mut clipped = 0;
        for y in 0..self.side {
            let row = [0, 1, 2, 3].map(|u| (0..4).fold(0.0, |sum, v| sum + value(v, u) * self.cosines[v][y]));
            let mut squares = 0.0;
            for (x, sample) in band[y * stride..][..self.side].iter_mut().enumerate() {
                let level = (0..4).fold(128.0, |sum, u| sum + row[u] * self.cosines[u][x]);
                let inside = level.clamp(0.0, 255.0);
                squares += (level - inside) * (level - inside);
                *sample = inside.round_ties_even() as u8;
            }
            clipped += f32::min(squares * CLIPPED_UNITS, MOST_CLIPPED) as u64;
        }
        clipped
    }

    /// The same for as many blocks as the vectors hold side by side.
    #[inline(always)]
    pub fn paint_vector<S: Vectors>(
        &self,
        simd: S,
        block: [S::i16s; 8],
        band: &mut [u8],
        stride: usize,
    ) -> u64 {
        let zero = S::f32s::splat(simd, 0.0);
        let mut values = [zero; 4];
        for (v, value) in values.iter_mut().enumerate() {
            let doubled: S::i32s = simd.zip_words(block[v].to_bytes(), block[v].to_bytes()).0.bitcast();
            *value = (doubled >> 16).to_float::<S::f32s>() * S::f32s::from_bytes(simd.repeat(self.steps[v]));
        }
        let mut rows = [zero.to_bytes(); 4];
        for (y, row) in rows.iter_mut().enumerate() {
            *row = self.sample::<S>(zero, values, y).to_bytes();
        }
        for (value, column) in values.iter_mut().zip(simd.transpose(rows)) {
            *value = column.bitcast();
        }
        let mut columns = [S::i32s::splat(simd, 0); 4];
        let mut squares = zero;
        for (x, column) in columns.iter_mut().enumerate() {
            let levels = self.sample::<S>(S::f32s::splat(simd, 128.0), values, x);
            let inside = levels.max(0.0).min(255.0);
            squares += (levels - inside) * (levels - inside);
            *column = inside.round_ties_even().to_int();
        }
        let [a, b, c, d] = columns;
        let samples = simd.pack_u8(simd.pack_i16(a, b), simd.pack_i16(c, d));
        match self.side {
            4 => store::<S, 4>(simd, samples, band, stride),
            2 => store::<S, 2>(simd, samples, band, stride),
            _ => store::<S, 1>(simd, samples, band, stride),
        }
        simd.wide_sum((squares * CLIPPED_UNITS).min(MOST_CLIPPED).to_int::<S::i32s>().cast_unsigned())
    }

    /// `start` plus each frequency's cosine at `x` times its value.
    #[inline(always)]
    fn sample<S: Vectors>(&self, start: S::f32s, values: [S::f32s; 4], x: usize) -> S::f32s {
        let [a, b, c, d] = &self.cosines;
        start + values[0] * a[x] + values[1] * b[x] + values[2] * c[x] + values[3] * d[x]
    }
}

/// Each sixteen bytes of `columns` are four columns of four samples.
#[inline(always)]
fn store<S: Vectors, const SIDE: usize>(simd: S, columns: S::u8s, band: &mut [u8], stride: usize) {
    let rows = simd.shuffle(columns, [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]);
    for y in 0..SIDE {
        let line = band[y * stride..][..SIDE * S::BLOCKS].as_chunks_mut::<SIDE>().0;
        for (block, samples) in line.iter_mut().enumerate() {
            samples.copy_from_slice(&rows.as_slice()[block * BLOCK + 4 * y..][..SIDE]);
        }
    }
}
