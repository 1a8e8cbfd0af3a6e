//! A wide Gaussian blur of opaque 8-bit pixels, computed at half the size.
//!
//! The picture is halved both ways with the weights 1 3 3 1, blurred, and doubled with the same weights.
//! That takes a fifth of the work, and stays within one level of blurring at full size.

use std::ops::Range;

use super::gaussian::Kernel;
use super::row_window::RowWindow;
use super::simd::vectorised;
use super::{Picture, Rows, Source, map_rows};
use crate::base::error::Result;

/// From this sigma on, a blur is smooth enough.
pub const LEAST_SIGMA: f32 = 5.0;
/// Half pixels that share one check of their bounds.
const GROUP: usize = 8;

pub fn blur(source: Source, sigma: f32) -> Source {
    // Halving and doubling each add a variance of three quarters.
    let kernel = Kernel::<u16>::new((sigma * sigma - 1.5).sqrt() / 2.0);
    let shape = source.shape();
    // The margin costs only its halving, so strips can be short enough to need little memory.
    map_rows(shape, source.reach() + kernel.radius() + 2, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        // A half row stands for a pair that starts at an even row, wherever the strip does. Doubling needs one
        // more at each end.
        let pairs = i64::from(rows.start / 2) - 1..i64::from(rows.end.div_ceil(2)) + 1;
        let radius = i64::from(kernel.radius());
        let halved = halved(source.as_ref(), pairs.start - radius..pairs.end + radius)?;
        let lanes = 3 * half_width(shape.width);
        let mut above = vec![0; 2 * lanes + 1];
        let mut below = above.clone();
        let mut line = vec![0; lanes + 4];
        vectorised(
            #[inline(always)]
            || {
                kernel.blur(
                    (lanes / 3, (pairs.end - pairs.start) as usize, 3),
                    #[inline(always)]
                    |y, x, tile| tile.copy_from_slice(&halved[y * lanes + 3 * x..][..tile.len()]),
                    #[inline(always)]
                    |index, blurred| {
                        line.iter_mut().zip(blurred).for_each(|(lane, blurred)| *lane = (blurred + 1) >> 1);
                        double_across(&line, &mut below);
                        // Between two pairs lie the second row of one and the first row of the next.
                        let first = 2 * (pairs.start + index as i64);
                        for (y, near, far) in [(first - 1, &above, &below), (first, &below, &above)] {
                            if let Some(y) = u32::try_from(y).ok().filter(|y| rows.contains(y)) {
                                double_down(&near[3..], &far[3..], strip.row_mut(y - rows.start));
                            }
                        }
                        std::mem::swap(&mut above, &mut below);
                    },
                );
            },
        );
        Ok(strip)
    })
}

/// The pixels in a half row. At least one at each end lies outside the picture, and is purely its edge.
fn half_width(width: u32) -> usize {
    (width.div_ceil(2) as usize + 2).next_multiple_of(GROUP)
}

/// The given half rows, end to end, as levels times 128.
fn halved(source: &dyn Rows, pairs: Range<i64>) -> Result<Vec<u16>> {
    const MARGIN: usize = 3 * 3;
    let shape = source.shape();
    let lanes = 3 * half_width(shape.width);
    let row = |pair: i64, k: i64| (2 * pair - 1 + k).clamp(0, (shape.height - 1).into()) as u32;
    let mut window = RowWindow::new(source, row(pairs.start, 0)..row(pairs.end - 1, 3) + 1);
    let mut halved = vec![0; lanes * (pairs.end - pairs.start) as usize + 1];
    let mut line = vec![0; 2 * lanes + MARGIN];
    for (index, pair) in pairs.enumerate() {
        window.advance(row(pair, 0)..row(pair, 3) + 1)?;
        let rows = [0, 1, 2, 3].map(|k| window.row(row(pair, k)));
        vectorised(
            #[inline(always)]
            || {
                halve_down(rows, &mut line[MARGIN..]);
                (0..MARGIN).rev().for_each(|lane| line[lane] = line[lane + 3]);
                (MARGIN + shape.row_bytes()..line.len()).for_each(|lane| line[lane] = line[lane - 3]);
                halve_across(&line, &mut halved[index * lanes..][..=lanes]);
            },
        );
    }
    Ok(halved)
}

/// To levels times 16.
#[inline(always)]
fn halve_down([a, b, c, d]: [&[u8]; 4], lanes: &mut [u16]) {
    for ((((lane, &a), &b), &c), &d) in lanes.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *lane = 2 * (u16::from(a) + 3 * (u16::from(b) + u16::from(c)) + u16::from(d));
    }
}

/// A pixel's channels travel together in one word, whose fourth lane the next pixel overwrites.
#[inline(always)]
fn pixel(lanes: &[u16], x: usize) -> u64 {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes[3 * x..3 * x + 4]))
}

#[inline(always)]
fn set_pixel(lanes: &mut [u16], x: usize, pixel: u64) {
    lanes[3 * x..3 * x + 4].copy_from_slice(&bytemuck::cast::<_, [u16; 4]>(pixel));
}

/// Multiplies by 8.
#[inline(always)]
fn halve_across(line: &[u16], halved: &mut [u16]) {
    for start in (0..halved.len() - 1).step_by(3 * GROUP) {
        let from = &line[2 * start..][..6 * GROUP + 7];
        let to = &mut halved[start..][..=3 * GROUP];
        for x in 0..GROUP {
            let inner = pixel(from, 2 * x + 1) + pixel(from, 2 * x + 2);
            set_pixel(to, x, pixel(from, 2 * x) + 3 * inner + pixel(from, 2 * x + 3));
        }
    }
}

/// Multiplies by 4. The first pixel of `doubled` lies left of the picture.
#[inline(always)]
fn double_across(line: &[u16], doubled: &mut [u16]) {
    for start in (0..line.len() - 4).step_by(3 * GROUP) {
        let from = &line[start..][..3 * GROUP + 4];
        let to = &mut doubled[2 * start..][..=6 * GROUP];
        for x in 0..GROUP {
            let (left, right) = (pixel(from, x), pixel(from, x + 1));
            set_pixel(to, 2 * x, 3 * left + right);
            set_pixel(to, 2 * x + 1, left + 3 * right);
        }
    }
}

/// From levels times 256.
#[inline(always)]
fn double_down(near: &[u16], far: &[u16], row: &mut [u8]) {
    for ((sample, &near), &far) in row.iter_mut().zip(near).zip(far) {
        *sample = ((near - (near >> 2) + (far >> 2) + 128) >> 8) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    #[test]
    fn halving_changes_nothing_visible_however_the_rows_are_read() {
        type Pattern = fn(u32, u32) -> [bool; 3];
        let patterns: [Pattern; 3] = [
            |x, y| [y % 2 == y / 40 % 2, y == 45, x > y],
            |x, y| [x % 2 == x / 30 % 2, x == 0 || y == 0, (x + y) % 2 == 0],
            |x, y| [true, x >= 49 || y == 90, x % 4 < 2],
        ];
        for (pattern, (width, height, sigma)) in patterns
            .into_iter()
            .flat_map(|it| [(50, 91, 5.0), (77, 60, 12.0), (1, 1, 8.0)].map(|size| (it, size)))
        {
            let lines = Picture::from_fn(Shape::rgb8(width, height), |x, y| {
                let [red, green, blue] = pattern(x, y).map(f32::from);
                [red, green, blue, 1.0]
            });
            let quick = blur(lines.clone().into_source(), sigma);
            let exact = crate::pixels::blur::blur(&lines.convert(false, true).into_source(), sigma).unwrap();
            let whole = quick.read(0..height).unwrap();
            let exact = exact.read(0..height).unwrap();
            let errors = whole.bytes().iter().zip(exact.samples::<u16>());
            let worst =
                errors.map(|(&a, &b)| (f32::from(a) - f32::from(b) / 257.0).abs()).fold(0.0, f32::max);
            assert!(worst < 1.0, "{width}x{height}: {worst}");
            assert!((0..height).all(|y| quick.read(y..y + 1).unwrap().bytes() == whole.row(y)));
        }
    }
}
