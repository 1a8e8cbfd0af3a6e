//! `--contrast`: the CSS filter of that name.

use super::slider::{self, SLIDER};
use crate::ops::{Action, Op};

pub const OP: Op = Op {
    name: "contrast",
    summary: "Spread tones away from middle grey, or draw them in",
    details: "Scales each channel about middle grey by 1 + N/100, as CSS contrast() does. It clips at both \
              ends; --sigmoidal adds contrast without clipping.",
    keywords: "flat, dull, washed out, punch, pop, harsh",
    example: "15",
    featured: true,
    parse: |call| {
        slider::action(call, |amount| {
            let gain = 1.0 + amount;
            let lift = -0.5 * amount;
            Action::Affine([[gain, 0.0, 0.0, lift], [0.0, gain, 0.0, lift], [0.0, 0.0, gain, lift]])
        })
    },
    ..SLIDER
};
