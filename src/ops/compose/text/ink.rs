//! The colours of a text: those that were typed, and those chosen to make it legible.

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;
use crate::host::OpContext;
use crate::ops::Call;
use crate::ops::geometry::anchor::Distance;
use crate::pixels::{Colour, Rect, Shape, Source, crop, luma, resample, srgb_to_linear};

/// The least contrast ratio that WCAG allows for large text.
const LEGIBLE: f32 = 3.0;
/// Typed colours are a choice, so they draw a warning only below this ratio.
const FAINT: f32 = 1.5;
/// The usual outline, in font sizes.
const OUTLINE: f32 = 0.06;

pub struct Ink {
    colour: Option<Colour>,
    /// Whether there is an outline; none if that is still open.
    outlined: Option<bool>,
    outline_width: Option<Distance>,
    outline_colour: Option<Colour>,
    pub backdrop: Option<Colour>,
}

impl Ink {
    pub fn of(call: &Call) -> Result<Self> {
        let mut width = None;
        let mut outline_colour = call.setting_colour("outline-color")?;
        if let Some(text) = call.setting("outline") {
            // Six digits are a hex colour, and no outline is that wide.
            width = Distance::read(text)
                .filter(|_| text.len() < 6 || !text.bytes().all(|byte| byte.is_ascii_digit()));
            if width.is_none() {
                outline_colour = Some(text.parse().map_err(|_| {
                    Error::invalid(format!(
                        "--outline takes a width in pixels or a colour, not {}.",
                        values::quoted(text)
                    ))
                })?);
            }
        }
        let typed =
            width.map(|width| !width.is_zero()).or(outline_colour.map(|colour| colour != Colour::CLEAR));
        Ok(Self {
            colour: call.setting("color").or(call.resolved("color")).map(str::parse).transpose()?,
            outlined: typed.or(call.resolved("outline").map(|_| true)),
            outline_width: width,
            outline_colour,
            backdrop: call.setting_colour("backdrop")?,
        })
    }

    pub fn colour(&self) -> Colour {
        self.colour.unwrap_or(Colour::WHITE)
    }

    /// The outline's width in pixels and its colour, for letters of `size`.
    pub fn outline(&self, size: f32, shape: Shape) -> Option<(f32, Colour)> {
        let width =
            self.outline_width.map_or((size * OUTLINE).max(1.0), |width| (width.on(shape) as f32).min(size));
        let colour = self.outline_colour.unwrap_or_else(|| against(self.colour()));
        (self.outlined == Some(true)).then_some((width, colour))
    }

    /// `call` with a colour, and an outline if it needs one, that can be read on `bounds` of the picture.
    pub fn settle(&self, call: Call, bounds: Rect, source: &Source, context: &OpContext) -> Result<Call> {
        let ground = self.ground(bounds, source, context)?;
        // Nobody knows what will lie behind a transparent part, so it counts as lost.
        let lost = |colour: Colour, least: f32, unknown: bool| {
            let own = light(colour);
            let count = ground
                .iter()
                .filter(|under| under.map_or(unknown, |under| ratio(own, under) < least))
                .count();
            count as f32 / ground.len() as f32
        };
        if let Some(colour) = self.colour {
            if self.outlined != Some(true) && lost(colour, FAINT, false) > 0.25 {
                let message =
                    format!("Text in {colour} is hard to read there; add --outline 2, or leave out --color.");
                context.notify(Notice::warning(NoticeCode::LowContrast, message));
            }
            return Ok(call);
        }
        if let Some(outline) = self.outline_colour.filter(|_| self.outlined == Some(true)) {
            return Ok(call.with_resolved("color", against(outline)));
        }
        let (white, black) = (lost(Colour::WHITE, LEGIBLE, true), lost(Colour::BLACK, LEGIBLE, true));
        // White with a dark edge reads on anything, so black has to be clearly the better choice.
        let (colour, lost) =
            if black < 0.02 && white > 0.5 { (Colour::BLACK, black) } else { (Colour::WHITE, white) };
        let call = call.with_resolved("color", colour);
        Ok(if lost >= 0.02 { call.with_resolved("outline", true) } else { call })
    }

    /// The luminance of samples from behind the text; none for those that are mostly transparent.
    fn ground(&self, bounds: Rect, source: &Source, context: &OpContext) -> Result<Vec<Option<f32>>> {
        let mut small = resample::shrink_to(crop(source, bounds).as_ref(), 128)?;
        context.space.convert_to_srgb(&mut small);
        let Colour(plate) = self.backdrop.unwrap_or(Colour::CLEAR);
        let sample = |at: u32| {
            let under = small.get(at % small.width(), at / small.width());
            let seen = std::array::from_fn(|c| under[c] + (plate[c] - under[c]) * plate[3]);
            (under[3].max(plate[3]) >= 0.5).then(|| light(Colour(seen)))
        };
        Ok((0..small.width() * small.height()).map(sample).collect())
    }
}

fn light(colour: Colour) -> f32 {
    let [red, green, blue, _] = colour.0.map(srgb_to_linear);
    luma(red, green, blue)
}

fn ratio(a: f32, b: f32) -> f32 {
    (a.max(b) + 0.05) / (a.min(b) + 0.05)
}

/// Black or white, whichever stands out more from `colour`.
fn against(colour: Colour) -> Colour {
    if ratio(light(colour), 0.0) > ratio(light(colour), 1.0) { Colour::BLACK } else { Colour::WHITE }
}
