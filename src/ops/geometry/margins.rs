//! Adds space around a picture.

use super::anchor::Distance;
use crate::base::error::Result;
use crate::host::OpContext;
use crate::pixels::{Colour, Picture, Shape, Source, map_rows};

/// Top, right, bottom and left.
#[derive(Clone, Copy)]
pub struct Margins([Distance; 4]);

impl Margins {
    /// One, two or four distances, in the order of CSS.
    pub fn read(text: &str) -> Option<Self> {
        let distances: Vec<Distance> = text.split(',').map(Distance::read).collect::<Option<_>>()?;
        matches!(distances.len(), 1 | 2 | 4)
            .then(|| Self(std::array::from_fn(|side| distances[side % distances.len()])))
    }

    pub fn on(self, shape: Shape) -> [f64; 4] {
        self.0.map(|distance| if distance.is_zero() { 0.0 } else { distance.on(shape).round().max(1.0) })
    }
}

/// `source`, unchanged, with whole pixels of `colour` added at the top, right, bottom and left.
pub fn extended(source: &Source, margins: [f64; 4], colour: Colour, context: &OpContext) -> Result<Source> {
    let inner = source.shape();
    let source = source.clone();
    if margins == [0.0; 4] {
        return Ok(source);
    }
    let [top, right, bottom, left] = margins;
    let (width, height) = (f64::from(inner.width) + left + right, f64::from(inner.height) + top + bottom);
    context.check_size(width, height)?;
    let shape =
        Shape { alpha: inner.alpha || !colour.is_opaque(), ..inner.sized(width as u32, height as u32) };
    let fill = context.space.encode(colour);
    let left = left as u32;
    let top = top as u32;
    let blank = Picture::from_fn(shape.sized(shape.width, 1), |_, _| fill);
    Ok(map_rows(shape, source.reach(), move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        (0..strip.height()).for_each(|y| strip.row_mut(y).copy_from_slice(blank.bytes()));
        let first = rows.start.max(top);
        let end = rows.end.min(top + inner.height);
        if first < end {
            let part = source.read(first - top..end - top)?.convert(shape.alpha, shape.is_16_bit);
            strip.paste(&part, left, first - rows.start);
        }
        Ok(strip)
    }))
}
