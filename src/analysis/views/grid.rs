//! Grid lines labelled in the full picture's coordinates, so that a model can name a region.

use super::paint::{self, YELLOW};
use crate::pixels::{Colour, Picture, Rect};
use crate::text;

const TEXT: f32 = 16.0;
/// The labels stand in margins, where they hide nothing. Those are to the right and below, so that the
/// view's coordinates hold.
pub const MARGINS: (u32, u32) = (84, 22);
const MIN_SPACING: f64 = 80.0;
const ROOMY: u32 = 800;

/// A small picture, enlarged until its labels have room.
pub fn enlarged(view: Picture, room: (u32, u32)) -> Picture {
    super::enlarged(view, (ROOMY.min(room.0), ROOMY.min(room.1)))
}

/// Draws the grid on `view`, which shows the part `shown` of a picture, and returns its spacing.
pub fn draw(view: &mut Picture, shown: Rect) -> u32 {
    let scale = f64::from(view.shape().long_side()) / f64::from(shown.width.max(shown.height));
    let mut round = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    let spacing = round.find(|&spacing| f64::from(spacing) * scale >= MIN_SPACING).unwrap_or(u32::MAX);
    let lines = |from: u32, to: u32| {
        let values = (from.next_multiple_of(spacing)..to).step_by(spacing as usize);
        values.map(move |value| (value, (f64::from(value - from) * scale).round() as u32))
    };
    let inner = view.shape().bounds();
    let mut framed = paint::backdrop(inner.width + MARGINS.0, inner.height + MARGINS.1);
    framed.paste(view, 0, 0);
    // A light line beside a dark one shows on any picture. Each runs on into the margin, to its label.
    for (offset, colour) in [(0, Colour([1.0, 1.0, 1.0, 0.7])), (1, Colour([0.0, 0.0, 0.0, 0.5]))] {
        for (_, x) in lines(shown.x, shown.right()) {
            paint::fill(
                &mut framed,
                Rect { x: x + offset, y: 0, width: 1, height: inner.height + MARGINS.1 },
                colour,
            );
        }
        for (_, y) in lines(shown.y, shown.bottom()) {
            paint::fill(
                &mut framed,
                Rect { x: 0, y: y + offset, width: inner.width + MARGINS.0, height: 1 },
                colour,
            );
        }
    }
    let across = lines(shown.x, shown.right()).map(|(value, x)| (format!("x{value}"), x, inner.height));
    let down = lines(shown.y, shown.bottom()).map(|(value, y)| (format!("y{value}"), inner.width, y));
    // A label in the corner would run into the last one of the other margin.
    for (label, x, y) in across.chain(down.filter(|&(_, _, y)| y == 0 || y + MARGINS.1 <= inner.height)) {
        text::label(&mut framed, &label, x as f32 + 4.0, y as f32 + 2.0, TEXT, YELLOW);
    }
    *view = framed;
    spacing
}
