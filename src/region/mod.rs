//! The part of a picture that `--in` names, and the mask that selects it.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::pixels::{Mask, Source};
use crate::scene::Scene;
use crate::values::{Area, Placement, cite};

/// Each form as it is typed, with what it selects, for help and the reference page.
pub const FORMS: &[(&str, &str)] = &[("WxH+X+Y", "a box, in pixels or percent from the top left")];

#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    Box(Area),
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Area::parse(text).map(Self::Box).ok_or_else(|| {
            Error::invalid(format!("{} is not a region.", cite(text)))
                .hint("See the forms with: image help in")
        })
    }
}

impl Region {
    pub fn calls_service(&self) -> bool {
        false
    }

    pub fn placement(&self) -> Placement {
        let Self::Box(area) = self;
        area.placement()
    }

    /// Does, once, whatever a replay must not repeat (a model, a service, reading a file), and
    /// returns what [`Self::mask`] needs in its place.
    pub fn keep(&self, _picture: &Source, _scene: &Scene) -> Result<Option<String>> {
        Ok(None)
    }

    /// The mask on `picture`. An empty region is an error.
    pub fn mask(&self, _kept: Option<&str>, _feather: f64, picture: &Source, _scene: &Scene) -> Result<Mask> {
        let (Self::Box(area), shape) = (self, picture.shape());
        let rect = area.clipped(shape).ok_or_else(|| Error::invalid("The region is empty."))?;
        let inside = |x, y| f32::from(rect.columns().contains(&x) && rect.rows().contains(&y));
        Ok(Mask::from_fn(shape.width, shape.height, inside))
    }
}
