//! `--fill-light`: lifts dark areas and keeps their local contrast.

use super::local_tone::{Tones, relit};
use crate::ops::detail::amount::Amount;
use crate::ops::{Action, Group, Op, Proxying, Value};
use crate::pixels::ease;

const AMOUNT: Amount = Amount { lowest: 0.0, default: 40.0 };
/// What 100 adds to the gain of the darkest areas.
const MAX_LIFT: f32 = 1.5;

pub const OP: Op = Op {
    name: "fill-light",
    group: Group::Basic,
    summary: "Lift dark areas, keeping their texture",
    details: "Brightens by area, not by tone, so shadows keep their local contrast where --shadows turns them \
              milky. It stops at strong edges, so a skyline gets no halo; black stays black, hues are kept and \
              nothing clips. 30 to 50 opens a landscape's foreground, 60 to 100 a backlit face. It also shows \
              noise: see --denoise.",
    keywords: "backlit, dark face, silhouette, brighten the shadows, lift shadows, open shadows, shadow detail, dark foreground, hdr, \
               local tone mapping",
    value: Value::Optional("N"),
    range: "0 to 100, default 40",
    example: "40",
    extremes: &["1", "100"],
    proxying: Proxying::SAME,
    parse: |call| {
        AMOUNT.action(call, |amount| {
            Action::filter(move |source, _| relit(source, |tones| gain(tones, amount)))
        })
    },
    ..Op::BASE
};

fn gain(tones: Tones, amount: f32) -> f32 {
    1.0 + amount * MAX_LIFT * ease(tones.area, 0.9, 0.0).powi(3)
}
