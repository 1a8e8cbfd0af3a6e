//! A picture with small parts painted over, which lets a small edit cost its own area and not a copy of the whole.

use std::ops::Range;
use std::sync::Arc;

use super::picture::Picture;
use super::rect::Rect;
use super::rows::{Patch, Rows, Source, gather, map_rows};
use super::sample::Sample;
use super::shape::Shape;
use crate::base::error::Result;

/// `source` under `patch`. Any number of patches make one layer, until they hold half the memory of a picture.
pub fn patched(source: &Source, patch: Patch) -> Result<Source> {
    let shape = source.shape();
    let has_room = |patches: &[Patch]| {
        patches.iter().map(|patch| patch.bytes).sum::<usize>() < shape.pixels() * shape.pixel_bytes() / 2
    };
    let (under, mut patches) = match source.patches() {
        Some((under, patches)) if has_room(patches) => (under.clone(), patches.to_vec()),
        Some(_) => (gather(source)? as Source, Vec::new()),
        None => (source.clone(), Vec::new()),
    };
    patches.push(patch);
    Ok(Arc::new(Patched { under, patches }))
}

/// [`patched`] for a mark that may be of any size. A large one is painted as its rows are read, like any other
/// operation, so that it neither fills a layer nor is painted again by every later edit.
pub fn marked(source: &Source, patch: Patch) -> Result<Source> {
    let shape = source.shape();
    if patch.bounds.area() <= shape.pixels() as u64 / 8 {
        return patched(source, patch);
    }
    let layer = Patched { under: source.clone(), patches: vec![patch] };
    Ok(map_rows(shape, source.reach(), move |rows| layer.read(rows)))
}

/// `source` with `picture` in place of its pixels from `x`, `y` on.
pub fn pasted(source: &Source, picture: Picture, x: u32, y: u32) -> Result<Source> {
    let bounds = Rect { x, y, ..picture.shape().bounds() };
    let bytes = picture.bytes().len();
    let paint = move |target: &mut Picture, view: Rect, part: Rect| {
        let own = picture.crop(Rect { x: part.x - x, y: part.y - y, ..part });
        target.paste(&own, part.x - view.x, part.y - view.y);
    };
    patched(source, Patch { bounds, bytes, paint: Arc::new(paint) })
}

impl Picture {
    /// Each row of `part` with its pixels, where this picture is the box `view` of a larger one.
    pub fn rows_within<T: Sample, const N: usize>(
        &mut self,
        view: Rect,
        part: Rect,
    ) -> impl Iterator<Item = (u32, &mut [[T; N]])> {
        let rows = self.pixels_mut().chunks_mut(view.width as usize).skip((part.y - view.y) as usize);
        part.rows().zip(rows.map(move |row| &mut row[(part.x - view.x) as usize..][..part.width as usize]))
    }
}

struct Patched {
    under: Source,
    patches: Vec<Patch>,
}

impl Patched {
    fn paint(&self, mut picture: Picture, view: Rect) -> Picture {
        for patch in &self.patches {
            if let Some(part) = patch.bounds.intersect(view) {
                (patch.paint)(&mut picture, view, part);
            }
        }
        picture
    }
}

impl Rows for Patched {
    fn shape(&self) -> Shape {
        self.under.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        let view = Rect::between(0, rows.start, self.shape().width, rows.end);
        Ok(self.paint(self.under.read(rows)?, view))
    }

    fn read_part(&self, part: Rect) -> Result<Picture> {
        Ok(self.paint(self.under.read_part(part)?, part))
    }

    fn reach(&self) -> u32 {
        self.under.reach()
    }

    fn is_seekable(&self) -> bool {
        self.under.is_seekable()
    }

    fn patches(&self) -> Option<(&Source, &[Patch])> {
        Some((&self.under, &self.patches))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::read_rect;

    #[test]
    fn small_marks_share_a_layer_and_a_large_one_streams() {
        let mark = |source: &Source, side| {
            let bounds = Rect::between(0, 0, side, side);
            let paint = Arc::new(|picture: &mut Picture, _, _| picture.bytes_mut()[0] += 1);
            marked(source, Patch { bounds, bytes: 4 * bounds.area() as usize, paint }).unwrap()
        };
        let large = mark(&Picture::new(Shape::rgb8(40, 40)).into_source(), 40);
        let all = mark(&mark(&large, 5), 5);
        let (under, patches) = all.patches().unwrap();
        assert!(Arc::ptr_eq(under, &large) && patches.len() == 2);
        assert_eq!(all.read(0..1).unwrap().bytes()[0], 3);
    }

    #[test]
    fn patches_lie_in_order_in_one_layer_of_bounded_size() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut wanted = Picture::new(Shape::rgb8(40, 30));
        let mut source = wanted.clone().into_source();
        for _ in 0..100 {
            let mut picture = Picture::new(Shape::rgb8(random.u32(1..10), random.u32(1..10)));
            random.fill(picture.bytes_mut());
            let (x, y) = (random.u32(..30), random.u32(..20));
            wanted.paste(&picture, x, y);
            source = pasted(&source, picture, x, y).unwrap();
            let (under, patches) = source.patches().unwrap();
            assert!(under.patches().is_none() && patches.len() < 50);
            let window = Rect::between(random.u32(..20), random.u32(..15), 33, 27);
            assert!(read_rect(source.as_ref(), window).unwrap() == wanted.crop(window));
            assert!(source.read(0..30).unwrap() == wanted);
        }
    }
}
