//! A Gaussian blur of a whole picture, with alpha premultiplied so that nothing clear bleeds.

use std::sync::Arc;

use super::gaussian::{DIRECT_SIGMA, Kernel};
use super::simd::vectorised;
use super::{Picture, Sample, Source, WideBlur, by_layout, gather, map_rows, read_padded};
use crate::base::error::Result;

/// From this sigma on, a blur is smooth enough to be computed on every second row.
const HALVING_SIGMA: f32 = 5.0;

pub fn blur(source: &Source, sigma: f32) -> Result<Source> {
    let shape = source.shape();
    let source = source.clone();
    if sigma > DIRECT_SIGMA {
        return Ok(by_layout!(shape, wide(gather(&source)?, sigma)));
    }
    if sigma >= HALVING_SIGMA && !shape.is_16_bit && !shape.alpha {
        return Ok(on_half_the_rows(source, sigma));
    }
    let fixed = Kernel::new(sigma);
    let float = Kernel::new(sigma);
    let radius = float.radius();
    Ok(map_rows(shape, source.reach() + radius, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        let padded = read_padded(source.as_ref(), rows, radius)?;
        if !shape.is_16_bit && !shape.alpha {
            in_fixed_point(&padded, &fixed, &mut strip);
        } else {
            by_layout!(shape, in_floats(&padded, &float, &mut strip));
        }
        Ok(strip)
    }))
}

fn in_fixed_point(padded: &Picture, kernel: &Kernel<u16>, strip: &mut Picture) {
    let channels = strip.shape().channels();
    let size = (strip.width() as usize, strip.height() as usize, channels);
    vectorised(
        #[inline(always)]
        || {
            kernel.blur(
                size,
                #[inline(always)]
                |y, x, lanes| {
                    for (lane, &sample) in lanes.iter_mut().zip(&padded.row(y as u32)[x * channels..]) {
                        *lane = u16::from(sample) << 7;
                    }
                },
                #[inline(always)]
                |y, lanes| {
                    for (sample, &lane) in strip.row_mut(y as u32).iter_mut().zip(lanes) {
                        *sample = (lane.wrapping_add(64) >> 7) as u8;
                    }
                },
            );
        },
    );
}

/// Rows are halved with the weights 1 3 3 1, blurred, and doubled with the same weights. That takes
/// under half of the work, and stays within one level of blurring every row.
fn on_half_the_rows(source: Source, sigma: f32) -> Source {
    // Halving and doubling each add a variance of three quarters.
    let down = Kernel::<u16>::new((sigma * sigma - 1.5).sqrt() / 2.0);
    let across = Kernel::new(sigma);
    let shape = source.shape();
    let margin = 2 * down.radius() + 3;
    // The margin costs only its halving, so strips can be short enough to need little memory.
    map_rows(shape, source.reach() + margin / 2, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        // Pairs of rows start at even ones, wherever the strip does.
        let top = rows.start / 2 * 2;
        let pairs = rows.end.div_ceil(2) - rows.start / 2;
        let real = top.saturating_sub(margin)..(top + 2 * pairs + margin).min(shape.height);
        let band = source.read(real.clone())?;
        let row = |y: usize| band.row((top + y as u32).saturating_sub(margin).min(real.end - 1) - real.start);
        let mut above = vec![0; shape.row_bytes()];
        vectorised(
            #[inline(always)]
            || {
                down.blur_with(
                    &across,
                    (shape.width as usize, pairs as usize + 2, 3),
                    #[inline(always)]
                    |pair, x, lanes| halve([0, 1, 2, 3].map(|k| &row(2 * pair + k)[3 * x..]), lanes),
                    #[inline(always)]
                    |pair, below| {
                        // Between two pairs lie the second row of one and the first row of the next.
                        for (back, near, far) in [(3, &above[..], below), (2, below, &above[..])] {
                            if let Some(y) =
                                (top + 2 * pair as u32).checked_sub(back).filter(|y| rows.contains(y))
                            {
                                double(near, far, strip.row_mut(y - rows.start));
                            }
                        }
                        above.copy_from_slice(below);
                    },
                );
            },
        );
        Ok(strip)
    })
}

#[inline(always)]
fn halve([a, b, c, d]: [&[u8]; 4], lanes: &mut [u16]) {
    for ((((lane, &a), &b), &c), &d) in lanes.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *lane = (u16::from(a) + 3 * (u16::from(b) + u16::from(c)) + u16::from(d)) << 4;
    }
}

#[inline(always)]
fn double(near: &[u16], far: &[u16], row: &mut [u8]) {
    for ((sample, &near), &far) in row.iter_mut().zip(near).zip(far) {
        *sample = ((near - (near >> 2) + (far >> 2) + 64) >> 7) as u8;
    }
}

fn in_floats<T: Sample, const N: usize>(padded: &Picture, kernel: &Kernel<f32>, strip: &mut Picture) {
    let (width, height) = (strip.width() as usize, strip.height() as usize);
    let (from, to) = (padded.pixels::<T, N>(), strip.pixels_mut::<T, N>());
    let load = |y: usize, x: usize, lanes: &mut [f32]| {
        for (lanes, pixel) in lanes.as_chunks_mut::<N>().0.iter_mut().zip(&from[y * width + x..]) {
            *lanes = premultiplied(pixel);
        }
    };
    kernel.blur((width, height, N), load, |y, lanes| {
        for (pixel, lanes) in to[y * width..].iter_mut().zip(lanes.as_chunks::<N>().0) {
            *pixel = straight(*lanes);
        }
    });
}

fn wide<T: Sample, const N: usize>(whole: Arc<Picture>, sigma: f32) -> Source {
    let shape = whole.shape();
    let pixels = whole.pixels::<T, N>();
    let width = shape.width as usize;
    let channels: [WideBlur; N] = std::array::from_fn(|channel| {
        WideBlur::new(shape.width, shape.height, sigma, |x, y| {
            let pixel = &pixels[y as usize * width + x as usize];
            pixel[channel].level() * if N == 4 && channel < 3 { pixel[N - 1].unit() } else { 1.0 }
        })
    });
    map_rows(shape, 0, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        let mut lines: [Vec<f32>; N] = std::array::from_fn(|_| vec![0.0; width]);
        for (y, row) in rows.zip(strip.pixels_mut::<T, N>().chunks_mut(width)) {
            channels.iter().zip(&mut lines).for_each(|(channel, line)| channel.fill_row(y, line));
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = straight(std::array::from_fn(|channel| lines[channel][x]));
            }
        }
        Ok(strip)
    })
}

/// A pixel's levels with its colour scaled by its alpha.
#[inline(always)]
pub fn premultiplied<T: Sample, const N: usize>(pixel: &[T; N]) -> [f32; N] {
    let alpha = if N == 4 { pixel[N - 1].unit() } else { 1.0 };
    std::array::from_fn(|channel| pixel[channel].level() * if channel < 3 { alpha } else { 1.0 })
}

/// The inverse of [`premultiplied`], rounded.
#[inline(always)]
pub fn straight<T: Sample, const N: usize>(levels: [f32; N]) -> [T; N] {
    let gain = if N == 4 { T::FULL / levels[N - 1].max(1e-6) } else { 1.0 };
    std::array::from_fn(|channel| T::nearest(levels[channel] * if channel < 3 { gain } else { 1.0 }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    #[test]
    fn halving_the_rows_changes_nothing_visible_however_they_are_read() {
        let lines = Picture::from_fn(Shape::rgb8(50, 91), |x, y| {
            [f32::from(y % 2 == y / 40 % 2), f32::from(y == 45), f32::from(x > y), 1.0]
        });
        let quick = blur(&lines.clone().into_source(), 5.0).unwrap();
        let exact = blur(&lines.convert(false, true).into_source(), 5.0).unwrap();
        let whole = quick.read(0..91).unwrap();
        let exact = exact.read(0..91).unwrap().convert(false, false);
        assert!(whole.bytes().iter().zip(exact.bytes()).all(|(a, b)| a.abs_diff(*b) <= 1));
        assert!((0..91).all(|y| quick.read(y..y + 1).unwrap().bytes() == whole.row(y)));
    }
}
