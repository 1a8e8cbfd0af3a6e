//! The part of a picture that `--in` names, and the mask that selects it.

mod by_colour;
mod feather;
mod file;
mod found;
mod parse;
mod shapes;
mod stored;

use by_colour::Tones;
pub use file::read_picture;
pub use found::{faces, keep_subject};
use shapes::{Outline, Side};
pub use stored::kept_mask;

use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::pixels::{Area, Colour, Length, Mask, Placement, Source};

/// Each form as it is typed, with what it selects, for help and the reference page.
pub const FORMS: &[(&str, &str)] = &[
    ("WxH+X+Y", "a box, in pixels or percent from the top left; centred without +X+Y"),
    ("ellipse:WxH+X+Y", "the ellipse that fills that box"),
    ("gradient:SIDE[,LENGTH]", "full at top, bottom, left or right, fading out over LENGTH (default 100%)"),
    ("shadows", "dark tones, fading out at middle grey"),
    ("midtones", "tones around middle grey"),
    ("highlights", "light tones, fading out at middle grey"),
    ("color:COLOR[,TOLERANCE]", "colours within TOLERANCE percent of COLOR (default 15)"),
    ("mask:FILE", "where a picture is white or, if it has transparency, where it is opaque"),
    ("subject", "the main person or object, found by a local model"),
    ("background", "everything but the subject"),
    ("faces", "an oval around each face, found by a local model"),
    ("find:TEXT", "a box around each thing that TEXT describes; one paid call to Gemini"),
    ("not:REGION", "everything outside another region"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    form: Form,
    inverted: bool,
    /// Whether a feather has to stay inside it, whatever its form.
    confined: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Area(Outline, Area),
    Gradient(Side, Length),
    Tones(Tones),
    /// With its tolerance, from 0 to 1.
    Colour(Colour, f32),
    File(String),
    Subject,
    Faces,
    Find(String),
}

impl Region {
    pub fn calls_service(&self) -> bool {
        matches!(self.form, Form::Find(_))
    }

    /// Whether a model on this machine finds it.
    pub fn uses_model(&self) -> bool {
        matches!(self.form, Form::Subject | Form::Faces)
    }

    pub fn is_background(&self) -> bool {
        self.form == Form::Subject && self.inverted
    }

    /// The same region, for a step that must change no pixel outside it even with a feather.
    #[must_use]
    pub fn confined(self) -> Self {
        Self { confined: true, ..self }
    }

    /// The file that it reads, as typed.
    pub fn file(&self) -> Option<&str> {
        if let Form::File(path) = &self.form { Some(path) } else { None }
    }

    pub fn placement(&self) -> Placement {
        match &self.form {
            Form::Area(_, area) => area.placement(),
            Form::Gradient(..) | Form::Tones(_) | Form::Colour(..) => Placement::Free,
            Form::Faces | Form::Find(_) => Placement::Relative,
            Form::File(_) | Form::Subject => Placement::Absolute,
        }
    }

    /// Does, once, whatever a replay must not repeat (a model, a service, reading a file), and
    /// returns what [`Self::mask`] needs in its place.
    pub fn keep(&self, picture: &Source, context: &OpContext) -> Result<Option<String>> {
        Ok(Some(match &self.form {
            Form::File(path) => {
                context.store_asset(&stored::pack_mask(&file::read(path, picture.shape(), context)?)?)?
            }
            Form::Subject => keep_subject(picture, context)?,
            Form::Faces => found::keep_heads(picture, context)?,
            Form::Find(thing) => found::keep_matches(thing, picture, context)?,
            Form::Area(..) | Form::Gradient(..) | Form::Tones(_) | Form::Colour(..) => return Ok(None),
        }))
    }

    /// The mask on `picture`, which may select nothing.
    pub fn mask(
        &self,
        kept: Option<&str>,
        feather: f64,
        picture: &Source,
        context: &OpContext,
    ) -> Result<Mask> {
        let shape = picture.shape();
        let kept = || kept.ok_or_else(|| Error::internal("a region was used before it was found"));
        let mask = match &self.form {
            Form::Area(outline, area) => shapes::area(*outline, *area, shape)?,
            Form::Gradient(side, length) => shapes::gradient(*side, *length, shape),
            Form::Tones(tones) => by_colour::tones(*tones, picture, context)?,
            Form::Colour(colour, tolerance) => by_colour::near(*colour, *tolerance, picture, context)?,
            Form::File(_) | Form::Subject => kept_mask(kept()?, shape, context)?,
            Form::Faces => shapes::boxes(Outline::Ellipse, &stored::kept_boxes(kept()?, context)?, shape),
            Form::Find(_) => shapes::boxes(Outline::Box, &stored::kept_boxes(kept()?, context)?, shape),
        };
        let mask = if self.inverted { mask.inverted() } else { mask };
        // Fading any other form inwards would leave a rim round the subject, or uncover a blurred face.
        let inwards = self.confined || matches!(self.form, Form::Area(..) | Form::File(_) | Form::Find(_));
        Ok(match feather {
            0.0 => mask,
            _ if inwards => feather::inwards(mask, feather),
            _ => feather::both_ways(mask, feather),
        })
    }
}
