//! Typed colours, luma and the sRGB curve.

use std::fmt;
use std::str::FromStr;

use super::Sample;
use crate::base::error::Error;

/// Rec. 709 weights, applied to encoded values.
pub const LUMA: [f32; 3] = [0.2126, 0.7152, 0.0722];

#[inline(always)]
pub fn luma(red: f32, green: f32, blue: f32) -> f32 {
    LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue
}

#[inline]
pub fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

#[inline]
pub fn srgb_from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// A colour as typed: sRGB and alpha, each 0 to 1. [`super::Space::encode`] gives its pixel values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f32; 4]);

impl Colour {
    pub const WHITE: Self = Self([1.0; 4]);
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);
    pub const CLEAR: Self = Self([0.0; 4]);

    pub fn is_opaque(self) -> bool {
        self.0[3] >= 1.0
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if ["none", "clear"].iter().any(|name| text.eq_ignore_ascii_case(name)) {
            return Ok(Self::CLEAR);
        }
        let parsed = csscolorparser::parse(text).ok().map(|colour| colour.to_array());
        let finite = parsed.filter(|channels| channels.iter().all(|value| value.is_finite()));
        finite.map(|channels| Self(channels.map(|value| value.clamp(0.0, 1.0)))).ok_or_else(|| {
            Error::invalid(format!("{text:?} is not a colour."))
                .hint("Use a name such as white or transparent, or hex such as ff8800 or ff880080.")
        })
    }
}

/// `white`, `black`, `transparent` or `#rrggbb[aa]`, which all parse back.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(u8::from_unit) {
            [255, 255, 255, 255] => f.write_str("white"),
            [0, 0, 0, 255] => f.write_str("black"),
            [_, _, _, 0] => f.write_str("transparent"),
            [r, g, b, 255] => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            [r, g, b, a] => write!(f, "#{r:02x}{g:02x}{b:02x}{a:02x}"),
        }
    }
}
