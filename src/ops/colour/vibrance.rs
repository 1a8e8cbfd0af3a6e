//! `--vibrance`: saturation that favours muted colours and spares skin.

use super::slider::{self, SLIDER};
use crate::ops::{Action, Op, Tone};
use crate::pixels::luma;
use crate::pixels::wheel::{Wheel, clipped};

pub const OP: Op = Op {
    name: "vibrance",
    aliases: &["vibrancy"],
    summary: "Strengthen muted colours, sparing skin and what is already vivid",
    details: "Like --saturation, but the weaker a colour is the more it gains, skin hues gain half as much, and \
              no channel clips. Hue and brightness are kept. 20 to 40 suits most photos; -100 leaves a trace \
              of colour.",
    keywords: "vibrant, vivid, dull colours, muted, pop, natural saturation, skin",
    example: "25",
    parse: |call| {
        slider::action(call, |amount| {
            Action::tone(Tone::per_pixel(
                #[inline(always)]
                move |colour| vibrant(clipped(colour), amount),
            ))
        })
    },
    ..SLIDER
};

#[inline(always)]
fn vibrant(colour: [f32; 3], amount: f32) -> [f32; 3] {
    let wheel = Wheel::of(colour);
    let muted = 1.0 - wheel.purity();
    let share = if amount > 0.0 { 1.2 * muted * (1.0 - 0.5 * wheel.skin_hue()) } else { 0.5 + 0.4 * muted };
    wheel.saturated(luma(colour[0], colour[1], colour[2]), amount * share).rgb()
}
