//! What an operation hands to the renderer once its values are checked.

use std::sync::Arc;

use super::Call;
use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::pixels::turn::Turn;
use crate::pixels::{Rect, Shape, Source};

/// For each of red, green and blue: the weights of red, green and blue, then an offset.
pub type Affine = [[f32; 4]; 3];

type Tones = dyn Fn(&OpContext) -> Result<Vec<Tone>>;
type Scale = dyn Fn(Shape, &OpContext) -> Result<Scaling>;
type Filter = dyn Fn(&Source, &OpContext) -> Result<Source>;
type Resolve = dyn Fn(&Source, &OpContext) -> Result<Vec<Call>>;
pub type Curve = dyn Fn(usize, f32) -> f32 + Send + Sync;
pub type Map = dyn Fn(&mut [f32], &mut [f32], &mut [f32]) + Send + Sync;

pub enum Action {
    /// The values are neutral.
    Nothing,
    /// A linear map of the encoded values. It joins a colour run, and any number cost as much as one.
    Affine(Affine),
    /// Any other change of colour that ignores a pixel's place. It joins a colour run.
    Colour(Box<Tones>),
    /// An exact turn or flip, which a JPEG can take without being compressed again.
    Turn(Turn),
    /// A change of size, which a JPEG can be decoded smaller for.
    Scale(Box<Scale>),
    /// Anything else. To say that there is nothing to do, return a clone of the source.
    Filter(Box<Filter>),
    /// Looks at the picture, a file or a service, and gives the calls that a session stores and
    /// replays in this one's place: ordinary operations, or this one with [`Call::with_resolved`].
    Resolve(Box<Resolve>),
}

impl Action {
    pub fn colour(tones: impl Fn(&OpContext) -> Result<Vec<Tone>> + 'static) -> Self {
        Self::Colour(Box::new(tones))
    }

    /// A colour operation that is one tone in any colour space.
    pub fn tone(tone: Tone) -> Self {
        Self::colour(move |_| Ok(vec![tone.clone()]))
    }

    pub fn scale(scaling: impl Fn(Shape, &OpContext) -> Result<Scaling> + 'static) -> Self {
        Self::Scale(Box::new(scaling))
    }

    pub fn filter(filter: impl Fn(&Source, &OpContext) -> Result<Source> + 'static) -> Self {
        Self::Filter(Box::new(filter))
    }

    pub fn resolve(resolve: impl Fn(&Source, &OpContext) -> Result<Vec<Call>> + 'static) -> Self {
        Self::Resolve(Box::new(resolve))
    }
}

/// Resample to this size, then keep only `crop` of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scaling {
    pub width: u32,
    pub height: u32,
    pub crop: Option<Rect>,
}

/// One stage of a colour run. Values are encoded, 0 to 1, and may arrive outside that range: a
/// tone either carries them or clips its own input. Alpha is never touched.
#[derive(Clone)]
pub enum Tone {
    Affine(Affine),
    /// A continuous function of a channel's number and value. It is tabulated, so it may be slow.
    Curve(Arc<Curve>),
    /// Changes a short run of red, green and blue values in place. It runs on every pixel.
    Map(Arc<Map>),
}

impl Tone {
    pub fn curve(curve: impl Fn(usize, f32) -> f32 + Send + Sync + 'static) -> Self {
        Self::Curve(Arc::new(curve))
    }

    /// A map from a function of one pixel. Mark the closure `#[inline(always)]` and keep it free
    /// of branches, `powf` and table look-ups where you can, and it is vectorised.
    pub fn per_pixel(map: impl Fn([f32; 3]) -> [f32; 3] + Send + Sync + 'static) -> Self {
        Self::Map(Arc::new(move |reds, greens, blues| {
            crate::pixels::simd::vectorised(
                #[inline(always)]
                || {
                    for ((red, green), blue) in reds.iter_mut().zip(greens).zip(blues) {
                        [*red, *green, *blue] = map([*red, *green, *blue]);
                    }
                },
            );
        }))
    }
}

/// The error for a blended step that turns out, once it runs, to change the picture's size.
pub fn resized_under_blend() -> Error {
    Error::usage("This step changes the picture's size, so it cannot take --in or --strength.")
        .hint("Run it without them.")
}
