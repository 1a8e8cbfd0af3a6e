//! A Gaussian blur of a whole picture, with alpha premultiplied so that nothing clear bleeds.

use std::sync::Arc;

use super::gaussian::{DIRECT_SIGMA, Kernel};
use super::simd::vectorised;
use super::{Picture, Sample, Source, WideBlur, by_layout, gather, half_blur, map_rows, read_padded};
use crate::base::error::Result;

pub fn blur(source: &Source, sigma: f32) -> Result<Source> {
    let shape = source.shape();
    let source = source.clone();
    if sigma > DIRECT_SIGMA {
        return Ok(by_layout!(shape, wide(gather(&source)?, sigma)));
    }
    if sigma >= half_blur::LEAST_SIGMA && !shape.is_16_bit && !shape.alpha {
        return Ok(half_blur::blur(source, sigma));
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
