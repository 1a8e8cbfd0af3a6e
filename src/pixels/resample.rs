//! Changes a picture's size with a Lanczos3 filter on encoded values, alpha premultiplied.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8x3, U16x3, U16x4};
use fast_image_resize::{PixelTrait, ResizeOptions, Resizer};

use super::{Picture, Rect, Rows, Sample, Shape};
use crate::error::{Error, Result};

const LOBES: f64 = 3.0;

/// `source` at exactly `width` by `height`. The caller checks the pixel limit.
pub fn resize(source: &dyn Rows, width: u32, height: u32) -> Result<Picture> {
    resize_part(source, width, height, Rect { x: 0, y: 0, width, height })
}

/// Only `part` of what [`resize`] would give, at the cost of that part.
pub fn resize_part(source: &dyn Rows, width: u32, height: u32, part: Rect) -> Result<Picture> {
    let from = source.shape();
    let across = f64::from(from.width) / f64::from(width);
    let left = f64::from(part.x) * across;
    let breadth = (f64::from(part.width) * across).min(f64::from(from.width) - left);
    let scale = f64::from(from.height) / f64::from(height);
    let support = LOBES * scale.max(1.0);
    // The bands depend on the sizes alone, so every caller gets the same pixels.
    let rows_each = ((256.0 / scale) as u32).clamp(16, 256);
    Picture::from_strips(from.sized(part.width, part.height), rows_each, |rows, target| {
        let (top, bottom) = (f64::from(part.y + rows.start) * scale, f64::from(part.y + rows.end) * scale);
        let first = (top - support).floor().max(0.0) as u32;
        let last = ((bottom + support).ceil() as u32).min(from.height);
        let offset = top - f64::from(first);
        let span = (bottom - top).min(f64::from(last - first) - offset);
        let options = ResizeOptions::new().use_alpha(false).crop(left, offset, breadth, span);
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
            scale_colour(&mut band, |alpha| alpha);
            let mut resized = convolve::<U16x4>(&band, Shape { deep: true, ..shape }, options)?;
            scale_colour(&mut resized, |alpha| if alpha > 0.0 { alpha.recip() } else { 0.0 });
            Ok(resized.convert(true, shape.deep))
        }
    }
}

fn scale_colour(picture: &mut Picture, factor_for: impl Fn(f32) -> f32) {
    for pixel in picture.pixels_mut::<u16, 4>().iter_mut().filter(|pixel| pixel[3] < u16::MAX) {
        let factor = factor_for(pixel[3].unit());
        pixel[..3].iter_mut().for_each(|sample| *sample = u16::nearest(sample.level() * factor));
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
