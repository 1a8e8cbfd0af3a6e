//! Grid lines labelled in the full picture's coordinates, so that a model can name a region.

use super::paint::{self, YELLOW};
use crate::pixels::{Colour, Picture, Rect};
use crate::text;

const TEXT: f32 = 16.0;
const TAG_HEIGHT: u32 = 20;
/// A view at least this wide has room for any label.
const TAG_WIDTH: u32 = 96;
const ROOMY: u32 = 800;
const SHADE: Colour = Colour([0.0, 0.0, 0.0, 0.65]);

/// A small picture, enlarged until its labels have room.
pub fn enlarged(view: Picture, room: (u32, u32)) -> Picture {
    super::enlarged(view, (ROOMY.min(room.0), ROOMY.min(room.1)))
}

/// Draws the grid on `view`, which shows the part `shown` of a picture, and returns its spacing.
pub fn draw(view: &mut Picture, shown: Rect) -> u32 {
    let scale = f64::from(view.shape().long_side()) / f64::from(shown.width.max(shown.height));
    let round = (0..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    let spacing = round.into_iter().find(|&spacing| f64::from(spacing) * scale >= 70.0).unwrap_or(u32::MAX);
    let lines = |from: u32, to: u32| {
        let values = (from.next_multiple_of(spacing)..to).step_by(spacing as usize);
        values.map(move |value| (value, (f64::from(value - from) * scale).round() as u32))
    };
    let whole = view.shape().bounds();
    // A light line beside a dark one shows on any picture.
    for (offset, colour) in [(0, Colour([1.0, 1.0, 1.0, 0.7])), (1, Colour([0.0, 0.0, 0.0, 0.5]))] {
        for (_, x) in lines(shown.x, shown.right()) {
            paint::fill(view, Rect { x: x + offset, width: 1, ..whole }, colour);
        }
        for (_, y) in lines(shown.y, shown.bottom()) {
            paint::fill(view, Rect { y: y + offset, height: 1, ..whole }, colour);
        }
    }
    // A thin strip gets a margin, to the right or below so that its coordinates hold.
    if view.width() < TAG_WIDTH || view.height() < TAG_HEIGHT {
        let mut wider = paint::backdrop(view.width().max(TAG_WIDTH), view.height().max(TAG_HEIGHT));
        wider.paste(view, 0, 0);
        *view = wider;
    }
    for (value, x) in lines(shown.x, shown.right()) {
        tag(view, &format!("x{value}"), x + 1, 0);
    }
    for (value, y) in lines(shown.y, shown.bottom()).filter(|&(_, y)| y > TAG_HEIGHT) {
        tag(view, &format!("y{value}"), 0, y + 1);
    }
    spacing
}

/// A label that would run off the view is left out, since part of a number would mislead.
fn tag(view: &mut Picture, text: &str, x: u32, y: u32) {
    let plate = Rect { x, y, width: text::width(text, TEXT) as u32 + 6, height: TAG_HEIGHT };
    if plate.right() <= view.width() && plate.bottom() <= view.height() {
        paint::fill(view, plate, SHADE);
        text::label(view, text, x as f32 + 3.0, y as f32, TEXT, YELLOW);
    }
}
