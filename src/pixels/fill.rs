//! What an area is painted with: one colour, or a linear gradient as CSS defines it.

use std::fmt;
use std::str::FromStr;

use super::{Colour, Picture, Rect, Shape, Source, Space, map_rows};
use crate::base::error::Error;
use crate::base::values;

const MAX_STOPS: usize = 16;
const TOP_TO_BOTTOM: f64 = 180.0;

/// `COLOR`, or `COLOR..COLOR[..COLOR][,ANGLE]` with evenly spaced stops.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    stops: Vec<Colour>,
    /// In degrees clockwise from upwards.
    angle: f64,
}

impl From<Colour> for Fill {
    fn from(colour: Colour) -> Self {
        Self { stops: vec![colour], angle: TOP_TO_BOTTOM }
    }
}

impl FromStr for Fill {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if !text.contains("..") {
            return text.parse::<Colour>().map(Self::from);
        }
        let form = "A gradient is COLOR..COLOR[,ANGLE], such as navy..white,90 from left to right.";
        // A comma inside rgb(…) starts no angle.
        let (stops, angle) = match text.rsplit_once(',').filter(|(_, angle)| !angle.contains(')')) {
            Some((stops, angle)) => {
                let degrees =
                    values::number_in(angle, &["degrees", "deg", "°"]).filter(|angle| angle.abs() <= 360.0);
                let message = format!("A gradient's angle is -360 to 360, not {}.", values::quoted(angle));
                (stops, degrees.ok_or_else(|| Error::invalid(message).hint(form))?)
            }
            None => (text, TOP_TO_BOTTOM),
        };
        if stops.split("..").count() > MAX_STOPS {
            return Err(Error::invalid(format!("A gradient has at most {MAX_STOPS} colours.")).hint(form));
        }
        let stops = stops.split("..").map(str::parse).collect::<Result<_, Error>>();
        Ok(Self { stops: stops.map_err(|error| Error::invalid(error.message).hint(form))?, angle })
    }
}

impl fmt::Display for Fill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.stops.iter().map(Colour::to_string).collect::<Vec<_>>().join(".."))?;
        if self.angle == TOP_TO_BOTTOM { Ok(()) } else { write!(f, ",{}", self.angle) }
    }
}

impl Fill {
    pub fn is_opaque(&self) -> bool {
        self.stops.iter().all(|stop| stop.is_opaque())
    }

    /// Its colour, unless it is a gradient.
    pub fn solid(&self) -> Option<Colour> {
        if let [colour] = self.stops[..] { Some(colour) } else { None }
    }

    /// The fill stretched over `rect`, so that its first and last colours lie in opposite corners.
    pub fn across(&self, rect: Rect, space: &Space) -> Painter {
        let (sin, cos) = self.angle.to_radians().sin_cos();
        let width = f64::from(rect.width);
        let height = f64::from(rect.height);
        let last = (self.stops.len() - 1) as f64;
        let gain = last / (width * sin.abs() + height * cos.abs());
        let slope = [sin * gain, -cos * gain];
        let centre = [f64::from(rect.x) + (width - 1.0) / 2.0, f64::from(rect.y) + (height - 1.0) / 2.0];
        let start = last / 2.0 - slope[0] * centre[0] - slope[1] * centre[1];
        Painter { stops: self.stops.iter().map(|&stop| space.encode(stop)).collect(), start, slope }
    }

    /// A picture of `shape` that holds nothing else.
    pub fn source(&self, shape: Shape, space: &Space) -> Source {
        let painter = self.across(shape.bounds(), space);
        map_rows(shape, 0, move |rows| {
            let strip = shape.sized(shape.width, rows.len() as u32);
            Ok(Picture::from_fn(strip, |x, y| painter.at(x, rows.start + y, shape.is_16_bit)))
        })
    }
}

/// A [`Fill`] placed on a picture, in that picture's colour space.
#[derive(Clone)]
pub struct Painter {
    stops: Vec<[f32; 4]>,
    /// The place among the stops at pixel 0,0, and its change with each pixel across and down.
    start: f64,
    slope: [f64; 2],
}

impl Painter {
    /// The straight RGBA of a pixel, ready to be rounded to that depth.
    #[inline]
    pub fn at(&self, x: u32, y: u32, is_16_bit: bool) -> [f32; 4] {
        self.dithered(self.exact(x, y), x, y, is_16_bit)
    }

    /// The same before dithering, for a caller that mixes it with something first.
    #[inline]
    pub fn exact(&self, x: u32, y: u32) -> [f32; 4] {
        let last = self.stops.len() - 1;
        if last == 0 {
            return self.stops[0];
        }
        let place = (self.start + self.slope[0] * f64::from(x) + self.slope[1] * f64::from(y))
            .clamp(0.0, last as f64);
        let index = (place as usize).min(last - 1);
        let [from, to] = [self.stops[index], self.stops[index + 1]];
        let part = (place - index as f64) as f32;
        // Colours count by their alpha, so a fade to transparent does not pass through grey.
        let alpha = from[3] + (to[3] - from[3]) * part;
        let share = if alpha > 0.0 { to[3] * part / alpha } else { 0.0 };
        std::array::from_fn(|c| if c < 3 { from[c] + (to[c] - from[c]) * share } else { alpha })
    }

    /// Adds up to half a level in an ordered (Bayer) pattern, so that rounding leaves no bands in a gradient.
    #[inline]
    pub fn dithered(&self, colour: [f32; 4], x: u32, y: u32, is_16_bit: bool) -> [f32; 4] {
        if is_16_bit || self.stops.len() == 1 {
            return colour;
        }
        let rank = (0..3).fold(0, |rank, bit| (rank << 2) | ((((x ^ y) >> bit) & 1) << 1) | ((y >> bit) & 1));
        let nudge = ((rank as f32 + 0.5) / 64.0 - 0.5) / 255.0;
        colour.map(|value| value + nudge)
    }
}
