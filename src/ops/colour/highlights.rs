//! `--highlights`: darkens or lightens the bright tones alone.

use super::relight::{self, toe};
use super::slider::{self, SLIDER};
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::ops::{Action, Op};
use crate::pixels::ease;

/// From this amount down, the loss of texture shows.
const DULL: f64 = -0.4;

pub const OP: Op = Op {
    name: "highlights",
    aliases: &["highlight"],
    summary: "Darken (-) or lighten (+) the bright tones",
    details: "Acts on tones above 35% brightness and keeps hues. As a curve it flattens clouds, which --recovery does not. A \
              negative value also brings back what the colour operations just before it pushed past white: \
              after --exposure 1, --highlights -100 recovers everything. What the file itself holds as pure \
              white has no detail, and only turns light grey.",
    keywords: "overexposed, recover, glare, bright tones, shoulder",
    example: "-30",
    remark: |call| {
        let message = "So strong a curve flattens clouds; unless it undoes clipping, --recovery does better.";
        (slider::amount(call).ok()? <= DULL).then(|| Notice::note(NoticeCode::TextureLost, message))
    },
    parse: |call| slider::action(call, |amount| if amount < 0.0 { recover(-amount) } else { lift(amount) }),
    ..SLIDER
};

/// Lowers white but keeps the contrast just below it, where clouds lie, and rolls off what is past it.
fn recover(amount: f32) -> Action {
    // At full strength these two land one stop over white on level 251.
    let drop = 0.17 * amount;
    let roll_off = 3.6 * amount;
    relight::action(
        #[inline(always)]
        move |value| {
            let excess = (value - 1.0).max(0.0);
            value.min(1.0) - drop * ease(value, 0.35, 1.0) + excess / (1.0 + roll_off * excess)
        },
    )
}

fn lift(amount: f32) -> Action {
    relight::action(
        #[inline(always)]
        move |value| 1.0 - toe(1.0 - value, -2.0 * amount, 0.65),
    )
}
