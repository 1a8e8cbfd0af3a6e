//! `--hue`: turns every colour round the colour wheel.

use crate::base::error::Result;
use crate::ops::{Action, Call, Group, Op, Tone, Value};
use crate::pixels::wheel::{Wheel, clipped};

pub const OP: Op = Op {
    name: "hue",
    aliases: &["hue-rotate", "hue-shift"],
    group: Group::Advanced,
    summary: "Turn every colour round the colour wheel",
    details: "Adds to the hue of HSL: 120 turns red to green, green to blue and blue to red. Greys stay as they \
              are and nothing clips. Skin shows even 5 degrees; to move one colour alone, use --hsl.",
    keywords: "shift colours, recolour, recolor, colour wheel",
    value: Value::Required("DEGREES"),
    range: "-360 to 360 degrees",
    example: "15",
    extremes: &["-359.9", "180", "359.9"],
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let turn = call.number(&["degrees", "deg", "°"], -360.0..=360.0)? as f32;
    if turn % 360.0 == 0.0 {
        return Ok(Action::Nothing);
    }
    Ok(Action::tone(Tone::per_pixel(
        #[inline(always)]
        move |colour| {
            let wheel = Wheel::of(clipped(colour));
            Wheel { hue: wheel.hue + turn, ..wheel }.rgb()
        },
    )))
}
