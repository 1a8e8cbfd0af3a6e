//! `--sepia`: the brown of an old print.

use super::grayscale::grey;
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::{Action, Call, Group, Op, Tone, Value};
use crate::pixels::Colour;
use crate::pixels::wheel::clipped;

/// What middle grey becomes.
const BROWN: Colour = Colour([0.604, 0.484, 0.352, 1.0]);

pub const OP: Op = Op {
    name: "sepia",
    aliases: &["sepia-tone"],
    group: Group::Basic,
    summary: "Tone the picture brown, like an old print",
    details: "Turns the picture grey and browns the midtones, keeping black, white and the brightness. Below \
              100, some of the colour is left. Add --blacks 30, --grain and --vignette for more age.",
    keywords: "vintage, antique, old photo, retro, brown, toned",
    value: Value::Optional("PERCENT"),
    range: "0 to 100, default 100",
    extremes: &["1", "100"],
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let percent = call.number_or(100.0, &["%"], 0.0..=100.0)?;
    if percent == 0.0 {
        return Ok(Action::Nothing);
    }
    if percent < 1.0 && !call.text().ends_with('%') {
        return Err(call.malformed().suggest("Did you mean", call.suggest(rounded(percent * 100.0, 1))));
    }
    let share = percent as f32 / 100.0;
    Ok(Action::colour(move |context| {
        let [red, green, blue, _] = context.space.encode(BROWN);
        let stain = [red, green, blue].map(|value| value - grey([red, green, blue]));
        Ok(vec![Tone::per_pixel(
            #[inline(always)]
            move |colour| {
                let (colour, grey) = (clipped(colour), grey(colour));
                let midtone = 4.0 * grey * (1.0 - grey);
                let toned = |c: usize| colour[c] + (grey + stain[c] * midtone - colour[c]) * share;
                [toned(0), toned(1), toned(2)]
            },
        )])
    }))
}
