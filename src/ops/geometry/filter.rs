//! `--filter`: how an operation that resamples reads between pixels.

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::host::OpContext;
use crate::ops::{Action, Call, Scaling, Setting};
use crate::pixels::{Shape, Source, resample};

pub const SETTING: Setting = Setting::new(
    "filter",
    "NAME",
    "smooth (default), or nearest, which makes no new colours: for pixel art and masks",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Lanczos3 for a change of size, Catmull-Rom for a turn.
    Smooth,
    Nearest,
}

impl Filter {
    pub fn of(call: &Call) -> Result<Self> {
        match call.setting(SETTING.name).map(str::to_lowercase).as_deref() {
            None | Some("smooth" | "lanczos" | "lanczos3") => Ok(Self::Smooth),
            Some("nearest" | "nearest-neighbor" | "nearest-neighbour" | "point") => Ok(Self::Nearest),
            Some(other) => Err(Error::invalid(format!(
                "--filter takes smooth or nearest, not {}.",
                values::quoted(other)
            ))
            .suggest(
                "For hard-edged pixels",
                call.replaced_by(&[call.clone().with(SETTING.name, "nearest")]),
            )),
        }
    }

    /// `source` at this size. The caller checks the pixel limit.
    pub fn resize(self, source: Source, width: u32, height: u32) -> Result<Source> {
        let whole = source.shape().sized(width, height);
        match self {
            _ if whole == source.shape() => Ok(source),
            Self::Smooth => Ok(resample::resize(source.as_ref(), width, height)?.into_source()),
            Self::Nearest => resample::nearest(&source, width, height, whole.bounds()),
        }
    }

    /// The action that changes a picture's size as `scaling` says.
    pub fn scale(self, scaling: impl Fn(Shape, &OpContext) -> Result<Scaling> + 'static) -> Action {
        match self {
            Self::Smooth => Action::scale(scaling),
            // As a plain filter, it is never handed a JPEG that was decoded smaller and so is already smoothed.
            Self::Nearest => Action::filter(move |source, context| {
                let Scaling { width, height, crop } = scaling(source.shape(), context)?;
                resample::nearest(
                    source,
                    width,
                    height,
                    crop.unwrap_or(source.shape().sized(width, height).bounds()),
                )
            }),
        }
    }
}
