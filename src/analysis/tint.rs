//! The colour of a light or a surface.

use crate::pixels::Space;

/// A colour apart from its brightness, as natural logarithms of ratios of light.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tint {
    /// Red against blue.
    pub warm: f32,
    /// Green against both.
    pub green: f32,
}

impl Tint {
    /// The colour of values that are the `power`th root of light.
    pub(super) fn of(light: [f32; 3], power: f32) -> Self {
        let [red, green, blue] = light.map(|value| value.max(1e-4).ln() * power);
        Self { warm: (red - blue) / 2_f32.sqrt(), green: (2.0 * green - red - blue) / 6_f32.sqrt() }
    }

    /// The gains on red, green and blue light that turn this colour grey.
    pub fn gains(self) -> [f32; 3] {
        let warm = self.warm / 2_f32.sqrt();
        let green = self.green / 6_f32.sqrt();
        [green - warm, -2.0 * green, warm + green].map(f32::exp)
    }

    /// How far it is from grey.
    pub fn strength(self) -> f32 {
        self.warm.hypot(self.green)
    }

    /// What a photographer would call a cast of this colour.
    pub fn name(self) -> &'static str {
        match self.green.atan2(self.warm).to_degrees() as i32 {
            -135..-60 => "magenta",
            -60..-15 => "red",
            -15..15 => "warm orange",
            15..55 => "yellow",
            55..120 => "green",
            120..165 => "cyan",
            _ => "blue",
        }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { warm: self.warm * factor, green: self.green * factor }
    }

    /// What is left of this colour when `other` is taken out.
    pub(super) fn less(self, other: Self) -> Self {
        Self { warm: self.warm - other.warm, green: self.green - other.green }
    }

    /// Whether taking out `other` would make this colour stronger.
    pub(super) fn opposes(self, other: Self) -> bool {
        self.less(other).strength() > self.strength()
    }

    /// This colour, which is in sRGB, as `space` gives it.
    pub(super) fn in_space(self, space: &Space) -> Self {
        let [red, green, blue] = self.gains().map(f32::recip);
        Self::of(space.matrix_from_srgb().map(|row| row[0] * red + row[1] * green + row[2] * blue), 1.0)
    }
}
