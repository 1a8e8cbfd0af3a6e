//! `--lab-levels`: `--levels` on Lab lightness alone.

use super::lab;
use super::levels::{self, Levels};
use crate::base::error::Result;
use crate::ops::{Action, Call, Op};

pub const OP: Op = Op {
    name: "lab-levels",
    aliases: &["levels-lab", "lab-level", "lightness-levels"],
    summary: "Levels on Lab lightness alone, which leaves colours as strong as they were",
    details: "Takes the values of --levels, but stretches only L of CIELAB and keeps a and b, so contrast rises \
              without the extra saturation that --levels brings. It is what ImageMagick does with -colorspace \
              LAB -channel 0 -level.",
    keywords: "lab, lightness, luminosity, contrast without saturation, keep colours",
    featured: false,
    parse,
    ..levels::OP
};

fn parse(call: &Call) -> Result<Action> {
    let levels = Levels::read(call)?;
    if levels == Levels::NEUTRAL {
        return Ok(Action::Nothing);
    }
    Ok(Action::colour(move |context| {
        Ok(lab::tones(&context.space, |lightness| levels.apply(lightness), |[_, a, b]| [a, b]))
    }))
}
