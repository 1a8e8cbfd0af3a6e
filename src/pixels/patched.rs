//! A picture with one part replaced, which lets a small edit cost its own area and not a copy of the whole.

use std::ops::Range;
use std::sync::Arc;

use super::picture::Picture;
use super::rect::Rect;
use super::rows::{Rows, Source, gather, read_rect};
use super::shape::Shape;
use crate::base::error::Result;

/// `source` with what `change` makes of the pixels in `window`.
pub fn patched(source: &Source, window: Rect, change: impl FnOnce(&mut Picture)) -> Result<Source> {
    let under = if source.is_seekable() { source.clone() } else { gather(source)? };
    let mut patch = read_rect(under.as_ref(), window)?;
    change(&mut patch);
    Ok(if window == under.shape().bounds() {
        patch.into_source()
    } else {
        Arc::new(Patched { under, window, patch })
    })
}

struct Patched {
    under: Source,
    window: Rect,
    patch: Picture,
}

impl Rows for Patched {
    fn shape(&self) -> Shape {
        self.under.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        let mut strip = self.under.read(rows.clone())?;
        if let Some(part) = self.window.intersect(Rect::between(0, rows.start, strip.width(), rows.end)) {
            let own = self.patch.crop(Rect { x: 0, y: part.y - self.window.y, ..part });
            strip.paste(&own, part.x, part.y - rows.start);
        }
        Ok(strip)
    }

    fn is_seekable(&self) -> bool {
        true
    }
}
