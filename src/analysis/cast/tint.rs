//! The colour of a light or a surface.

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

    pub(super) fn logarithms(self) -> [f32; 3] {
        let warm = self.warm / 2_f32.sqrt();
        let green = self.green / 6_f32.sqrt();
        [warm - green, 2.0 * green, -warm - green]
    }

    /// The gains on red, green and blue light that turn this colour grey.
    pub fn gains(self) -> [f32; 3] {
        self.logarithms().map(|logarithm| (-logarithm).exp())
    }

    pub fn strength(self) -> f32 {
        self.warm.hypot(self.green)
    }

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

    pub(super) fn plus(self, other: Self) -> Self {
        Self { warm: self.warm + other.warm, green: self.green + other.green }
    }

    /// This colour moved to `other`, but by no more than `reach`.
    pub(super) fn towards(self, other: Self, reach: f32) -> Self {
        let way = other.plus(self.scaled(-1.0));
        self.plus(way.scaled((reach / way.strength()).min(1.0)))
    }

    /// The squared distance. Real light and real scenes vary less towards green than towards warm.
    pub(super) fn distance(self, warm: f32, green: f32) -> f32 {
        (self.warm - warm).powi(2) + 2.5 * (self.green - green).powi(2)
    }
}
