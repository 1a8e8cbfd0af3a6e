//! `--saturation`: the CSS filter `saturate`.

use super::slider::{self, SLIDER};
use crate::ops::{Action, Op};

/// The weights that the CSS filter gives, which are luma's to three places.
const GREY: [f32; 4] = [0.213, 0.715, 0.072, 0.0];

pub const OP: Op = Op {
    name: "saturation",
    summary: "Make colours stronger or weaker; -100 is grey",
    details: "Scales each colour's distance from grey by 1 + N/100, as CSS saturate() does. 0 is no change. \
              Skin turns orange above about 25.",
    keywords: "saturate, desaturate, vivid, colourful, colorful, muted, pop",
    example: "10",
    featured: true,
    parse: |call| {
        slider::action(call, |amount| {
            let weight =
                |to: usize, from: usize| f32::from(to == from) * (1.0 + amount) - GREY[from] * amount;
            Action::Affine(std::array::from_fn(|to| std::array::from_fn(|from| weight(to, from))))
        })
    },
    ..SLIDER
};
