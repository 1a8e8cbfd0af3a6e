//! `--grayscale`: a black-and-white photo.

use crate::ops::{Action, Group, Op, Tone};
use crate::pixels::luma;
use crate::pixels::wheel::clipped;

pub const OP: Op = Op {
    name: "grayscale",
    aliases: &["greyscale", "gray", "grey", "gray-scale", "grey-scale", "black-and-white", "bw", "mono"],
    group: Group::Basic,
    summary: "Turn the picture into shades of grey",
    details: "Each pixel becomes its luma, so brightness and contrast stay as they are. To choose how light a \
              colour turns out, put --hsl first: --hsl blue:lightness=-40 gives a darker sky. For pure black \
              and pure white alone, use --threshold.",
    keywords: "black and white, b&w, monochrome, remove colour, desaturate, noir",
    parse: |_| {
        Ok(Action::tone(Tone::per_pixel(
            #[inline(always)]
            |colour| [grey(colour); 3],
        )))
    },
    ..Op::BASE
};

/// The luma of a colour once it is clipped.
#[inline(always)]
pub fn grey(colour: [f32; 3]) -> f32 {
    let [red, green, blue] = clipped(colour);
    luma(red, green, blue)
}
