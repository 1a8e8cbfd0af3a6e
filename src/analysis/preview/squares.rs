//! Reduces a strip by making one pixel of each square.

use crate::pixels::blur::{premultiplied, straight};
use crate::pixels::simd::{Level, SimdBase, SimdWiden, Vectors, dispatch, vectorised};
use crate::pixels::{Picture, Sample, by_layout};

/// The largest side of a square whose 8-bit samples add up within 16 bits.
const MAX_BYTE_FACTOR: usize = 16;
/// Squares that share one check of their bounds.
const GROUP: usize = 8;

/// The mean of each square of side `factor`. It may have 8 bits where `strip` has 16.
pub fn means(strip: &Picture, factor: u32) -> Picture {
    let in_bytes = factor as usize <= MAX_BYTE_FACTOR && strip.is_opaque();
    let shape = strip.shape();
    if in_bytes && shape.is_16_bit {
        return means(&strip.narrowed(), factor);
    }
    let mut reduced = Picture::new(shape.sized(shape.width.div_ceil(factor), shape.height.div_ceil(factor)));
    match (in_bytes, shape.alpha) {
        (true, false) => average_bytes::<3>(strip, factor as usize, &mut reduced),
        (true, true) => average_bytes::<4>(strip, factor as usize, &mut reduced),
        (false, _) => by_layout!(shape, average(strip, factor as usize, &mut reduced)),
    }
    reduced
}

/// For opaque 8-bit pixels. A square that hangs over repeats the edge.
fn average_bytes<const N: usize>(strip: &Picture, factor: usize, reduced: &mut Picture) {
    let lanes = strip.shape().row_bytes();
    let width = (reduced.width() as usize).next_multiple_of(GROUP);
    let padded = width * factor * N;
    let mut columns = vec![0_u16; padded + 4];
    let mut squares = vec![0_u16; width * N + 4];
    let share = 65_536_u32.div_ceil((factor * factor) as u32) as u16;
    let half = (factor * factor / 2) as u16;
    for y in 0..reduced.height() {
        let rows: [&[u8]; MAX_BYTE_FACTOR] =
            std::array::from_fn(|k| strip.row((y * factor as u32 + k as u32).min(strip.height() - 1)));
        sum_down(Level::current(), &rows[..factor], &mut columns[..lanes]);
        (lanes..padded).for_each(|lane| columns[lane] = columns[lane - N]);
        let (from, to) = (bytemuck::cast_slice(&columns), bytemuck::cast_slice_mut(&mut squares));
        // A length that is known when compiling lets the usual sums unroll.
        match factor {
            2 => sum_across::<N>(from, 2, to),
            3 => sum_across::<N>(from, 3, to),
            4 => sum_across::<N>(from, 4, to),
            _ => sum_across::<N>(from, factor, to),
        }
        let means = reduced.row_mut(y).iter_mut().zip(&squares);
        vectorised(
            #[inline(always)]
            move || {
                for (mean, &sum) in means {
                    let rounded = sum.wrapping_add(half);
                    *mean = (((u32::from(rounded) * u32::from(share)) >> 16) as u16).min(255) as u8;
                }
            },
        );
    }
}

fn sum_down(level: Level, rows: &[&[u8]], sums: &mut [u16]) {
    let done = dispatch!(level, simd => sum_down_vector(simd, rows, sums)).unwrap_or(0);
    for (lane, sum) in sums.iter_mut().enumerate().skip(done) {
        *sum = rows.iter().map(|row| u16::from(row[lane])).sum();
    }
}

/// Returns how many lanes it did.
#[inline(always)]
fn sum_down_vector<S: Vectors>(simd: S, rows: &[&[u8]], sums: &mut [u16]) -> usize {
    const VECTORS: usize = 3;
    let step = VECTORS * simd.bytes();
    let Some(last) = sums.len().checked_sub(step) else { return 0 };
    // The last group overlaps the one before.
    for left in (0..sums.len()).step_by(step).map(|left| left.min(last)) {
        let mut totals = [[S::u16s::splat(simd, 0); 2]; VECTORS];
        for row in rows {
            for (totals, samples) in totals.iter_mut().zip(row[left..left + step].chunks_exact(simd.bytes()))
            {
                let (low, high) = simd.load(samples).widen();
                *totals = [totals[0] + low, totals[1] + high];
            }
        }
        for (total, sums) in
            totals.as_flattened().iter().zip(sums[left..left + step].chunks_exact_mut(S::u16s::LEN))
        {
            total.store_slice(sums);
        }
    }
    sums.len()
}

/// Adds up each run of `factor` pixels of 16-bit sums. A pixel's channels travel together in one
/// 64-bit word; with three channels the fourth lane is overwritten by the next pixel.
#[inline(always)]
fn sum_across<const N: usize>(columns: &[u8], factor: usize, squares: &mut [u8]) {
    let pixel = 2 * N;
    for first in (0..(squares.len() - 8) / pixel).step_by(GROUP) {
        let columns = &columns[first * factor * pixel..][..GROUP * factor * pixel + 8];
        let squares = &mut squares[first * pixel..][..GROUP * pixel + 8];
        for x in 0..GROUP {
            let words =
                (0..factor).map(|k| bytemuck::pod_read_unaligned(&columns[(x * factor + k) * pixel..][..8]));
            squares[x * pixel..][..8].copy_from_slice(&words.fold(0, u64::wrapping_add).to_ne_bytes());
        }
    }
}

fn average<T: Sample, const N: usize>(strip: &Picture, factor: usize, reduced: &mut Picture) {
    let width = strip.width() as usize;
    let across = reduced.width() as usize;
    let mut columns = vec![[0.0_f32; N]; width];
    for (band, row) in
        strip.pixels::<T, N>().chunks(width * factor).zip(reduced.pixels_mut::<T, N>().chunks_mut(across))
    {
        columns.fill([0.0; N]);
        vectorised(
            #[inline(always)]
            || {
                for line in band.chunks(width) {
                    for (sums, pixel) in columns.iter_mut().zip(line) {
                        let levels = premultiplied(pixel);
                        *sums = std::array::from_fn(|channel| sums[channel] + levels[channel]);
                    }
                }
            },
        );
        for (pixel, square) in row.iter_mut().zip(columns.chunks(factor)) {
            let share = 1.0 / (square.len() * (band.len() / width)) as f32;
            *pixel = straight(std::array::from_fn(|channel| {
                square.iter().map(|sums| sums[channel]).sum::<f32>() * share
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    #[test]
    fn each_pixel_is_the_mean_of_its_square() {
        let mut random = fastrand::Rng::with_seed(3);
        for factor in [2, 3, 4, 7, 16] {
            let shape = Shape::rgb8(37 * factor, 2 * factor);
            let strip =
                Picture::from_samples(shape, (0..shape.pixels() * 3).map(|_| random.u8(..)).collect());
            let mut exact = Picture::new(Shape::rgb8(37, 2));
            average::<u8, 3>(&strip, factor as usize, &mut exact);
            for quick in [means(&strip, factor), means(&strip.clone().convert(false, true), factor)] {
                assert!(
                    quick.bytes().iter().zip(exact.bytes()).all(|(a, b)| a.abs_diff(*b) <= 1),
                    "{factor}"
                );
            }
        }
    }
}
