//! Swaps a picture's rows and columns, which is the expensive part of a quarter turn.
//!
//! The `image` crate turns whole pictures a pixel at a time; this streams strips, in vector-sized blocks.

use std::ops::Range;

use super::simd::{
    BLOCK, Level, SLACK, SimdBase, Vectors, WITHOUT_GAPS, ZERO, dispatch, store_pixels, widen,
};
use super::{Picture, Rows, Sample, Source, by_layout, map_rows, strip_rows};
use crate::base::error::Result;

/// `source` with its axes swapped and then mirrored. Each strip is turned into a narrow upright tile
/// while it is still in the cache; a row of the result is then one piece from each tile.
pub fn transposed(source: &dyn Rows, mirror_x: bool, mirror_y: bool) -> Result<Source> {
    let from = source.shape();
    let band = strip_rows(source, 32);
    let tiles = Picture::from_strips(from, band, |rows, tile| {
        by_layout!(from, turn_strip(Level::current(), &source.read(rows)?, mirror_x, tile));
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
fn turn_strip<T: Sample, const N: usize>(level: Level, strip: &Picture, reversed: bool, tile: &mut [u8]) {
    let width = strip.width() as usize;
    let mut rows: Vec<&[[T; N]]> = strip.pixels().chunks(width).collect();
    if reversed {
        rows.reverse();
    }
    let mut done = 0;
    if size_of::<T>() == 1 {
        let bytes: Vec<&[u8]> = rows.iter().map(|row| bytemuck::cast_slice(row.as_flattened())).collect();
        done = dispatch!(level, simd => turn_vector::<_, N>(simd, &bytes, tile)).unwrap_or(0);
    }
    turn_scalar(&rows, done..width, tile);
}

fn turn_scalar<T: Sample, const N: usize>(rows: &[&[[T; N]]], columns: Range<usize>, tile: &mut [u8]) {
    let pixels = bytemuck::cast_slice_mut::<u8, T>(tile).as_chunks_mut::<N>().0;
    for (line, x) in pixels.chunks_exact_mut(rows.len()).skip(columns.start).zip(columns) {
        line.iter_mut().zip(rows).for_each(|(pixel, row)| *pixel = row[x]);
    }
}

/// Turns squares of four 8-bit pixels, each spread to 32 bits. Returns how many columns it did.
#[inline(always)]
fn turn_vector<S: Vectors, const N: usize>(simd: S, rows: &[&[u8]], tile: &mut [u8]) -> usize {
    if !rows.len().is_multiple_of(S::LANES) {
        return 0;
    }
    let count = (rows[0].len() / N).saturating_sub(SLACK) / 4 * 4;
    let line = rows.len() * N;
    for (x, lines) in (0..count).step_by(4).zip(tile.chunks_exact_mut(4 * line)) {
        for (index, group) in rows.chunks_exact(S::LANES).enumerate() {
            let mut square = [S::u8s::splat(simd, 0); 4];
            for (y, row) in square.iter_mut().enumerate() {
                let pixels = simd.gather(
                    #[inline(always)]
                    |block| &group[4 * block + y][x * N..x * N + BLOCK],
                );
                *row =
                    if N == 4 { pixels } else { simd.shuffle(pixels, const { widen(N, [0, 1, 2, ZERO]) }) };
            }
            for (k, column) in simd.transpose(square).into_iter().enumerate() {
                let pixels = if N == 4 { column } else { simd.shuffle(column, WITHOUT_GAPS) };
                store_pixels::<S, N>(simd, pixels, &mut lines[k * line + index * S::LANES * N..]);
            }
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    fn agree<const N: usize>(height: u32) {
        let shape = Shape { alpha: N == 4, ..Shape::rgb8(43, height) };
        let mut random = fastrand::Rng::with_seed(6);
        let strip = Picture::from_samples(shape, (0..shape.pixels() * N).map(|_| random.u8(..)).collect());
        let turned = |level| {
            let mut tile = vec![0; strip.bytes().len()];
            turn_strip::<u8, N>(level, &strip, false, &mut tile);
            tile
        };
        for level in Level::supported() {
            assert_eq!(turned(level), turned(Level::Scalar), "{level:?}");
        }
    }

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        for height in [5, 12, 16, 24] {
            agree::<3>(height);
            agree::<4>(height);
        }
    }
}
