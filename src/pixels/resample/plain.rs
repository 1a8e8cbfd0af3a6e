//! Resampling of opaque 8-bit pictures in fixed point: down the columns, then along each row.

#![allow(unsafe_code, reason = "vector instructions")]

use std::ops::Range;

use super::Filter;
use crate::base::error::Result;
use crate::pixels::{Rect, Rows, Shape};

const BITS: i32 = 14;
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
                down(&under, weights, &mut line[..from.row_bytes()]);
            }
            across(&lines, &self.across, pair);
        }
        Ok(())
    }
}

fn level(sum: i32) -> u8 {
    ((sum + HALF) >> BITS).clamp(0, 255) as u8
}

fn down(rows: &[&[u8]], weights: &[i16], line: &mut [u8]) {
    #[cfg(target_arch = "x86_64")]
    if crate::pixels::simd::has_avx2() {
        // SAFETY: AVX2 was detected just above.
        unsafe { avx2::down(rows, weights, line) };
        return down_scalar(rows, weights, line.len() / 32 * 32, line);
    }
    down_scalar(rows, weights, 0, line);
}

fn down_scalar(rows: &[&[u8]], weights: &[i16], start: usize, line: &mut [u8]) {
    let mut sums = vec![0; line.len() - start];
    for (row, &weight) in rows.iter().zip(weights) {
        sums.iter_mut()
            .zip(&row[start..])
            .for_each(|(sum, &sample)| *sum += i32::from(sample) * i32::from(weight));
    }
    line[start..].iter_mut().zip(sums).for_each(|(sample, sum)| *sample = level(sum));
}

/// `target` holds two rows, or one for the first line alone.
fn across(lines: &[Vec<u8>; 2], taps: &Taps, target: &mut [u8]) {
    #[cfg(target_arch = "x86_64")]
    if target.len() == 6 * taps.starts.len() && crate::pixels::simd::has_avx2() {
        // SAFETY: AVX2 was detected just above.
        return unsafe { avx2::across(lines, taps, target) };
    }
    across_scalar(lines, taps, target);
}

fn across_scalar(lines: &[Vec<u8>; 2], taps: &Taps, target: &mut [u8]) {
    for (line, row) in lines.iter().zip(target.chunks_mut(3 * taps.starts.len())) {
        for (x, pixel) in row.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let (start, weights) = taps.of(x);
            let under = line[3 * start..].as_chunks::<3>().0;
            *pixel = [0, 1, 2].map(|c| {
                level(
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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{bytes_of, cast, pod_read_unaligned};

    use super::{BITS, HALF, Taps};

    /// Every whole block of 32 samples, two rows to each multiplication.
    #[target_feature(enable = "avx2")]
    pub fn down(rows: &[&[u8]], weights: &[i16], line: &mut [u8]) {
        let zero = _mm256_setzero_si256();
        let blocks = line.as_chunks_mut::<32>().0;
        let rows: Vec<&[[u8; 32]]> = rows.iter().map(|row| &row.as_chunks().0[..blocks.len()]).collect();
        for (index, block) in blocks.iter_mut().enumerate() {
            let mut sums = [_mm256_set1_epi32(HALF); 4];
            for ([upper, lower], &pair) in rows.as_chunks().0.iter().zip(weights.as_chunks::<2>().0) {
                let upper = cast(upper[index]);
                let lower = cast(lower[index]);
                let pair = _mm256_set1_epi32(cast(pair));
                let (low, high) = (_mm256_unpacklo_epi8(upper, lower), _mm256_unpackhi_epi8(upper, lower));
                let wide = [
                    _mm256_unpacklo_epi8(low, zero),
                    _mm256_unpackhi_epi8(low, zero),
                    _mm256_unpacklo_epi8(high, zero),
                    _mm256_unpackhi_epi8(high, zero),
                ];
                for part in 0..4 {
                    sums[part] = _mm256_add_epi32(sums[part], _mm256_madd_epi16(wide[part], pair));
                }
            }
            let narrow =
                |a, b| _mm256_packs_epi32(_mm256_srai_epi32::<BITS>(a), _mm256_srai_epi32::<BITS>(b));
            *block = cast(_mm256_packus_epi16(narrow(sums[0], sums[1]), narrow(sums[2], sums[3])));
        }
    }

    /// One line in each half of a register, four source pixels at a time.
    #[target_feature(enable = "avx2")]
    pub fn across([upper, lower]: &[Vec<u8>; 2], taps: &Taps, target: &mut [u8]) {
        let pair_from = |at: i8| {
            _mm256_broadcastsi128_si256(cast([
                at,
                -1,
                at + 3,
                -1,
                at + 1,
                -1,
                at + 4,
                -1,
                at + 2,
                -1,
                at + 5,
                -1,
                -1,
                -1,
                -1,
                -1,
            ]))
        };
        let (first_pair, second_pair) = (pair_from(0), pair_from(6));
        let (top, bottom) = target.as_chunks_mut::<3>().0.split_at_mut(taps.starts.len());
        for (((top, bottom), start), weights) in
            top.iter_mut().zip(bottom).zip(&taps.starts).zip(taps.weights.chunks_exact(taps.count))
        {
            let mut upper = &upper[3 * start..];
            let mut lower = &lower[3 * start..];
            let mut sums = _mm256_set1_epi32(HALF);
            for &four in weights.as_chunks::<4>().0 {
                let pixels =
                    _mm256_set_m128i(pod_read_unaligned(&lower[..16]), pod_read_unaligned(&upper[..16]));
                let [first, second]: [i32; 2] = cast(four);
                let first =
                    _mm256_madd_epi16(_mm256_shuffle_epi8(pixels, first_pair), _mm256_set1_epi32(first));
                let second =
                    _mm256_madd_epi16(_mm256_shuffle_epi8(pixels, second_pair), _mm256_set1_epi32(second));
                sums = _mm256_add_epi32(sums, _mm256_add_epi32(first, second));
                (upper, lower) = (&upper[12..], &lower[12..]);
            }
            let words = _mm256_packs_epi32(_mm256_srai_epi32::<BITS>(sums), sums);
            let levels = _mm256_packus_epi16(words, words);
            top.copy_from_slice(&bytes_of(&_mm256_cvtsi256_si32(levels))[..3]);
            bottom.copy_from_slice(&bytes_of(&_mm256_extract_epi32::<4>(levels))[..3]);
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
        let mut vector = [0; 246];
        let mut scalar = [0; 246];
        down(&under, taps.of(20).1, &mut vector);
        down_scalar(&under, taps.of(20).1, 0, &mut scalar);
        assert_eq!(vector, scalar);
        let lines = [rows[0].clone(), rows[1].clone()];
        across(&lines, &taps, &mut vector);
        across_scalar(&lines, &taps, &mut scalar);
        assert_eq!(vector, scalar);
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
