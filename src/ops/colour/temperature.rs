//! `--temperature`: warmer or cooler light.

use super::light::filtered;
use super::slider::{self, SLIDER};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::ops::{Action, Call, Op};
use crate::pixels::kelvin;

/// What 100 does to red, green and blue: about the change from daylight to a 4300 K lamp.
const STOPS: [f32; 3] = [0.55, 0.0, -0.7];

pub const OP: Op = Op {
    name: "temperature",
    aliases: &["temp", "warmth", "color-temperature"],
    summary: "Make the light warmer (+) or cooler (-)",
    details: "Trades blue for amber in linear light, keeping the brightness of greys. 10 to 20 is a gentle \
              warmth, and 100 turns daylight into lamplight. For kelvins use --white-balance. To remove a \
              cast, try --white-balance auto first.",
    keywords: "warm, warmer, cool, cooler, cold, too blue, too yellow, too orange, golden",
    example: "15",
    parse,
    ..SLIDER
};

fn parse(call: &Call) -> Result<Action> {
    if let Some(kelvins) = values::number_in(call.text(), &["k"]).filter(|&kelvins| kelvins >= 1000.0) {
        let error = Error::invalid(
            "--temperature must be between -100 (cooler) and 100 (warmer); it is a change, not kelvins.",
        );
        let balance = Call::new("white-balance", format!("{kelvins}K"));
        let correction = Suggestion::correction(call.words(), balance.words());
        let is_in_range = kelvin::RANGE.contains(&kelvins);
        return Err(if is_in_range { error.suggest("To balance for that light", correction) } else { error });
    }
    slider::action(call, |amount| filtered(STOPS.map(|stops| stops * amount)))
}
