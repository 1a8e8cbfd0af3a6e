//! `--recovery`: brings bright areas down and their detail out.

use super::local_tone::{Tones, relit};
use super::shoulder::{rolled, unrolled};
use crate::ops::detail::amount::Amount;
use crate::ops::{Action, Group, Op, Proxying, Value};
use crate::pixels::ease;

const AMOUNT: Amount = Amount { lowest: 0.0, default: 40.0 };
/// How far 100 lowers the brightest areas.
const MAX_DROP: f32 = 0.25;
/// What 100 adds to the contrast of their texture, which a camera's curve has flattened.
const TEXTURE_GAIN: f32 = 0.5;
/// The share of the drop that pure white is spared, so that the sun does not turn grey.
const WHITE_KEPT: f32 = 0.7;
/// How far 100 lowers the brightest areas of a raw file, with the shoulder unrolled: about 1.4 stops.
const MAX_UNROLLED_DROP: f32 = 0.34;

pub const OP: Op = Op {
    name: "recovery",
    group: Group::Basic,
    summary: "Bring down bright areas, and bring out their detail",
    details: "Darkens by area, not by tone, so clouds keep their shape where --highlights flattens them. Hues \
              are kept, a skyline gets no halo, and pure white stays nearly white. 30 to 60 suits a pale sky. \
              A camera raw file holds more to bring back than a JPEG. It cannot restore what an earlier \
              operation clipped, so put it before --exposure.",
    keywords: "blown out, burnt, bright sky, pale sky, clouds, recover highlights, highlight detail, window, hdr",
    value: Value::Optional("N"),
    range: "0 to 100, default 40",
    example: "40",
    extremes: &["1", "100"],
    proxying: Proxying::SAME,
    parse: |call| {
        AMOUNT.action(call, |amount| {
            Action::filter(move |source, context| {
                let gain = if context.space.has_headroom() { gain_with_headroom } else { gain };
                relit(source, |tones| gain(tones, amount))
            })
        })
    },
    ..Op::BASE
};

fn gain(Tones { pixel, area }: Tones, amount: f32) -> f32 {
    let drop = (MAX_DROP - TEXTURE_GAIN * (pixel - area)).max(0.0) * ease(area, 0.35, 1.1);
    let whiteness = ((pixel - 0.85) / 0.15).max(0.0).powi(2);
    (1.0 - amount * drop * (1.0 - WHITE_KEPT * whiteness) / pixel.max(0.3)).min(1.0)
}

/// Less exposure for bright areas, which draws their tones out of the shoulder.
fn gain_with_headroom(Tones { pixel, area }: Tones, amount: f32) -> f32 {
    let whiteness = ease(pixel, 0.9, 1.1);
    let drop = amount * MAX_UNROLLED_DROP * ease(area, 0.35, 1.0) * (1.0 - WHITE_KEPT * whiteness);
    rolled(unrolled(pixel) * (1.0 - drop)) / pixel
}
