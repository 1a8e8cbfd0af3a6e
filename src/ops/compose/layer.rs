//! Composites one picture on another, once or as tiles.

use std::sync::Arc;

use super::blend_mode::Mix;
use crate::base::error::Result;
use crate::pixels::{Patch, Picture, Rect, Sample, Shape, Source, by_layout, marked};
use crate::text::lay_over;

pub struct Layer {
    pub picture: Arc<Picture>,
    /// The top left corner, which may lie outside the picture below.
    pub x: i64,
    pub y: i64,
    /// The pixels between copies, if it is tiled.
    pub gap: Option<i64>,
    pub opacity: f32,
    pub mix: Option<Mix>,
}

impl Layer {
    /// The part of a picture of `shape` that one copy covers.
    pub fn seen(&self, shape: Shape) -> Option<Rect> {
        let (right, bottom) =
            (self.x + i64::from(self.picture.width()), self.y + i64::from(self.picture.height()));
        let [left, top, right, bottom] =
            [self.x, self.y, right, bottom].map(|edge| edge.clamp(0, u32::MAX.into()) as u32);
        Rect::between(left, top, right, bottom).intersect(shape.bounds())
    }

    pub fn over(self, source: &Source) -> Result<Source> {
        let shape = source.shape();
        let covered = if self.gap.is_some() { Some(shape.bounds()) } else { self.seen(shape) };
        let Some(bounds) = covered else { return Ok(source.clone()) };
        let bytes = self.picture.bytes().len();
        let paint =
            move |picture: &mut Picture, view, part| by_layout!(shape, self.paint(picture, view, part));
        marked(source, Patch { bounds, bytes, paint: Arc::new(paint) })
    }

    /// Which of the layer's own `count` rows or columns lies at `at`.
    fn own(&self, at: u32, start: i64, count: u32) -> Option<u32> {
        let offset = i64::from(at) - start;
        let offset = self.gap.map_or(offset, |gap| offset.rem_euclid(i64::from(count) + gap));
        u32::try_from(offset).ok().filter(|&offset| offset < count)
    }

    fn paint<T: Sample, const N: usize>(&self, picture: &mut Picture, view: Rect, part: Rect) {
        // Each covered column of the part, with the layer's own.
        let own_x = |(index, x)| Some((index, self.own(x, self.x, self.picture.width())?));
        let columns: Vec<(usize, u32)> = part.columns().enumerate().filter_map(own_x).collect();
        for (y, row) in picture.rows_within::<T, N>(view, part) {
            let Some(own_y) = self.own(y, self.y, self.picture.height()) else { continue };
            for &(x, own_x) in &columns {
                let pixel = &mut row[x];
                let mut colour = self.picture.get(own_x, own_y);
                if let Some(mix) = self.mix {
                    // Where the picture is clear there is nothing to mix with.
                    let solid = if N == 4 { pixel[N - 1].unit() } else { 1.0 };
                    for (over, under) in colour[..3].iter_mut().zip(&*pixel) {
                        *over += (mix(under.unit(), *over) - *over) * solid;
                    }
                }
                let alpha = colour[3] * self.opacity;
                lay_over(pixel, [colour[0] * alpha, colour[1] * alpha, colour[2] * alpha, alpha]);
            }
        }
    }
}
