//! Resampling of opaque 8-bit pictures in fixed point: down the columns, then along each row.

use std::ops::Range;

use super::Filter;
use crate::base::error::Result;
use crate::pixels::simd::{BLOCK, Bytes, Level, SimdBase, Vectors, ZERO, dispatch};
use crate::pixels::{Rect, Rows, Shape};

const BITS: u32 = 14;
const HALF: i32 = 1 << (BITS - 1);
/// Past this reduction each weight is too small for [`BITS`].
const MAX_SCALE: u32 = 32;

/// For each result along one axis: its first source pixel, and a fixed number of weights from there.
struct Taps {
    starts: Vec<usize>,
    weights: Vec<i16>,
    /// A multiple of four. Weights that would lie past the source's end are zero.
    count: usize,
}

impl Taps {
    fn new(from: u32, to: u32, wanted: Range<u32>, filter: Filter) -> Self {
        let scale = f64::from(from) / f64::from(to);
        let stretch = scale.max(1.0);
        let support = filter.support * scale.max(1.0);
        let count = ((2.0 * support).ceil() as usize).next_multiple_of(4);
        let mut taps = Self { starts: Vec::new(), weights: Vec::new(), count };
        let mut exact = Vec::new();
        for index in wanted {
            let centre = (f64::from(index) + 0.5) * scale - 0.5;
            let start = (centre - support + 1.0).floor().max(0.0) as usize;
            exact.clear();
            exact.extend((start..start + count).map(|at| {
                if at < from as usize { (filter.weight)((at as f64 - centre) / stretch) } else { 0.0 }
            }));
            // Rounding the running sum makes the weights add up exactly, so a flat area stays as it is.
            let gain = f64::from(1 << BITS) / exact.iter().sum::<f64>();
            let mut sum = 0.0;
            let mut given = 0;
            taps.weights.extend(exact.iter().map(|weight| {
                sum += weight * gain;
                let total = (sum + 16_384.5) as i32 - 16_384;
                (total - std::mem::replace(&mut given, total)) as i16
            }));
            taps.starts.push(start);
        }
        taps
    }

    fn of(&self, index: usize) -> (usize, &[i16]) {
        (self.starts[index], &self.weights[index * self.count..][..self.count])
    }
}

pub struct Resampler {
    across: Taps,
    down: Taps,
    level: Level,
}

impl Resampler {
    /// For `part` of a picture of shape `from` at `size`; none if this kernel does not suit it.
    pub(super) fn new(from: Shape, [width, height]: [u32; 2], part: Rect, filter: Filter) -> Option<Self> {
        let suits = !from.alpha
            && !from.is_16_bit
            && from.width / MAX_SCALE < width
            && from.height / MAX_SCALE < height;
        suits.then(|| Self {
            across: Taps::new(from.width, width, part.columns(), filter),
            down: Taps::new(from.height, height, part.rows(), filter),
            level: Level::current(),
        })
    }

    /// Sets `target` to the given rows of the result.
    pub fn fill(&self, source: &dyn Rows, rows: Range<u32>, target: &mut [u8]) -> Result<()> {
        let from = source.shape();
        let rows = rows.start as usize..rows.end as usize;
        let first = self.down.starts[rows.start];
        let band = source.read(
            first as u32..((self.down.starts[rows.end - 1] + self.down.count) as u32).min(from.height),
        )?;
        // The slack is read under zero weights, and by loads that run past a pixel.
        let mut lines = [(); 2].map(|()| vec![0; from.row_bytes() + 3 * self.across.count + 4]);
        let length = target.len() / rows.len();
        for (y, pair) in rows.step_by(2).zip(target.chunks_mut(2 * length)) {
            for (offset, line) in lines.iter_mut().enumerate().take(pair.len() / length) {
                let (start, weights) = self.down.of(y + offset);
                let under: Vec<&[u8]> = (start..start + weights.len())
                    .map(|at| band.row(((at - first) as u32).min(band.height() - 1)))
                    .collect();
                down(self.level, &under, weights, &mut line[..from.row_bytes()]);
            }
            across(self.level, &lines, &self.across, pair);
        }
        Ok(())
    }
}

fn rounded(sum: i32) -> u8 {
    ((sum + HALF) >> BITS).clamp(0, 255) as u8
}

fn down(level: Level, rows: &[&[u8]], weights: &[i16], line: &mut [u8]) {
    let done = dispatch!(level, simd => down_vector(simd, rows, weights, line)).unwrap_or(0);
    down_scalar(rows, weights, done, line);
}

fn down_scalar(rows: &[&[u8]], weights: &[i16], start: usize, line: &mut [u8]) {
    let mut sums = vec![0; line.len() - start];
    for (row, &weight) in rows.iter().zip(weights) {
        sums.iter_mut()
            .zip(&row[start..])
            .for_each(|(sum, &sample)| *sum += i32::from(sample) * i32::from(weight));
    }
    line[start..].iter_mut().zip(sums).for_each(|(sample, sum)| *sample = rounded(sum));
}

/// `target` holds two rows, or one for the first line alone.
fn across(level: Level, lines: &[Vec<u8>; 2], taps: &Taps, target: &mut [u8]) {
    dispatch!(level, simd => across_vector(simd, lines, taps, target))
        .unwrap_or_else(|| across_scalar(lines, taps, target));
}

fn across_scalar(lines: &[Vec<u8>; 2], taps: &Taps, target: &mut [u8]) {
    for (line, row) in lines.iter().zip(target.chunks_mut(3 * taps.starts.len())) {
        for (x, pixel) in row.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let (start, weights) = taps.of(x);
            let under = line[3 * start..].as_chunks::<3>().0;
            *pixel = [0, 1, 2].map(|c| {
                rounded(
                    under
                        .iter()
                        .zip(weights)
                        .map(|(pixel, &weight)| i32::from(pixel[c]) * i32::from(weight))
                        .sum(),
                )
            });
        }
    }
}

/// Two rows to each multiplication. Returns how many samples it did.
#[inline(always)]
fn down_vector<S: Vectors>(simd: S, rows: &[&[u8]], weights: &[i16], line: &mut [u8]) -> usize {
    let zero = S::u8s::splat(simd, 0);
    let step = simd.bytes();
    for (index, samples) in line.chunks_exact_mut(step).enumerate() {
        let columns = index * step..(index + 1) * step;
        let mut sums = [S::i32s::splat(simd, HALF); 4];
        for ([upper, lower], &pair) in rows.as_chunks().0.iter().zip(weights.as_chunks::<2>().0) {
            let (low, high) =
                simd.zip_bytes(simd.load(&upper[columns.clone()]), simd.load(&lower[columns.clone()]));
            let (first, second) = simd.zip_bytes(low, zero);
            let (third, fourth) = simd.zip_bytes(high, zero);
            for (sum, pairs) in sums.iter_mut().zip([first, second, third, fourth]) {
                *sum += simd.dot_pairs(pairs, pair);
            }
        }
        let low = simd.pack_i16(sums[0] >> BITS, sums[1] >> BITS);
        let high = simd.pack_i16(sums[2] >> BITS, sums[3] >> BITS);
        simd.pack_u8(low, high).store_slice(samples);
    }
    line.len() / step * step
}

/// One line in each block, four source pixels at a time.
#[inline(always)]
fn across_vector<S: Vectors>(simd: S, lines: &[Vec<u8>; 2], taps: &Taps, target: &mut [u8]) {
    /// Sets each channel of the pixel at a byte beside that of the next pixel, in 16 bits.
    const fn pair_from(at: u8) -> [u8; BLOCK] {
        [
            at,
            ZERO,
            at + 3,
            ZERO,
            at + 1,
            ZERO,
            at + 4,
            ZERO,
            at + 2,
            ZERO,
            at + 5,
            ZERO,
            ZERO,
            ZERO,
            ZERO,
            ZERO,
        ]
    }
    let (top, bottom) = target.split_at_mut(3 * taps.starts.len());
    let (upper, lower) = (&lines[0][..], &lines[1][..lines[0].len()]);
    let length = 3 * taps.count + 4;
    for (x, (start, weights)) in taps.starts.iter().zip(taps.weights.chunks_exact(taps.count)).enumerate() {
        let mut under = [&upper[3 * start..][..length], &lower[3 * start..][..length]];
        let mut sums = [S::i32s::splat(simd, HALF); 2];
        for &[a, b, c, d] in weights.as_chunks::<4>().0 {
            for (vector, sum) in sums.iter_mut().enumerate().take(2 / S::BLOCKS) {
                let pixels = simd.gather(
                    #[inline(always)]
                    |block| under[vector + block],
                );
                *sum += simd.dot_pairs(simd.shuffle(pixels, const { pair_from(0) }), [a, b])
                    + simd.dot_pairs(simd.shuffle(pixels, const { pair_from(6) }), [c, d]);
            }
            under = [&under[0][12..], &under[1][12..]];
        }
        let words = simd.pack_i16(sums[0] >> BITS, sums[1] >> BITS);
        let levels: S::u32s = simd.pack_u8(words, words).bitcast();
        let pixels = [levels[0], levels[if S::BLOCKS == 1 { 1 } else { 4 }]];
        for (row, pixel) in [&mut *top, &mut *bottom].into_iter().zip(pixels) {
            // One store of four bytes is quicker, where the next pixel will overwrite the fourth.
            if let Some(bytes) = row.get_mut(3 * x..3 * x + 4) {
                bytes.copy_from_slice(&pixel.to_ne_bytes());
            } else if let Some(bytes) = row.get_mut(3 * x..3 * x + 3) {
                bytes.copy_from_slice(&pixel.to_ne_bytes()[..3]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Picture;
    use crate::pixels::resample::{LANCZOS, resize};

    #[test]
    fn the_vector_kernels_match_the_scalar_ones() {
        let mut random = fastrand::Rng::with_seed(8);
        let rows: Vec<Vec<u8>> = (0..16).map(|_| (0..355).map(|_| random.u8(..)).collect()).collect();
        let taps = Taps::new(100, 41, 0..41, LANCZOS);
        let under = rows.iter().map(Vec::as_slice).collect::<Vec<_>>();
        let lines = [rows[0].clone(), rows[1].clone()];
        let resampled = |level| {
            let mut results = [[0; 246]; 3];
            down(level, &under, taps.of(20).1, &mut results[0]);
            across(level, &lines, &taps, &mut results[1]);
            across(level, &lines, &taps, &mut results[2][..123]);
            results
        };
        for level in Level::supported() {
            assert_eq!(resampled(level), resampled(Level::Scalar), "{level:?}");
        }
    }

    #[test]
    fn it_agrees_with_the_general_resampler() {
        let picture = Picture::from_fn(Shape::rgb8(97, 61), |x, y| {
            // Away from black and white, where the order of the two passes would decide what is clipped.
            [(x % 7) as f32 / 6.0, (y % 5) as f32 / 4.0, f32::from(x > y), 1.0]
                .map(|value| 0.25 + value / 2.0)
        });
        for (width, height) in [(40, 25), (97, 61), (200, 130), (4, 3), (96, 9)] {
            let general =
                resize(&picture.clone().convert(false, true), width, height).unwrap().convert(false, false);
            let plain = resize(&picture, width, height).unwrap();
            assert!(
                plain.bytes().iter().zip(general.bytes()).all(|(a, b)| a.abs_diff(*b) <= 1),
                "{width}x{height}"
            );
        }
    }
}
