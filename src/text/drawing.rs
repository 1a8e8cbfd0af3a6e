//! Fills outlines with colour, smooth-edged, on a picture of any depth.

use tiny_skia::{FillRule, Mask, Path, Transform};

use crate::pixels::{Picture, Rect, Sample, Shape, Source, by_layout, map_rows};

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
    pub fn over(self, source: &Source) -> Source {
        let source = source.clone();
        map_rows(source.shape(), source.reach(), move |rows| {
            let mut strip = source.read(rows.clone())?;
            self.paint(&mut strip, rows.start);
            Ok(strip)
        })
    }

    /// Paints a strip that begins at row `top` of the picture.
    pub fn paint(&self, strip: &mut Picture, top: u32) {
        by_layout!(strip.shape(), self.paint_pixels(strip, top));
    }

    fn paint_pixels<T: Sample, const N: usize>(&self, strip: &mut Picture, top: u32) {
        let (width, Rect { x: left, width: span, .. }) = (strip.width() as usize, self.bounds);
        let rows = (top..).zip(strip.pixels_mut::<T, N>().chunks_mut(width));
        for (y, row) in rows.filter(|(y, _)| self.bounds.rows().contains(y)) {
            let first = (y - self.bounds.y) as usize * span as usize;
            for (at, pixel) in (first..).zip(&mut row[left as usize..][..span as usize]) {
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
    let mean = |rows: &[u8], x: usize| {
        let cell = rows.chunks(width).flat_map(|row| &row[x..x + fine]);
        ((cell.map(|&weight| usize::from(weight)).sum::<usize>() + fine * fine / 2) / (fine * fine)) as u8
    };
    let bands = mask.data().chunks(width * fine);
    Some(bands.flat_map(|rows| (0..width).step_by(fine).map(move |x| mean(rows, x))).collect())
}
