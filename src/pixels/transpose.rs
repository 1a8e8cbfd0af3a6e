//! Swaps a picture's rows and columns, which is the expensive part of a quarter turn.
//!
//! The `image` crate turns whole pictures a pixel at a time; this streams strips, in vector-sized blocks.

#![allow(unsafe_code, reason = "vector instructions")]

use std::ops::Range;

use super::{Picture, Rows, Sample, Source, by_layout, map_rows, strip_rows};
use crate::base::error::Result;

/// `source` with its axes swapped and then mirrored. Each strip is turned into a narrow upright tile
/// while it is still in the cache; a row of the result is then one piece from each tile.
pub fn transposed(source: &dyn Rows, mirror_x: bool, mirror_y: bool) -> Result<Source> {
    let from = source.shape();
    let band = strip_rows(source, 32);
    let tiles = Picture::from_strips(from, band, |rows, tile| {
        by_layout!(from, turn_strip(&source.read(rows)?, mirror_x, tile));
        Ok(())
    })?;
    let shape = from.sized(from.height, from.width);
    Ok(map_rows(shape, 0, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        let mut done = 0;
        for tile in tiles.bytes().chunks(band as usize * from.row_bytes()) {
            let piece = tile.len() / shape.height as usize;
            let left = if mirror_x { shape.row_bytes() - done - piece } else { done };
            for (row, y) in strip.bytes_mut().chunks_exact_mut(shape.row_bytes()).zip(rows.clone()) {
                let y = if mirror_y { shape.height - 1 - y } else { y } as usize;
                row[left..][..piece].copy_from_slice(&tile[y * piece..][..piece]);
            }
            done += piece;
        }
        Ok(strip)
    }))
}

/// Fills `tile` with the columns of `strip`, each from the bottom up if `reversed`.
fn turn_strip<T: Sample, const N: usize>(strip: &Picture, reversed: bool, tile: &mut [u8]) {
    let (width, height) = (strip.width() as usize, strip.height() as usize);
    let mut rows: Vec<&[[T; N]]> = strip.pixels().chunks(width).collect();
    if reversed {
        rows.reverse();
    }
    #[cfg(target_arch = "x86_64")]
    if size_of::<T>() == 1 && height.is_multiple_of(8) && super::simd::has_avx2() {
        let bytes: Vec<&[u8]> = rows.iter().map(|row| bytemuck::cast_slice(row.as_flattened())).collect();
        // Each load reads a little past its eight pixels, so the last columns go to the scalar kernel.
        let count = width.saturating_sub(2) / 8 * 8;
        // SAFETY: AVX2 was detected just above.
        unsafe { turn_avx2::<N>(&bytes, count, tile) };
        return turn_scalar(&rows, count..width, tile);
    }
    turn_scalar(&rows, 0..width, &mut tile[..width * height * size_of::<[T; N]>()]);
}

fn turn_scalar<T: Sample, const N: usize>(rows: &[&[[T; N]]], columns: Range<usize>, tile: &mut [u8]) {
    let pixels = bytemuck::cast_slice_mut::<u8, T>(tile).as_chunks_mut::<N>().0;
    for (line, x) in pixels.chunks_exact_mut(rows.len()).skip(columns.start).zip(columns) {
        line.iter_mut().zip(rows).for_each(|(pixel, row)| *pixel = row[x]);
    }
}

/// The first `count` columns, in squares of eight pixels that are spread to 32 bits each.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn turn_avx2<const N: usize>(rows: &[&[u8]], count: usize, tile: &mut [u8]) {
    use std::arch::x86_64::*;

    use super::simd::avx2::{load_pixels, spread, store_pixels};

    let widen = spread::<N>([0, 1, 2, if N == 4 { 3 } else { -1 }]);
    let narrow: __m256i =
        bytemuck::cast::<[u8; 32], _>(std::array::from_fn(|byte| (byte % 16 / N * 4 + byte % 16 % N) as u8));
    // Turns the four-by-four square in each half of four registers.
    let turn = |[a, b, c, d]: [__m256i; 4]| {
        let (low, high) = (
            (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d)),
            (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d)),
        );
        [
            _mm256_unpacklo_epi64(low.0, low.1),
            _mm256_unpackhi_epi64(low.0, low.1),
            _mm256_unpacklo_epi64(high.0, high.1),
            _mm256_unpackhi_epi64(high.0, high.1),
        ]
    };
    let line = rows.len() * N;
    for (x, lines) in (0..count).step_by(8).zip(tile.chunks_exact_mut(8 * line)) {
        for (group, eight) in rows.as_chunks::<8>().0.iter().enumerate() {
            let load = |y: usize| _mm256_shuffle_epi8(load_pixels::<N>(&eight[y][x * N..]), widen);
            let (upper, lower) =
                (turn([load(0), load(1), load(2), load(3)]), turn([load(4), load(5), load(6), load(7)]));
            for k in 0..4 {
                let (left, right) = (
                    _mm256_permute2x128_si256::<0x20>(upper[k], lower[k]),
                    _mm256_permute2x128_si256::<0x31>(upper[k], lower[k]),
                );
                store_pixels::<N>(_mm256_shuffle_epi8(left, narrow), &mut lines[k * line + group * 8 * N..]);
                store_pixels::<N>(
                    _mm256_shuffle_epi8(right, narrow),
                    &mut lines[(k + 4) * line + group * 8 * N..],
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    fn agree<const N: usize>() {
        let shape = Shape { alpha: N == 4, ..Shape::rgb8(43, 16) };
        let mut random = fastrand::Rng::with_seed(6);
        let strip = Picture::from_samples(shape, (0..shape.pixels() * N).map(|_| random.u8(..)).collect());
        let mut vector = vec![0; strip.bytes().len()];
        let mut scalar = vec![0; strip.bytes().len()];
        turn_strip::<u8, N>(&strip, false, &mut vector);
        turn_scalar(&strip.pixels::<u8, N>().chunks(43).collect::<Vec<_>>(), 0..43, &mut scalar);
        assert_eq!(vector, scalar);
    }

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        agree::<3>();
        agree::<4>();
    }
}
