//! `--brightness`: the CSS filter of that name.

use super::slider::{self, SLIDER};
use crate::ops::{Action, Op};

pub const OP: Op = Op {
    name: "brightness",
    summary: "Make every tone lighter or darker",
    details: "Multiplies each channel by 1 + N/100, as CSS brightness() does. Bright areas reach pure white \
              first, so watch clipped_highlights.",
    keywords: "brighten, brighter, lighten, lighter, darken, darker, too dark, too bright, dim",
    featured: true,
    parse: |call| {
        slider::action(call, |amount| {
            let gain = 1.0 + amount;
            Action::Affine([[gain, 0.0, 0.0, 0.0], [0.0, gain, 0.0, 0.0], [0.0, 0.0, gain, 0.0]])
        })
    },
    ..SLIDER
};
