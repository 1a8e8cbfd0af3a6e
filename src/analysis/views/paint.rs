//! The few marks that views are drawn with, on 8-bit pictures.

use crate::pixels::{Colour, Picture, Rect, Shape};

pub const BACKDROP: Colour = Colour([0.13, 0.13, 0.14, 1.0]);
pub const YELLOW: Colour = Colour([1.0, 0.9, 0.0, 1.0]);

/// Of an outline, and of the space between it and its box.
const WIDTH: u32 = 2;

pub fn backdrop(width: u32, height: u32) -> Picture {
    Picture::from_fn(Shape::rgb8(width, height), |_, _| BACKDROP.0)
}

/// `colour` laid over `under`.
pub fn over(under: [f32; 4], Colour(colour): Colour) -> [f32; 4] {
    [0, 1, 2, 3].map(|c| if c == 3 { 1.0 } else { under[c] + (colour[c] - under[c]) * colour[3] })
}

/// Lays `colour` over the part of `rect` that is on the picture.
pub fn fill(picture: &mut Picture, rect: Rect, colour: Colour) {
    let Some(rect) = rect.intersect(picture.shape().bounds()) else { return };
    for (x, y) in rect.rows().flat_map(|y| rect.columns().map(move |x| (x, y))) {
        picture.set(x, y, over(picture.get(x, y), colour));
    }
}

/// As much of `rect` as leaves room for its outline within `whole`.
pub fn clear_of_edges(rect: Rect, whole: Rect) -> Rect {
    let room = 2 * WIDTH;
    let inner =
        Rect::between(room, room, whole.width.saturating_sub(room), whole.height.saturating_sub(room));
    rect.intersect(inner).unwrap_or(rect)
}

/// Draws a line around `rect`, a little way out so that a tiny box still shows and nothing in it is covered.
pub fn outline(picture: &mut Picture, rect: Rect, colour: Colour) {
    let [inner, outer] = [WIDTH, 2 * WIDTH].map(|margin| rect.grown(margin, picture.shape().bounds()));
    let sides = [
        Rect::between(outer.x, outer.y, outer.right(), inner.y),
        Rect::between(outer.x, inner.bottom(), outer.right(), outer.bottom()),
        Rect::between(outer.x, outer.y, inner.x, outer.bottom()),
        Rect::between(inner.right(), outer.y, outer.right(), outer.bottom()),
    ];
    for side in sides {
        fill(picture, side, colour);
    }
}
