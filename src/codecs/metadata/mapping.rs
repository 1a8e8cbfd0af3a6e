//! Where the parts of a source lie in a saved picture, so that tags which mark places can follow.

use crate::pixels::turn::Turn;
use crate::pixels::{Rect, Shape};

/// A box in fractions of a picture's width and height, from its top left. A point has no size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl UnitRect {
    const WHOLE: Self = Self { x: 0.0, y: 0.0, width: 1.0, height: 1.0 };

    pub fn centred([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { x: x - width / 2.0, y: y - height / 2.0, width, height }
    }

    pub fn centre(self) -> [f64; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    fn turned(self, turn: Turn) -> Self {
        let Self { x, y, width, height } = if turn.transpose {
            Self { x: self.y, y: self.x, width: self.height, height: self.width }
        } else {
            self
        };
        Self {
            x: if turn.mirror_x { 1.0 - x - width } else { x },
            y: if turn.mirror_y { 1.0 - y - height } else { y },
            width,
            height,
        }
    }
}

/// A turn, then a crop. Scaling changes no fraction, so it needs no place here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    pub turn: Turn,
    /// The part of the turned picture that remains.
    pub window: UnitRect,
}

impl Mapping {
    pub const IDENTITY: Self = Self { turn: Turn::NONE, window: UnitRect::WHOLE };

    pub fn turning(turn: Turn) -> Self {
        Self { turn, ..Self::IDENTITY }
    }

    /// Keeps `rect` of a picture of `shape`.
    pub fn cropping(rect: Rect, shape: Shape) -> Self {
        let across = |length: u32| f64::from(length) / f64::from(shape.width);
        let down = |length: u32| f64::from(length) / f64::from(shape.height);
        let window = UnitRect {
            x: across(rect.x),
            y: down(rect.y),
            width: across(rect.width),
            height: down(rect.height),
        };
        Self { window, ..Self::IDENTITY }
    }

    /// The one mapping that does this one and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let outer = self.window.turned(next.turn);
        let window = UnitRect {
            x: outer.x + next.window.x * outer.width,
            y: outer.y + next.window.y * outer.height,
            width: next.window.width * outer.width,
            height: next.window.height * outer.height,
        };
        Self { turn: self.turn.then(next.turn), window }
    }

    /// Where `rect` ends up, cut to the picture; none if its centre was cropped off, which is the
    /// Metadata Working Group's rule for regions.
    pub fn apply(self, rect: UnitRect) -> Option<UnitRect> {
        let turned = rect.turned(self.turn);
        let moved = UnitRect {
            x: (turned.x - self.window.x) / self.window.width,
            y: (turned.y - self.window.y) / self.window.height,
            width: turned.width / self.window.width,
            height: turned.height / self.window.height,
        };
        let x = moved.x.max(0.0);
        let y = moved.y.max(0.0);
        let width = (moved.x + moved.width).min(1.0) - x;
        let height = (moved.y + moved.height).min(1.0) - y;
        let inside = moved.centre().iter().all(|at| (0.0..=1.0).contains(at));
        inside.then_some(UnitRect { x, y, width, height })
    }
}
