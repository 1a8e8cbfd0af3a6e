//! Resampling for any layout and any scale. It works in 16 bits, since premultiplying in eight
//! would lose the colour of faint pixels.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U16x3, U16x4};
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

use super::Filter;
use crate::base::error::{Error, Result};
use crate::pixels::{Picture, Rect, Rows, Sample, Shape};

/// The filter overshoots at an edge. Were alpha clipped there and colour not, the edge would glow.
const HEADROOM: f32 = 0.8;
const MAX_INTERMEDIATE_PIXELS: u64 = 25_000_000;

/// Sets `target` to `part` of `source` as it would be at `size`.
pub(super) fn fill(
    source: &dyn Rows,
    size: [u32; 2],
    part: Rect,
    filter: Filter,
    target: &mut [u8],
) -> Result<()> {
    let from = source.shape();
    let across = f64::from(from.width) / f64::from(size[0]);
    let down = f64::from(from.height) / f64::from(size[1]);
    let left = f64::from(part.x) * across;
    let top = f64::from(part.y) * down;
    let bottom = f64::from(part.bottom()) * down;
    let support = filter.support * down.max(1.0);
    let first = (top - support).floor().max(0.0) as u32;
    let last = ((bottom + support).ceil() as u32).min(from.height);
    // Rounding must not push the window past the band.
    let offset = top - f64::from(first);
    let breadth = (f64::from(part.width) * across).min(f64::from(from.width) - left);
    let span = (bottom - top).min(f64::from(last - first) - offset);
    let filter =
        fast_image_resize::Filter::new("ours", filter.weight, filter.support).map_err(Error::internal)?;
    let options =
        ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Custom(filter))).use_alpha(false);
    let band = source.read(first..last)?;
    let shape = from.sized(part.width, part.height);
    // The crate widens first. Where that would take much memory, the band is first made as low as the result.
    let band = if across < 1.0
        && down > 1.0
        && u64::from(part.width) * u64::from(last - first) > MAX_INTERMEDIATE_PIXELS
    {
        let lower = from.sized(from.width, part.height);
        let lower = resize_band(band, lower, &options.crop(0.0, offset, from.width.into(), span))?;
        resize_band(lower, shape, &options.crop(left, 0.0, breadth, part.height.into()))?
    } else {
        resize_band(band, shape, &options.crop(left, offset, breadth, span))?
    };
    target.copy_from_slice(band.bytes());
    Ok(())
}

fn resize_band(band: Picture, shape: Shape, options: &ResizeOptions) -> Result<Picture> {
    let deep = Shape { is_16_bit: true, ..shape };
    let mut band = band.convert(shape.alpha, true);
    if !shape.alpha {
        return Ok(convolve::<U16x3>(&band, deep, options)?.convert(false, shape.is_16_bit));
    }
    scale_pixels(&mut band, |alpha| [alpha * HEADROOM, HEADROOM]);
    let mut resized = convolve::<U16x4>(&band, deep, options)?;
    scale_pixels(&mut resized, |alpha| [if alpha > 0.0 { alpha.recip() } else { 0.0 }, HEADROOM.recip()]);
    Ok(resized.convert(true, shape.is_16_bit))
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
