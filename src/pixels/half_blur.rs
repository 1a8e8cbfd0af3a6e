//! A wide Gaussian blur of opaque 8-bit pixels, computed at half the size.
//!
//! The picture is halved both ways with the weights 1 3 3 1, blurred, and doubled with the same weights.
//! That takes a fifth of the work, and stays within one level of blurring at full size.

use std::ops::Range;

use super::gaussian::Kernel;
use super::row_window::RowWindow;
use super::simd::{Level, join_channels, split_channels, vectorised};
use super::{Picture, Rows, Source, map_rows};
use crate::base::error::Result;

/// From this sigma on, a blur is smooth enough.
pub const LEAST_SIGMA: f32 = 5.0;

pub fn blur(source: Source, sigma: f32) -> Source {
    // Halving and doubling each add a variance of three quarters.
    let kernel = Kernel::<u16>::new((sigma * sigma - 1.5).sqrt() / 2.0);
    let shape = source.shape();
    let layout = Layout { width: shape.width as usize, margin: kernel.radius() as usize + 2 };
    // The rows beyond a strip cost only their halving, so strips can be short enough to need little memory.
    map_rows(shape, source.reach() + kernel.radius() + 2, move |rows| {
        // A half row stands for a pair that starts at an even row, wherever the strip does. Doubling needs one
        // more at each end.
        let pairs = i64::from(rows.start / 2) - 1..i64::from(rows.end.div_ceil(2)) + 1;
        let radius = i64::from(kernel.radius());
        let halved = layout.halved(source.as_ref(), pairs.start - radius..pairs.end + radius)?;
        let lanes = layout.lanes();
        let mut above = vec![0; lanes];
        let mut scratch = (vec![0; lanes], vec![[0; 2]; lanes]);
        let mut row = vec![0; shape.row_bytes()];
        let mut samples = Vec::with_capacity(rows.len() * row.len());
        kernel.blur(
            (lanes, (pairs.end - pairs.start) as usize, 1),
            |y, x, tile| tile.copy_from_slice(&halved[y * lanes + x..][..tile.len()]),
            |index, below| {
                // Between two pairs lie the second row of one and the first row of the next.
                let first = 2 * (pairs.start + index as i64);
                for (y, near, far) in [(first - 1, &above[..], below), (first, below, &above[..])] {
                    if u32::try_from(y).is_ok_and(|y| rows.contains(&y)) {
                        layout.double(near, far, &mut scratch, &mut row);
                        samples.extend_from_slice(&row);
                    }
                }
                above.copy_from_slice(below);
            },
        );
        Ok(Picture::from_samples(shape.sized(shape.width, rows.len() as u32), samples))
    })
}

/// A half row holds the three channels one after another, so that it is blurred as one grey row.
#[derive(Clone, Copy)]
struct Layout {
    /// That of the picture.
    width: usize,
    /// Half pixels at each end of a channel, which repeat its edge and keep it from the next.
    margin: usize,
}

impl Layout {
    fn lanes(self) -> usize {
        3 * (self.width.div_ceil(2) + 2 * self.margin)
    }

    /// The given half rows, end to end, as levels times 128.
    fn halved(self, source: &dyn Rows, pairs: Range<i64>) -> Result<Vec<u16>> {
        let lanes = self.lanes();
        let last = i64::from(source.shape().height - 1);
        let rows = (2 * pairs.start - 1..2 * pairs.end + 1).map(|y| y.clamp(0, last) as u32);
        let mut window =
            RowWindow::new(source, rows.clone().min().unwrap_or(0)..rows.clone().max().unwrap_or(0) + 1);
        let mut samples = vec![0; 2 * lanes + 2];
        let mut latest = [(); 4].map(|()| vec![0; lanes]);
        let mut halved = Vec::with_capacity(lanes * (pairs.end - pairs.start) as usize);
        for (index, y) in rows.enumerate() {
            window.advance(y..y + 1)?;
            latest.rotate_left(1);
            self.halve_across(window.row(y), &mut samples, &mut latest[3]);
            if index >= 3 && index % 2 == 1 {
                let [a, b, c, d] = &latest;
                let sums = a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| 2 * (a + 3 * (b + c) + d));
                vectorised(
                    #[inline(always)]
                    || halved.extend(sums),
                );
            }
        }
        Ok(halved)
    }

    /// Sets `halved` to `row` as levels times 8. `samples` is room to work in.
    fn halve_across(self, row: &[u8], samples: &mut [u8], halved: &mut [u16]) {
        // Starting one sample late makes each result the sum of two whole pairs.
        let (reds, rest) = samples[1..].split_at_mut(2 * self.lanes() / 3);
        let (greens, blues) = rest.split_at_mut(reds.len());
        let left = 2 * self.margin;
        let mut planes = [reds, greens, blues];
        split_channels(
            Level::current(),
            row.as_chunks().0,
            planes.each_mut().map(|plane| &mut plane[left..]),
        );
        for plane in planes {
            let (first, last) = (plane[left], plane[left + self.width - 1]);
            plane[..left].fill(first);
            plane[left + self.width..].fill(last);
        }
        let pairs = samples.as_chunks().0;
        vectorised(
            #[inline(always)]
            || {
                for ((sum, &left), &right) in halved.iter_mut().zip(pairs).zip(&pairs[1..]) {
                    let (left, right) = (u16::from_le_bytes(left), u16::from_le_bytes(right));
                    *sum = (left & 255) + 3 * ((left >> 8) + (right & 255)) + (right >> 8);
                }
            },
        );
    }

    /// Sets `row` from the half rows on either side of it.
    fn double(
        self,
        near: &[u16],
        far: &[u16],
        (between, pairs): &mut (Vec<u16>, Vec<[u8; 2]>),
        row: &mut [u8],
    ) {
        vectorised(
            #[inline(always)]
            || {
                // Levels times 64, each with its share of the half that rounds the result.
                for ((lane, &near), &far) in between.iter_mut().zip(near).zip(far) {
                    *lane = (near - (near >> 2) + (far >> 2) + 64) >> 1;
                }
                let neighbours = between.iter().zip(&between[1..]).zip(&between[2..]);
                for (pair, ((before, own), after)) in pairs[1..].iter_mut().zip(neighbours) {
                    *pair = ((3 * own + before) >> 8 | (3 * own + after) & 0xFF00).to_le_bytes();
                }
            },
        );
        let planes =
            [0, 1, 2].map(|channel| pairs[channel * self.lanes() / 3 + self.margin..].as_flattened());
        join_channels(Level::current(), planes, row.as_chunks_mut().0);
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
