//! `--whites`: moves the bright end of the tones.

use super::slider::{self, SLIDER};
use crate::ops::{Action, Op, Tone};

pub const OP: Op = Op {
    name: "whites",
    summary: "Brighten (+) or dim (-) the very lightest tones",
    details: "Moves the white end and leaves the midtones nearly alone. At 100, tones from 90% up become pure \
              white, which cleans a greyish background; at -100 white becomes 84% grey. --highlights is \
              broader and never clips.",
    keywords: "white point, dull whites, grey background, sparkle, whiten",
    parse: |call| {
        slider::action(call, |amount| Action::tone(Tone::curve(move |_, value| move_white(value, amount))))
    },
    ..SLIDER
};

/// `value`, clipped, once white has been moved by `amount` (-1 to 1).
pub fn move_white(value: f32, amount: f32) -> f32 {
    let value = value.clamp(0.0, 1.0);
    (value + 0.16 * amount * value.powi(4)).min(1.0)
}
