//! Lengths, points and boxes on a picture, in pixels or percent.

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::values::{number_in, percent};
use crate::pixels::{Rect, Shape};

/// Splits `800x600` at its `x`, `X` or `×`. The `x` of a `px` unit is not a divider.
pub fn split_size(text: &str) -> Option<(String, String)> {
    let text = text.to_lowercase().replace("px", "");
    let (width, height) = text.split_once(['x', '×'])?;
    Some((width.trim().into(), height.trim().into()))
}

/// A distance in pixels, or in percent of a side of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Pixels(f64),
    Percent(f64),
}

impl Length {
    pub fn parse(text: &str) -> Option<Self> {
        percent(text).map(Self::Percent).or_else(|| number_in(text, &["px"]).map(Self::Pixels))
    }

    /// The length in pixels, along a side of `side` pixels.
    pub fn of(self, side: u32) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Percent(percent) => percent * f64::from(side) / 100.0,
        }
    }

    pub fn amount(self) -> f64 {
        let (Self::Pixels(amount) | Self::Percent(amount)) = self;
        amount
    }

    pub fn placement(self) -> Placement {
        if matches!(self, Self::Pixels(_)) { Placement::Absolute } else { Placement::Relative }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.amount(), if matches!(self, Self::Percent(_)) { "%" } else { "" })
    }
}

/// How closely a value is tied to where the pixels lie, which decides what `revise` may change before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placement {
    /// It names no place.
    Free,
    /// It names a place in percent, so it survives a change of size.
    Relative,
    /// It names pixels.
    Absolute,
}

/// `X,Y` from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: Length,
    pub y: Length,
}

impl Point {
    pub fn parse(text: &str) -> Option<Self> {
        let (x, y) = text.split_once(',')?;
        Some(Self { x: Length::parse(x)?, y: Length::parse(y)? })
    }

    pub fn on(self, shape: Shape) -> (f64, f64) {
        (self.x.of(shape.width), self.y.of(shape.height))
    }

    /// The pixel at this point, or an error that gives the picture's size.
    pub fn pixel(self, shape: Shape) -> Result<(u32, u32)> {
        let along = |length: Length, side: u32| match length {
            Length::Percent(100.0) => Some(side - 1),
            _ => Some(length.of(side)).filter(|at| (0.0..f64::from(side)).contains(at)).map(|at| at as u32),
        };
        along(self.x, shape.width).zip(along(self.y, shape.height)).ok_or_else(|| {
            Error::invalid(format!("{self} lies outside the {}x{} picture.", shape.width, shape.height))
                .hint("Give X,Y from the top left, in pixels or percent, such as 50%,50%.")
        })
    }

    pub fn placement(self) -> Placement {
        self.x.placement().max(self.y.placement())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// `WxH` or `WxH+X+Y`, each part in pixels or percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub width: Length,
    pub height: Length,
    /// The top left corner; without one the area is centred.
    pub corner: Option<Point>,
}

impl Area {
    pub fn parse(text: &str) -> Option<Self> {
        let (width, rest) = split_size(text)?;
        // A negative offset that was put into the pattern `+X+Y`.
        let rest = rest.replace("+-", "-");
        let signs: Vec<usize> = rest.match_indices(['+', '-']).map(|(at, _)| at).collect();
        let (height, corner) = match signs[..] {
            [] => (&rest[..], None),
            [x, y] => {
                (&rest[..x], Some(Point { x: Length::parse(&rest[x..y])?, y: Length::parse(&rest[y..])? }))
            }
            _ => return None,
        };
        let area = Self { width: Length::parse(&width)?, height: Length::parse(height)?, corner };
        (area.width.amount() > 0.0 && area.height.amount() > 0.0).then_some(area)
    }

    /// Left, top, right and bottom in whole pixels, which may lie outside the picture.
    pub fn edges(self, shape: Shape) -> [f64; 4] {
        let along = |size: Length, start: Option<Length>, side: u32| {
            let size = size.of(side);
            let start =
                start.map_or(((f64::from(side) - size.round()) / 2.0).floor(), |start| start.of(side));
            // Rounding the far edge, not the size, keeps `50%+50%` inside a side of odd length.
            (start.round(), (start + size).round().max(start.round() + 1.0))
        };
        let (left, right) = along(self.width, self.corner.map(|corner| corner.x), shape.width);
        let (top, bottom) = along(self.height, self.corner.map(|corner| corner.y), shape.height);
        [left, top, right, bottom]
    }

    /// The part of the area that lies on the picture, if any does.
    pub fn clipped(self, shape: Shape) -> Option<Rect> {
        let [left, top, right, bottom] = self.edges(shape).map(|edge| edge as u32);
        Rect::between(left, top, right, bottom).intersect(shape.bounds())
    }

    /// The area, if all of it lies on the picture.
    pub fn inside(self, shape: Shape) -> Option<Rect> {
        let [left, top, right, bottom] = self.edges(shape);
        let fits = left >= 0.0 && top >= 0.0 && right <= shape.width.into() && bottom <= shape.height.into();
        self.clipped(shape).filter(|_| fits)
    }

    pub fn placement(self) -> Placement {
        // A zero offset is the same place at any size.
        let offsets = self.corner.into_iter().flat_map(|corner| [corner.x, corner.y]);
        let lengths = offsets.filter(|offset| offset.amount() != 0.0).chain([self.width, self.height]);
        lengths.map(Length::placement).fold(Placement::Relative, Placement::max)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        for offset in self.corner.into_iter().flat_map(|corner| [corner.x, corner.y]) {
            write!(f, "{}{offset}", if offset.amount() < 0.0 { "" } else { "+" })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_land_on_the_expected_pixels() {
        let on = |text| Area::parse(text).unwrap().inside(Shape::rgb8(101, 50)).map(|rect| rect.to_string());
        assert_eq!(on("40px×30px+5+10").unwrap(), "40x30+5+10");
        assert_eq!(on("50%x100%+50%+0").unwrap(), "50x50+51+0");
        assert_eq!(on("10X10").unwrap(), "10x10+45+20");
        assert_eq!((on("10x10-1+0"), on("102x1")), (None, None));
        assert_eq!(["0x5", "5x5+1", "5", "x5"].map(Area::parse), [None; 4]);
    }
}
