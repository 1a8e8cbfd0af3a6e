//! Paints on a view what is selected and what is clipped.

use super::paint;
use crate::analysis::sample::Sample;
use crate::pixels::{Colour, Mask, Picture, Rect, Source, Space, luma, map_rows};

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

/// A colour to mark a selection with.
#[derive(Clone, Copy)]
pub struct Tint {
    pub name: &'static str,
    colour: [f32; 3],
}

const TINTS: [Tint; 3] = [
    Tint { name: "pink", colour: [1.0, 0.1, 0.6] },
    Tint { name: "cyan", colour: [0.0, 0.9, 1.0] },
    Tint { name: "yellow", colour: [1.0, 0.95, 0.0] },
];

impl Tint {
    /// The first whose hue little of `view` has, since it would pass for the picture's own.
    pub fn for_view(view: &Picture) -> Self {
        const MIN_CHROMA: f32 = 0.08;
        const SAME_HUE: f32 = 0.8;
        const NEGLIGIBLE: usize = 50;
        let chroma = |colour: [f32; 3]| colour.map(|value| value - colour.iter().sum::<f32>() / 3.0);
        let dot = |a: [f32; 3], b: [f32; 3]| (0..3).map(|c| a[c] * b[c]).sum::<f32>();
        let spots = Sample::of_region(view, None, 10_000).spots;
        let alike = |tint: &Self| {
            let tint = chroma(tint.colour);
            let is_alike = |own: &[f32; 3]| {
                let length = dot(*own, *own).sqrt();
                length > MIN_CHROMA && dot(*own, tint) > SAME_HUE * length * dot(tint, tint).sqrt()
            };
            spots
                .iter()
                .map(|spot| chroma(spot.colour))
                .filter(is_alike)
                .count()
                .max(spots.len() / NEGLIGIBLE)
        };
        TINTS.into_iter().min_by_key(alike).unwrap_or(TINTS[0])
    }
}

/// Tints what `mask` selects and dims the rest of `view`, which shows the part `shown` of the picture.
pub fn selection(view: &Picture, shown: Rect, mask: &Mask, tint: Tint) -> Picture {
    let [red, green, blue] = tint.colour;
    Picture::from_fn(view.shape(), |x, y| {
        let cell = behind(view, shown, x, y);
        let weight = mask.get(cell.x + cell.width / 2, cell.y + cell.height / 2);
        let dimmed = paint::over(view.get(x, y), Colour([0.0, 0.0, 0.0, 0.5 * (1.0 - weight)]));
        paint::over(dimmed, Colour([red, green, blue, 0.45 * weight]))
    })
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
