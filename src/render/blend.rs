//! Mixes a step's result with the picture before it, through the step's mask.

use std::sync::Arc;

use crate::analysis::stats::Meter;
use crate::base::error::Result;
use crate::ops::resized_under_blend;
use crate::pixels::blur::{premultiplied, straight};
use crate::pixels::{Picture, Rect, Sample, Shape, Source, Space, by_layout, map_rows};
use crate::region::Selection;

/// How a step's result is mixed with the picture before it.
#[derive(Clone)]
pub struct Blending {
    pub under: Source,
    /// The meter that `under` is read through, if the watch may need one.
    pub meter: Option<Arc<Meter>>,
    pub selection: Option<Selection>,
    pub strength: f32,
}

impl Blending {
    pub fn apply(&self, over: Source) -> Result<Source> {
        blend(self.under.clone(), over, self.selection.clone(), self.strength)
    }

    /// A meter for the whole picture when the step has got as far as `over`.
    pub fn meter(&self, over: Source, space: &Space) -> Result<Arc<Meter>> {
        match &self.meter {
            Some(meter) if Arc::ptr_eq(&over, &self.under) => Ok(meter.clone()),
            _ => Ok(Meter::new(self.apply(over)?, space)),
        }
    }
}

/// `after` where `selection` is (everywhere without one), to a `strength` of 0 to 1.
fn blend(before: Source, after: Source, selection: Option<Selection>, strength: f32) -> Result<Source> {
    let (old, new) = (before.shape(), after.shape());
    if old.bounds() != new.bounds() {
        return Err(resized_under_blend());
    }
    let shape = Shape { alpha: old.alpha || new.alpha, is_16_bit: old.is_16_bit || new.is_16_bit, ..old };
    let bounds = selection.as_ref().map_or(shape.bounds(), |selection| selection.bounds);
    Ok(map_rows(shape, before.reach().max(after.reach()), move |rows| {
        let mut strip = before.read(rows.clone())?.convert(shape.alpha, shape.is_16_bit);
        if let Some(part) = bounds.intersect(Rect::between(0, rows.start, shape.width, rows.end)) {
            let changed = after.read(part.rows())?.convert(shape.alpha, shape.is_16_bit);
            by_layout!(shape, mix(&mut strip, rows.start, &changed, part, selection.as_ref(), strength));
        }
        Ok(strip)
    }))
}

/// `strip` starts at row `top` of the picture, and `changed` at the top of `part`.
fn mix<T: Sample, const N: usize>(
    strip: &mut Picture,
    top: u32,
    changed: &Picture,
    part: Rect,
    selection: Option<&Selection>,
    strength: f32,
) {
    let width = strip.width() as usize;
    let columns = part.x as usize..part.right() as usize;
    let everywhere = vec![u8::MAX; width];
    let old_rows = strip.pixels_mut::<T, N>().chunks_mut(width).skip((part.y - top) as usize);
    for ((old, new), y) in old_rows.zip(changed.pixels::<T, N>().chunks(width)).zip(part.rows()) {
        let weights = selection.map_or(&everywhere[..], |selection| selection.mask.row(y));
        for x in columns.clone().filter(|&x| weights[x] > 0) {
            if weights[x] == u8::MAX && strength >= 1.0 {
                old[x] = new[x];
            } else if old[x] != new[x] {
                let share = weights[x].unit() * strength;
                let from = premultiplied(&old[x]);
                let to = premultiplied(&new[x]);
                old[x] = straight(std::array::from_fn(|c| from[c] + (to[c] - from[c]) * share));
            }
        }
    }
}
