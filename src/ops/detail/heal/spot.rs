//! The spot that `--heal` takes as its value.

use crate::base::error::{Error, Result};
use crate::pixels::{Area, Length, Mask, Placement, Point, Rect, Shape};

#[derive(Clone, Copy)]
pub enum Spot {
    /// A radius in percent is of the long side.
    Disc(Point, Option<Length>),
    Box(Area),
}

impl Spot {
    pub fn parse(text: &str) -> Option<Self> {
        let with_radius = || {
            let (centre, radius) = text.rsplit_once(',')?;
            let radius = Length::parse(radius).filter(|radius| radius.amount() > 0.0)?;
            Some(Self::Disc(Point::parse(centre)?, Some(radius)))
        };
        let plain = Point::parse(text).map(|centre| Self::Disc(centre, None));
        plain.or_else(with_radius).or_else(|| Area::parse(text).map(Self::Box))
    }

    pub fn placement(self) -> Placement {
        match self {
            Self::Disc(centre, _) => centre.placement(),
            Self::Box(area) => area.placement(),
        }
    }

    /// Its box on a picture of `shape`.
    pub fn bounds(self, shape: Shape) -> Result<Rect> {
        match self {
            Self::Disc(centre, radius) => {
                let (x, y) = centre.pixel(shape)?;
                Ok(Rect { x, y, width: 1, height: 1 }.grown(pixels(radius, shape) as u32, shape.bounds()))
            }
            Self::Box(area) => area.clipped(shape).ok_or_else(|| {
                Error::invalid(format!("{area} lies outside the {}x{} picture.", shape.width, shape.height))
                    .hint("Give WxH+X+Y from the top left, in pixels or percent.")
            }),
        }
    }

    /// Its mask within `window` of that picture.
    pub fn mask(self, shape: Shape, window: Rect) -> Result<Mask> {
        let bounds = self.bounds(shape)?;
        let disc = match self {
            Self::Disc(centre, radius) => Some((centre.pixel(shape)?, pixels(radius, shape))),
            Self::Box(_) => None,
        };
        let square = |at: u32, centre: u32| f64::from(at.abs_diff(centre)).powi(2);
        let is_inside = |x, y| match disc {
            Some((centre, radius)) => square(x, centre.0) + square(y, centre.1) <= radius * radius,
            None => bounds.rows().contains(&y) && bounds.columns().contains(&x),
        };
        Ok(Mask::from_fn(window.width, window.height, |x, y| {
            f32::from(is_inside(window.x + x, window.y + y))
        }))
    }
}

fn pixels(radius: Option<Length>, shape: Shape) -> f64 {
    let side = shape.long_side();
    radius.map_or((f64::from(side) / 100.0).max(6.0), |radius| radius.of(side))
}
