//! Resampling for any layout and any scale. It works in 16 bits, since premultiplying in eight
//! would lose the colour of faint pixels.

use std::ops::Range;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U16x3, U16x4};
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

use super::Filter;
use super::deep::{self, Axis, HEADROOM};
use crate::base::error::{Error, Result};
use crate::pixels::simd::{Level, dispatch};
use crate::pixels::{Picture, Rect, Rows, Sample, Shape, by_layout};

const MAX_INTERMEDIATE_PIXELS: u64 = 25_000_000;

/// Makes `part` of a picture as it would be at another size.
pub struct Resampler {
    part: Rect,
    filter: Filter,
    /// Source pixels for each pixel of the result.
    across: f64,
    down: f64,
    /// The source columns that `part` stands for.
    left: f64,
    breadth: f64,
    /// The weights of the vector kernel, if it suits.
    columns: Option<Axis>,
    level: Level,
}

impl Resampler {
    pub fn new(level: Level, from: Shape, size: [u32; 2], part: Rect, filter: Filter) -> Self {
        let across = f64::from(from.width) / f64::from(size[0]);
        let down = f64::from(from.height) / f64::from(size[1]);
        let left = f64::from(part.x) * across;
        let breadth = (f64::from(part.width) * across).min(f64::from(from.width) - left);
        let columns = Axis::new(from.width, left, breadth, part.width, filter);
        Self { part, filter, across, down, left, breadth, columns, level }
    }

    /// Sets `target` to the given rows of the part.
    pub fn fill(&self, source: &dyn Rows, rows: Range<u32>, target: &mut [u8]) -> Result<()> {
        let Self { part, filter, across, down, left, breadth, .. } = *self;
        let from = source.shape();
        let top = f64::from(part.y + rows.start) * down;
        let bottom = f64::from(part.y + rows.end) * down;
        let support = filter.support * down.max(1.0);
        let first = (top - support).floor().max(0.0) as u32;
        let last = ((bottom + support).ceil() as u32).min(from.height);
        // Rounding must not push the window past the band.
        let offset = top - f64::from(first);
        let span = (bottom - top).min(f64::from(last - first) - offset);
        let custom =
            fast_image_resize::Filter::new("ours", filter.weight, filter.support).map_err(Error::internal)?;
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::Custom(custom)))
            .use_alpha(false);
        let band = source.read(first..last)?;
        let shape = from.sized(part.width, rows.len() as u32);
        // Rows are widened first. Where that would take much memory, the band is first made as low as the result.
        let is_lowered = across < 1.0
            && down > 1.0
            && u64::from(part.width) * u64::from(last - first) > MAX_INTERMEDIATE_PIXELS;
        if let Some(columns) = self.columns.as_ref().filter(|_| !is_lowered)
            && let Some(rows) = Axis::new(band.height(), offset, span, shape.height, filter)
            && by_layout!(shape, self.vector(&band, columns, &rows, target)).is_some()
        {
            return Ok(());
        }
        let band = if is_lowered {
            let lower = from.sized(from.width, shape.height);
            let lower = resize_band(band, lower, &options.crop(0.0, offset, from.width.into(), span))?;
            resize_band(lower, shape, &options.crop(left, 0.0, breadth, shape.height.into()))?
        } else {
            resize_band(band, shape, &options.crop(left, offset, breadth, span))?
        };
        target.copy_from_slice(band.bytes());
        Ok(())
    }

    fn vector<T: Sample, const N: usize>(
        &self,
        band: &Picture,
        columns: &Axis,
        rows: &Axis,
        target: &mut [u8],
    ) -> Option<()> {
        dispatch!(self.level, simd => deep::convolve::<_, T, N>(simd, band, columns, rows, target))
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::resample::{LANCZOS, TRIANGLE};

    #[test]
    fn the_vector_kernel_gives_the_crate_s_pixels() {
        let mut random = fastrand::Rng::with_seed(9);
        for round in 0..300 {
            let (width, height) = (random.u32(1..200), random.u32(1..90));
            let from = Shape { width, height, alpha: random.bool(), is_16_bit: random.bool() };
            let mut picture = Picture::new(from);
            picture.bytes_mut().fill_with(|| [0, 255, random.u8(..)][random.usize(..3)]);
            let size =
                [width, height].map(|side| [side, random.u32(1..5), random.u32(1..150)][random.usize(..3)]);
            let [x, y] = size.map(|side| random.u32(..side) * random.u32(..2));
            let part = Rect::between(x, y, size[0], size[1]);
            let filter = if round % 4 == 0 { TRIANGLE } else { LANCZOS };
            let resized = |level| {
                let mut result = Picture::new(from.sized(part.width, part.height));
                let resampler = Resampler::new(level, from, size, part, filter);
                resampler.fill(&picture, 0..part.height, result.bytes_mut()).unwrap();
                result
            };
            let wanted = resized(Level::Scalar);
            for level in Level::supported() {
                assert!(resized(level) == wanted, "{level:?}: {from:?} to {part:?} of {size:?}");
            }
        }
    }
}
