//! A wide Gaussian blur of opaque 8-bit pixels, computed on every second row.
//!
//! Rows are halved with the weights 1 3 3 1, blurred, and doubled with the same weights. That takes
//! under half of the work, and stays within one level of blurring every row.

use super::gaussian::{Kernel, Wide};
use super::row_window::RowWindow;
use super::simd::{Level, vectorised};
use super::{Picture, Source, map_rows};

/// From this sigma on, a blur is smooth enough to be computed on every second row.
pub const LEAST_SIGMA: f32 = 5.0;

pub fn blur(source: Source, sigma: f32) -> Source {
    // Halving and doubling each add a variance of three quarters.
    let down = Kernel::<u16>::new((sigma * sigma - 1.5).sqrt() / 2.0);
    let radius = down.radius();
    let wide = Wide { down, across: Kernel::new(sigma) };
    let shape = source.shape();
    let lanes = shape.row_bytes();
    // The rows beyond a strip cost only their halving, so strips can be short enough to need little memory.
    map_rows(shape, source.reach() + radius + 1, move |rows| {
        // A half row stands for a pair that starts at an even row, wherever the strip does. Doubling needs one
        // more at each end.
        let pairs = i64::from(rows.start / 2) - 1..i64::from(rows.end.div_ceil(2)) + 1;
        let radius = i64::from(radius);
        let row = |pair: i64, k: i64| (2 * pair - 1 + k).clamp(0, (shape.height - 1).into()) as u32;
        let mut window =
            RowWindow::new(source.as_ref(), row(pairs.start - radius, 0)..row(pairs.end - 1 + radius, 3) + 1);
        let mut samples = Vec::with_capacity(rows.len() * lanes);
        let mut above = vec![0; lanes];
        wide.blur(
            Level::current(),
            (shape.width as usize, (pairs.end - pairs.start) as usize),
            |index, lanes| {
                let pair = pairs.start - radius + index as i64;
                window.advance(row(pair, 0)..row(pair, 3) + 1)?;
                halve([0, 1, 2, 3].map(|k| window.row(row(pair, k))), lanes);
                Ok(())
            },
            |index, below| {
                // Between two pairs lie the second row of one and the first row of the next.
                let first = 2 * (pairs.start + index as i64);
                for (y, near, far) in [(first - 1, &above[..], below), (first, below, &above[..])] {
                    if u32::try_from(y).is_ok_and(|y| rows.contains(&y)) {
                        // Clearing a row just before it is filled, and not all at the start, keeps it in the cache.
                        let start = samples.len();
                        samples.resize(start + lanes, 0);
                        double(near, far, &mut samples[start..]);
                    }
                }
                above.copy_from_slice(below);
            },
        )?;
        Ok(Picture::from_samples(shape.sized(shape.width, rows.len() as u32), samples))
    })
}

fn halve([a, b, c, d]: [&[u8]; 4], lanes: &mut [u16]) {
    vectorised(
        #[inline(always)]
        || {
            for ((((lane, &a), &b), &c), &d) in lanes.iter_mut().zip(a).zip(b).zip(c).zip(d) {
                *lane = (u16::from(a) + 3 * (u16::from(b) + u16::from(c)) + u16::from(d)) << 4;
            }
        },
    );
}

fn double(near: &[u16], far: &[u16], row: &mut [u8]) {
    vectorised(
        #[inline(always)]
        || {
            for ((sample, &near), &far) in row.iter_mut().zip(near).zip(far) {
                *sample = ((near - (near >> 2) + (far >> 2) + 64) >> 7) as u8;
            }
        },
    );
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
