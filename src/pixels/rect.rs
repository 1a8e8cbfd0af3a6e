//! A box of whole pixels.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// The box from the first corner up to, but not including, the second.
    pub fn between(left: u32, top: u32, right: u32, bottom: u32) -> Self {
        Self { x: left, y: top, width: right.saturating_sub(left), height: bottom.saturating_sub(top) }
    }

    pub fn right(self) -> u32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.height)
    }

    pub fn rows(self) -> Range<u32> {
        self.y..self.bottom()
    }

    pub fn columns(self) -> Range<u32> {
        self.x..self.right()
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The part shared with `other`, if there is one.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Some(Self::between(self.x.max(other.x), self.y.max(other.y), right, bottom)).filter(|r| r.area() > 0)
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::between(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// This box with `margin` added on every side, as far as `bounds` allows.
    #[must_use]
    pub fn grown(self, margin: u32, bounds: Self) -> Self {
        Self::between(
            self.x.saturating_sub(margin).max(bounds.x),
            self.y.saturating_sub(margin).max(bounds.y),
            self.right().saturating_add(margin).min(bounds.right()),
            self.bottom().saturating_add(margin).min(bounds.bottom()),
        )
    }
}

/// `WxH+X+Y`, as regions and crops are typed.
impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}+{}+{}", self.width, self.height, self.x, self.y)
    }
}
