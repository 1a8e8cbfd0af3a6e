//! Paints on a view what is selected, what is clipped and what has changed.

use super::paint;
use crate::pixels::{Colour, Mask, Picture, Rect, Source, Space, luma, map_rows};

/// Blue, which no amount of heat is.
const OUTLINE: Colour = Colour([0.2, 0.6, 1.0, 1.0]);

/// `source` in sRGB, with pure white turned red and pure black blue, by the measure that stats use.
pub fn clipping(source: &Source, space: &Space) -> Source {
    let source = space.srgb_source(source);
    map_rows(source.shape(), source.reach(), move |rows| {
        let mut strip = source.read(rows)?;
        let width = strip.width();
        for (x, y) in (0..strip.height()).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let [red, green, blue, alpha] = strip.get(x, y);
            let level = luma(red, green, blue) * 255.0;
            if level >= 252.999 {
                strip.set(x, y, [1.0, 0.0, 0.0, alpha]);
            } else if level <= 2.001 {
                strip.set(x, y, [0.0, 0.3, 1.0, alpha]);
            }
        }
        Ok(strip)
    })
}

/// Tints what `mask` selects and dims the rest of `view`, which shows the part `shown` of the picture.
pub fn selection(view: &Picture, shown: Rect, mask: &Mask) -> Picture {
    Picture::from_fn(view.shape(), |x, y| {
        let cell = behind(view, shown, x, y);
        let weight = mask.get(cell.x + cell.width / 2, cell.y + cell.height / 2);
        let dimmed = paint::over(view.get(x, y), Colour([0.0, 0.0, 0.0, 0.5 * (1.0 - weight)]));
        paint::over(dimmed, Colour([1.0, 0.1, 0.6, 0.45 * weight]))
    })
}

/// A dim grey `view` with changes glowing from red (slight) through yellow to white (the largest).
/// Each of its pixels shows the largest change behind it, so that even one changed pixel is seen.
pub fn heat_map(view: &Picture, changes: &Mask, changed: Option<Rect>) -> Picture {
    let whole = Rect::between(0, 0, changes.width, changes.height);
    let largest = f32::from(changes.weights.iter().copied().max().unwrap_or(0).max(16));
    let mut map = Picture::from_fn(view.shape(), |x, y| {
        let cell = behind(view, whole, x, y);
        let levels = cell.rows().flat_map(|y| &changes.row(y)[cell.x as usize..cell.right() as usize]);
        let [red, green, blue, _] = view.get(x, y);
        match levels.copied().max().unwrap_or(0) {
            0 => [0.3 * luma(red, green, blue); 4],
            level => {
                let heat = f32::from(level) / largest;
                [0.45 + 1.6 * heat, 2.0 * heat - 0.6, 4.0 * heat - 3.1, 1.0]
            }
        }
    });
    if let Some(rect) = changed.filter(|&rect| rect != whole) {
        let place = |at: u32| {
            (u64::from(at) * u64::from(view.shape().long_side())) as f64
                / f64::from(whole.width.max(whole.height))
        };
        let [left, top, right, bottom] =
            [rect.x, rect.y, rect.right(), rect.bottom()].map(|at| place(at) as u32);
        paint::outline(&mut map, Rect::between(left, top, right, bottom), OUTLINE);
    }
    map
}

/// The pixels of `shown` that one pixel of `view` stands for; at least one.
fn behind(view: &Picture, shown: Rect, x: u32, y: u32) -> Rect {
    let span = |at: u32, count: u32, side: u32| {
        let edge = |at: u32| (u64::from(at) * u64::from(side) / u64::from(count)) as u32;
        (edge(at), edge(at + 1).max(edge(at) + 1))
    };
    let ((left, right), (top, bottom)) =
        (span(x, view.width(), shown.width), span(y, view.height(), shown.height));
    Rect::between(shown.x + left, shown.y + top, shown.x + right, shown.y + bottom)
}
