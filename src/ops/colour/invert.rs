//! `--invert`: a negative.

use crate::ops::{Action, Clipping, Group, Op, Tone};

pub const OP: Op = Op {
    name: "invert",
    aliases: &["negate", "negative"],
    group: Group::Basic,
    summary: "Make a negative: swap light and dark, and each colour with its opposite",
    details: "Each channel becomes its maximum minus its value; transparency is kept. Follow it with --hue 180 \
              to get the hues back, as for a dark version of a diagram, or with --white-balance auto for a \
              scanned colour negative.",
    keywords: "inverse, reverse colours, film negative, dark mode",
    clipping: Clipping::Intended,
    parse: |_| Ok(Action::tone(Tone::curve(|_, value| 1.0 - value.clamp(0.0, 1.0)))),
    ..Op::BASE
};
