//! `--shadows`: lightens or darkens the dark tones alone.

use super::relight::{self, toe};
use super::slider::{self, SLIDER};
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::ops::Op;

/// From this amount on, the loss of texture shows.
const MILKY: f64 = 0.4;

pub const OP: Op = Op {
    name: "shadows",
    aliases: &["shadow"],
    summary: "Lighten (+) or darken (-) the dark tones",
    details: "A curve that acts most around 20% brightness and fades out by 80%; black stays black and hues are \
              kept. Above about 30 it flattens texture: --fill-light lifts by area and does not. For a shadow \
              under an object see --drop-shadow.",
    keywords: "deepen shadows, darker shadows, dark tones, toe",
    example: "30",
    remark: |call| {
        let message = "So strong a curve flattens the shadows' texture; --fill-light in its place keeps it.";
        (slider::amount(call).ok()? >= MILKY).then(|| Notice::note(NoticeCode::TextureLost, message))
    },
    parse: |call| {
        slider::action(call, |amount| {
            relight::action(
                #[inline(always)]
                move |value| toe(value, 2.0 * amount, 0.8),
            )
        })
    },
    ..SLIDER
};
