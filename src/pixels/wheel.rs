//! A colour as a place on the colour wheel, between its weakest and strongest channel.

use super::ease;

/// The hue of skin of any shade, in degrees.
const SKIN: f32 = 22.0;

/// The hue is that of HSL and HSV.
#[derive(Clone, Copy)]
pub struct Wheel {
    /// In degrees: red is 0, green 120 and blue 240. Any multiple of 360 may be added.
    pub hue: f32,
    pub low: f32,
    pub high: f32,
}

/// The colour with each channel held within 0 to 1.
#[inline(always)]
pub fn clipped([red, green, blue]: [f32; 3]) -> [f32; 3] {
    [red.clamp(0.0, 1.0), green.clamp(0.0, 1.0), blue.clamp(0.0, 1.0)]
}

/// An angle as the same one from -180 to 180 degrees.
#[inline(always)]
pub fn wrapped(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees * (1.0 / 360.0) + 0.5).floor()
}

impl Wheel {
    #[inline(always)]
    pub fn of([red, green, blue]: [f32; 3]) -> Self {
        let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
        let (primary, lean) = if high == red {
            (0.0, green - blue)
        } else if high == green {
            (120.0, blue - red)
        } else {
            (240.0, red - green)
        };
        Self { hue: primary + 60.0 * lean / (high - low).max(1e-9), low, high }
    }

    #[inline(always)]
    pub fn chroma(self) -> f32 {
        self.high - self.low
    }

    /// From 0 for grey to 1 for a colour that lacks a channel, at any brightness.
    #[inline(always)]
    pub fn purity(self) -> f32 {
        self.chroma() / self.high.max(1e-6)
    }

    /// 1 for the hues of skin, fading to 0 for those far from it.
    #[inline(always)]
    pub fn skin_hue(self) -> f32 {
        1.0 - ease(wrapped(self.hue - SKIN).abs(), 12.0, 45.0)
    }

    #[inline(always)]
    pub fn rgb(self) -> [f32; 3] {
        [self.channel(0.0), self.channel(120.0), self.channel(240.0)]
    }

    #[inline(always)]
    fn channel(self, primary: f32) -> f32 {
        self.low + self.chroma() * (2.0 - wrapped(self.hue - primary).abs() * (1.0 / 60.0)).clamp(0.0, 1.0)
    }

    /// Scales the colour's distance from `grey` by `1 + change`, which eases off before a channel clips.
    #[inline(always)]
    pub fn saturated(self, grey: f32, change: f32) -> Self {
        let (below, above) = ((grey - self.low).max(1e-6), (self.high - grey).max(1e-6));
        let room = (self.low / below).min((1.0 - self.high) / above);
        let eased = change * room / (room * room + change * change + 1e-12).sqrt();
        let change = if change > 0.0 { eased } else { change };
        Self { low: self.low - below * change, high: self.high + above * change, ..self }
    }
}
