//! `--blacks`: moves the dark end of the tones.

use super::slider::{self, SLIDER};
use super::whites::move_white;
use crate::ops::{Action, Op, Tone};

pub const OP: Op = Op {
    name: "blacks",
    summary: "Deepen (-) or lift (+) the very darkest tones",
    details: "Moves the black end and leaves the midtones nearly alone. At -100, tones up to 10% become pure \
              black; at 100 black becomes 16% grey, for a matte look. --shadows is broader and keeps black.",
    keywords: "black point, milky, crush, deep blacks, matte, fade",
    example: "-20",
    parse: |call| {
        slider::action(call, |amount| {
            Action::tone(Tone::curve(move |_, value| 1.0 - move_white(1.0 - value, -amount)))
        })
    },
    ..SLIDER
};
