//! Resampling of opaque 8-bit pictures in fixed point: down the columns, then along each row.

use std::ops::Range;

use super::Filter;
use crate::base::error::Result;
use crate::pixels::row_window::RowWindow;
use crate::pixels::simd::{
    BLOCK, Level, MOST_BLOCKS, SimdBase, Vectors, WITHOUT_GAPS, ZERO, dispatch, widen,
};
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
        let under = |y: usize| self.down.starts[y] as u32..(self.down.starts[y] + self.down.count) as u32;
        let mut window = RowWindow::new(source, under(rows.start).start..under(rows.end - 1).end);
        // The slack is read under zero weights, and by loads that run past a pixel.
        let stride = from.row_bytes() + 3 * self.across.count + 4;
        let mut lines = vec![0; MOST_BLOCKS * stride];
        let length = target.len() / rows.len();
        for (top, target) in rows.step_by(MOST_BLOCKS).zip(target.chunks_mut(MOST_BLOCKS * length)) {
            for (y, line) in (top..).zip(lines.chunks_mut(stride)).take(target.len() / length) {
                window.advance(under(y))?;
                let rows: Vec<&[u8]> = under(y).map(|y| window.row(y)).collect();
                down(self.level, &rows, self.down.of(y).1, &mut line[..from.row_bytes()]);
            }
            across(self.level, &lines, &self.across, target);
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

/// `lines` holds [`MOST_BLOCKS`] rows, and `target` the results of as many or fewer.
fn across(level: Level, lines: &[u8], taps: &Taps, target: &mut [u8]) {
    // A count that is known when compiling lets the usual sums unroll.
    dispatch!(level, simd => match taps.count {
        8 => across_vector(simd, lines, taps, 8, target),
        16 => across_vector(simd, lines, taps, 16, target),
        count => across_vector(simd, lines, taps, count, target),
    })
    .unwrap_or_else(|| across_scalar(lines, taps, target));
}

fn across_scalar(lines: &[u8], taps: &Taps, target: &mut [u8]) {
    for (line, row) in lines.chunks(lines.len() / MOST_BLOCKS).zip(target.chunks_mut(3 * taps.starts.len())) {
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
    /// Vectors that share the cost of finding a row and a weight.
    const GROUP: usize = 2;
    let zero = S::u8s::splat(simd, 0);
    let step = GROUP * simd.bytes();
    let Some(last) = line.len().checked_sub(step) else { return 0 };
    // The last group overlaps the one before.
    for left in (0..line.len()).step_by(step).map(|left| left.min(last)) {
        let mut sums = [[S::i32s::splat(simd, HALF); 4]; GROUP];
        for ([upper, lower], &pair) in rows.as_chunks().0.iter().zip(weights.as_chunks::<2>().0) {
            let (upper, lower) = (&upper[left..left + step], &lower[left..left + step]);
            for (vector, sums) in sums.iter_mut().enumerate() {
                let at = vector * simd.bytes();
                let (low, high) = simd.zip_bytes(simd.load(&upper[at..]), simd.load(&lower[at..]));
                let (first, second) = simd.zip_bytes(low, zero);
                let (third, fourth) = simd.zip_bytes(high, zero);
                for (sum, pairs) in sums.iter_mut().zip([first, second, third, fourth]) {
                    *sum += simd.dot_pairs(pairs, pair);
                }
            }
        }
        for (samples, sums) in line[left..left + step].chunks_exact_mut(simd.bytes()).zip(sums) {
            let low = simd.pack_i16(sums[0] >> BITS, sums[1] >> BITS);
            let high = simd.pack_i16(sums[2] >> BITS, sums[3] >> BITS);
            simd.pack_u8(low, high).store_slice(samples);
        }
    }
    line.len()
}

/// One line in each block, and four results at a time. `count` repeats that of `taps`, to be a constant.
#[inline(always)]
fn across_vector<S: Vectors>(simd: S, lines: &[u8], taps: &Taps, count: usize, target: &mut [u8]) {
    let stride = lines.len() / MOST_BLOCKS;
    let length = 3 * taps.starts.len();
    for (lines, target) in lines.chunks_exact(S::BLOCKS * stride).zip(target.chunks_mut(S::BLOCKS * length)) {
        let mut each = [&lines[..stride]; MOST_BLOCKS];
        for (block, line) in each.iter_mut().enumerate().take(S::BLOCKS) {
            *line = &lines[block * stride..][..stride];
        }
        for (index, (starts, weights)) in
            taps.starts.chunks(4).zip(taps.weights.chunks(4 * count)).enumerate()
        {
            let mut sums = [S::i32s::splat(simd, 0); 4];
            for (x, sum) in sums.iter_mut().enumerate() {
                if let Some(start) = starts.get(x) {
                    *sum = across_pixel(simd, &each, 3 * start, &weights[x * count..][..count]);
                }
            }
            let pixels = simd.pack_u8(simd.pack_i16(sums[0], sums[1]), simd.pack_i16(sums[2], sums[3]));
            let pixels = simd.shuffle(pixels, WITHOUT_GAPS);
            let left = 12 * index;
            if target.len() == S::BLOCKS * length && left + BLOCK <= length {
                // Storing a whole block is quicker, where the next results will overwrite its end.
                simd.store_strided(pixels, BLOCK, &mut target[left..], length);
                continue;
            }
            for (row, block) in target.chunks_mut(length).zip(pixels.as_slice().chunks(BLOCK)) {
                row[left..][..3 * starts.len()].copy_from_slice(&block[..3 * starts.len()]);
            }
        }
    }
}

/// The levels of one result in each line, from the pixels at the byte `start`, four at a time.
#[inline(always)]
fn across_pixel<S: Vectors>(simd: S, lines: &[&[u8]; MOST_BLOCKS], start: usize, weights: &[i16]) -> S::i32s {
    /// Sets each channel of the pixel at a byte beside that of the next pixel, in 16 bits.
    const fn pair_from(at: u8) -> [u8; BLOCK] {
        widen(1, [at, ZERO, at + 3, ZERO])
    }
    let under = start..start + 3 * weights.len() + 4;
    let mut sum = S::i32s::splat(simd, HALF);
    for (index, &[a, b, c, d]) in weights.as_chunks::<4>().0.iter().enumerate() {
        let pixels = simd.gather(
            #[inline(always)]
            |block| &lines[block][under.clone()][12 * index..],
        );
        sum = sum
            + simd.dot_pairs(simd.shuffle(pixels, const { pair_from(0) }), [a, b])
            + simd.dot_pairs(simd.shuffle(pixels, const { pair_from(6) }), [c, d]);
    }
    sum >> BITS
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
        let lines = rows[..MOST_BLOCKS].concat();
        let resampled = |level| {
            let mut results = [[0; 123 * MOST_BLOCKS]; 3];
            down(level, &under, taps.of(20).1, &mut results[0][..355]);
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
