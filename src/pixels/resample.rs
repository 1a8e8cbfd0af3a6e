//! Changes a picture's size with a Lanczos3 filter on encoded values, alpha premultiplied.

use std::f64::consts::PI;
use std::sync::LazyLock;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8x3, U16x3, U16x4};
use fast_image_resize::{Filter, FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

use super::{Picture, Rect, Rows, Sample, Shape};
use crate::error::{Error, Result};

const LOBES: f64 = 3.0;
/// The filter overshoots at an edge. Were alpha clipped there and colour not, the edge would glow.
const HEADROOM: f32 = 0.8;

/// `source` at exactly `width` by `height`. The caller checks the pixel limit.
pub fn resize(source: &dyn Rows, width: u32, height: u32) -> Result<Picture> {
    resize_part(source, width, height, Rect { x: 0, y: 0, width, height })
}

/// Only `part` of what [`resize`] would give, at the cost of that part.
pub fn resize_part(source: &dyn Rows, width: u32, height: u32, part: Rect) -> Result<Picture> {
    resample(source, width, height, part, Filter::new("Lanczos3", lanczos, LOBES).map_err(Error::internal)?)
}

/// A softer [`resize`] at a third of the cost, for a preview.
pub fn resize_roughly(source: &dyn Rows, width: u32, height: u32) -> Result<Picture> {
    let triangle = Filter::new("triangle", |x| (1.0 - x.abs()).max(0.0), 1.0).map_err(Error::internal)?;
    resample(source, width, height, Rect { x: 0, y: 0, width, height }, triangle)
}

/// The weights are worked out again for each band, which with real sines took longer than the convolution.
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

fn resample(source: &dyn Rows, width: u32, height: u32, part: Rect, filter: Filter) -> Result<Picture> {
    let from = source.shape();
    let across = f64::from(from.width) / f64::from(width);
    let left = f64::from(part.x) * across;
    let breadth = (f64::from(part.width) * across).min(f64::from(from.width) - left);
    let scale = f64::from(from.height) / f64::from(height);
    let support = filter.support() * scale.max(1.0);
    // The bands depend on the sizes alone, so every caller gets the same pixels.
    let rows_each = ((160.0 / scale) as u32).clamp(16, 128);
    Picture::from_strips(from.sized(part.width, part.height), rows_each, |rows, target| {
        let (top, bottom) = (f64::from(part.y + rows.start) * scale, f64::from(part.y + rows.end) * scale);
        let first = (top - support).floor().max(0.0) as u32;
        let last = ((bottom + support).ceil() as u32).min(from.height);
        let offset = top - f64::from(first);
        let span = (bottom - top).min(f64::from(last - first) - offset);
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::Custom(filter)))
            .use_alpha(false)
            .crop(left, offset, breadth, span);
        let band =
            resize_band(source.read(first..last)?, from.sized(part.width, rows.len() as u32), &options)?;
        target.copy_from_slice(band.bytes());
        Ok(())
    })
}

/// `source` shrunk, if need be, so that its long side is at most `side`.
pub fn shrink_to(source: &dyn Rows, side: u32) -> Result<Picture> {
    let shape = source.shape().within(side);
    resize(source, shape.width, shape.height)
}

fn resize_band(band: Picture, shape: Shape, options: &ResizeOptions) -> Result<Picture> {
    match (shape.alpha, shape.deep) {
        (false, false) => convolve::<U8x3>(&band, shape, options),
        (false, true) => convolve::<U16x3>(&band, shape, options),
        // Premultiplying in eight bits would lose the colour of faint pixels.
        (true, _) => {
            let mut band = band.convert(true, true);
            scale_pixels(&mut band, |alpha| [alpha * HEADROOM, HEADROOM]);
            let mut resized = convolve::<U16x4>(&band, Shape { deep: true, ..shape }, options)?;
            scale_pixels(&mut resized, |alpha| {
                [if alpha > 0.0 { alpha.recip() } else { 0.0 }, HEADROOM.recip()]
            });
            Ok(resized.convert(true, shape.deep))
        }
    }
}

/// Multiplies colour and alpha by the two factors that `factors_for` gives for a pixel's alpha.
fn scale_pixels(picture: &mut Picture, factors_for: impl Fn(f32) -> [f32; 2]) {
    for pixel in picture.pixels_mut::<u16, 4>() {
        let factors = factors_for(pixel[3].unit());
        *pixel = std::array::from_fn(|channel| u16::nearest(pixel[channel].level() * factors[channel / 3]));
    }
}

fn convolve<P: PixelTrait>(band: &Picture, shape: Shape, options: &ResizeOptions) -> Result<Picture> {
    let mut resized = Picture::new(shape);
    let from = TypedImageRef::<P>::from_buffer(band.width(), band.height(), band.bytes());
    let to = TypedImage::<P>::from_buffer(shape.width, shape.height, resized.bytes_mut());
    let (from, mut to) = (from.map_err(Error::internal)?, to.map_err(Error::internal)?);
    Resizer::new().resize_typed(&from, &mut to, options).map_err(Error::internal)?;
    Ok(resized)
}
