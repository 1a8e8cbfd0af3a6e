//! Changes a picture's size with a Lanczos3 filter on encoded values, alpha premultiplied.
//!
//! `fast_image_resize` serves every layout, but the usual reductions have quicker kernels that work out
//! their weights once: one for opaque 8-bit pictures, which also streams, and one for the rest.

mod deep;
mod general;
mod plain;

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::simd::Level;
use super::{Picture, Rect, Rows, Source, crop, gather, map_rows};
use crate::base::error::Result;
use plain::Resampler;

#[derive(Clone, Copy)]
struct Filter {
    weight: fn(f64) -> f64,
    support: f64,
}

const LOBES: f64 = 3.0;
const LANCZOS: Filter = Filter { weight: lanczos, support: LOBES };
const TRIANGLE: Filter = Filter { weight: |x| (1.0 - x.abs()).max(0.0), support: 1.0 };

/// From a table, since real sines took longer than the convolution.
fn lanczos(x: f64) -> f64 {
    const STEPS: f64 = 1024.0;
    static TABLE: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
        (0..=(LOBES * STEPS) as u32)
            .map(|step| f64::from(step) / STEPS)
            .map(|x| sinc(x) * sinc(x / LOBES))
            .collect()
    });
    let place = x.abs() * STEPS;
    let step = place as u32;
    match TABLE.get(step as usize..) {
        Some([left, right, ..]) => left + (right - left) * (place - f64::from(step)),
        _ => 0.0,
    }
}

/// `source` at exactly `width` by `height`. The caller checks the pixel limit.
pub fn resize(source: &dyn Rows, width: u32, height: u32) -> Result<Picture> {
    resample(source, [width, height], Rect { x: 0, y: 0, width, height }, LANCZOS)
}

/// A softer [`resize`] at a third of the cost, for a preview.
pub fn resize_roughly(source: &Source, width: u32, height: u32) -> Result<Source> {
    stream(source, [width, height], Rect { x: 0, y: 0, width, height }, TRIANGLE)
}

/// `source` shrunk, if need be, so that its long side is at most `side`.
pub fn shrink_to(source: &dyn Rows, side: u32) -> Result<Picture> {
    let shape = source.shape().within(side);
    resize(source, shape.width, shape.height)
}

/// Only `part` of what [`resize`] would give, at the cost of that part, and as a stream where that is cheap.
pub fn resize_part(source: &Source, width: u32, height: u32, part: Rect) -> Result<Source> {
    stream(source, [width, height], part, LANCZOS)
}

/// [`resize_part`] by nearest neighbour: each pixel is a copy of the one under its centre.
pub fn nearest(source: &Source, width: u32, height: u32, part: Rect) -> Result<Source> {
    let from = source.shape();
    if (from.width, from.height) == (width, height) {
        return Ok(crop(source, part));
    }
    let whole = gather(source)?;
    let under = |at: u32, from: u32, to: u32| {
        ((2 * u64::from(at) + 1) * u64::from(from) / (2 * u64::from(to))) as u32
    };
    let size = from.pixel_bytes();
    let starts: Vec<usize> = part.columns().map(|x| under(x, from.width, width) as usize * size).collect();
    Ok(map_rows(from.sized(part.width, part.height), 0, move |rows| {
        let mut strip = Picture::new(from.sized(part.width, rows.len() as u32));
        for (y, own) in rows.zip(0..) {
            let row = whole.row(under(part.y + y, from.height, height));
            for (pixel, &start) in strip.row_mut(own).chunks_mut(size).zip(&starts) {
                pixel.copy_from_slice(&row[start..start + size]);
            }
        }
        Ok(strip)
    }))
}

fn stream(source: &Source, size: [u32; 2], part: Rect, filter: Filter) -> Result<Source> {
    // A strip of a much smaller picture would need too many rows at once.
    let gentle = source.shape().height / 4 <= size[1];
    let Some(resampler) = Resampler::new(source.shape(), size, part, filter).filter(|_| gentle) else {
        return Ok(resample(source.as_ref(), size, part, filter)?.into_source());
    };
    let shape = source.shape().sized(part.width, part.height);
    let source = source.clone();
    Ok(map_rows(shape, filter.support as u32, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        resampler.fill(source.as_ref(), rows, strip.bytes_mut())?;
        Ok(strip)
    }))
}

fn resample(source: &dyn Rows, size: [u32; 2], part: Rect, filter: Filter) -> Result<Picture> {
    let from = source.shape();
    // The bands depend on the sizes alone, so every caller gets the same pixels.
    let rows_each = ((160.0 * f64::from(size[1]) / f64::from(from.height)) as u32).clamp(16, 128);
    let shape = from.sized(part.width, part.height);
    if let Some(plain) = Resampler::new(from, size, part, filter) {
        return Picture::from_strips(shape, rows_each, |rows, target| plain.fill(source, rows, target));
    }
    let general = general::Resampler::new(Level::current(), from, size, part, filter);
    Picture::from_strips(shape, rows_each, |rows, target| general.fill(source, rows, target))
}
