//! Fills outlines with colour, smooth-edged, on a picture of any depth.

use std::sync::Arc;

use tiny_skia::{FillRule, Mask, Path, Transform};

use crate::base::error::Result;
use crate::pixels::{Patch, Picture, Rect, Sample, Shape, Source, by_layout, marked};

/// The rasteriser samples only four heights in a pixel, which shows in small letters. So a drawing
/// is made up to four times larger, as long as it stays within this many pixels, and averaged.
const FINE_PIXELS: f64 = 4e6;

/// Filled outlines, ready to paint. Each replaces those before it, so that a translucent
/// drawing does not show its own overlaps.
pub struct Drawing {
    /// The part of the picture that it touches.
    bounds: Rect,
    /// The coverage of each pixel in `bounds`, and a premultiplied colour.
    layers: Vec<(Vec<u8>, [f32; 4])>,
}

impl Drawing {
    /// Colours are pixel values, and `opacity` is 0 to 1. None if nothing lands on a picture of `shape`.
    pub fn new(fills: &[(Path, [f32; 4])], opacity: f32, shape: Shape) -> Option<Self> {
        let bounds = fills.iter().filter_map(|(path, _)| Self::touched(path, shape)).reduce(Rect::union)?;
        let layer = |(path, [red, green, blue, alpha]): &(Path, [f32; 4])| {
            Some((coverage(path, bounds)?, [*red, *green, *blue, 1.0].map(|value| value * alpha * opacity)))
        };
        Some(Self { bounds, layers: fills.iter().filter_map(layer).collect() })
    }

    /// The part of a picture of `shape` that `path` lies on, if any.
    pub fn touched(path: &Path, shape: Shape) -> Option<Rect> {
        let edges = path.compute_tight_bounds()?;
        let (right, bottom) = (edges.right().ceil() as u32, edges.bottom().ceil() as u32);
        Rect::between(edges.left() as u32, edges.top() as u32, right, bottom).intersect(shape.bounds())
    }

    /// `source` with this drawn on it.
    pub fn over(self, source: &Source) -> Result<Source> {
        let (bounds, bytes) = (self.bounds, self.layers.len() * self.bounds.area() as usize);
        let paint = move |picture: &mut Picture, view, _| self.paint(picture, view);
        marked(source, Patch { bounds, bytes, paint: Arc::new(paint) })
    }

    /// Paints `picture`, which is the box `view` of the whole.
    pub fn paint(&self, picture: &mut Picture, view: Rect) {
        if let Some(part) = self.bounds.intersect(view) {
            by_layout!(picture.shape(), self.paint_pixels(picture, view, part));
        }
    }

    fn paint_pixels<T: Sample, const N: usize>(&self, picture: &mut Picture, view: Rect, part: Rect) {
        for (y, row) in picture.rows_within::<T, N>(view, part) {
            let first =
                (y - self.bounds.y) as usize * self.bounds.width as usize + (part.x - self.bounds.x) as usize;
            for (at, pixel) in (first..).zip(row) {
                let mut ink = [0.0; 4];
                for (weights, colour) in self.layers.iter().filter(|(weights, _)| weights[at] > 0) {
                    ink = std::array::from_fn(|c| ink[c] + (colour[c] - ink[c]) * weights[at].unit());
                }
                lay_over(pixel, ink);
            }
        }
    }
}

/// Lays a premultiplied colour, on the scale 0 to 1, over a pixel.
#[inline(always)]
pub fn lay_over<T: Sample, const N: usize>(pixel: &mut [T; N], ink: [f32; 4]) {
    if ink[3] <= 0.0 {
        return;
    }
    let showing = if N == 4 { pixel[N - 1].unit() } else { 1.0 } * (1.0 - ink[3]);
    let alpha = ink[3] + showing;
    let gain = if N == 4 { alpha.recip() } else { 1.0 };
    *pixel = std::array::from_fn(|c| {
        T::from_unit(if c < 3 { (ink[c] + pixel[c].unit() * showing) * gain } else { alpha })
    });
}

fn coverage(path: &Path, bounds: Rect) -> Option<Vec<u8>> {
    let fine = ((FINE_PIXELS / bounds.area() as f64).sqrt() as u32).clamp(1, 4);
    let mut mask = Mask::new(bounds.width * fine, bounds.height * fine)?;
    let place = Transform::from_translate(-(bounds.x as f32), -(bounds.y as f32));
    mask.fill_path(path, FillRule::Winding, true, place.post_scale(fine as f32, fine as f32));
    if fine == 1 {
        return Some(mask.take());
    }
    let width = mask.width() as usize;
    let fine = fine as usize;
    let mut means = Vec::with_capacity(bounds.area() as usize);
    let mut columns = vec![0_u16; width];
    let cells = (fine * fine) as u16;
    for rows in mask.data().chunks(width * fine) {
        columns.fill(0);
        for row in rows.chunks(width) {
            columns.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += u16::from(weight));
        }
        means.extend(
            columns.chunks_exact(fine).map(|cell| ((cell.iter().sum::<u16>() + cells / 2) / cells) as u8),
        );
    }
    Some(means)
}
