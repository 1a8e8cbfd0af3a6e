//! A picture's size and layout, without its pixels.

use serde::{Deserialize, Serialize};

use super::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub width: u32,
    pub height: u32,
    pub alpha: bool,
    /// Sixteen bits a sample, not eight.
    pub is_16_bit: bool,
}

impl Shape {
    pub const fn rgb8(width: u32, height: u32) -> Self {
        Self { width, height, alpha: false, is_16_bit: false }
    }

    pub const fn rgba8(width: u32, height: u32) -> Self {
        Self { width, height, alpha: true, is_16_bit: false }
    }

    #[must_use]
    pub const fn sized(self, width: u32, height: u32) -> Self {
        Self { width, height, ..self }
    }

    pub const fn channels(self) -> usize {
        if self.alpha { 4 } else { 3 }
    }

    pub const fn pixel_bytes(self) -> usize {
        self.channels() * if self.is_16_bit { 2 } else { 1 }
    }

    pub const fn row_bytes(self) -> usize {
        self.width as usize * self.pixel_bytes()
    }

    pub const fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn long_side(self) -> u32 {
        self.width.max(self.height)
    }

    pub const fn bounds(self) -> Rect {
        Rect { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// This shape scaled by `factor`, each side rounded to nearest and at least 1.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        let side = |length: u32| ((f64::from(length) * factor).round() as u32).max(1);
        self.sized(side(self.width), side(self.height))
    }

    /// This shape, shrunk if need be so that its long side is at most `side`.
    #[must_use]
    pub fn within(self, side: u32) -> Self {
        self.scaled((f64::from(side) / f64::from(self.long_side())).min(1.0))
    }
}
