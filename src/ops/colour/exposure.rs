//! `--exposure`: more or less light, as a camera would have gathered it.

use super::light::gained;
use crate::base::error::Result;
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};

const UNITS: &[&str] = &["ev", "stops", "stop"];

pub const OP: Op = Op {
    name: "exposure",
    group: Group::Basic,
    summary: "Add or remove light, in stops",
    details: "Each stop doubles or halves the light, in linear light, so colours keep their hue. Values past \
              white are carried through a run of colour operations: --exposure 2, then --exposure -2, \
              restores the picture.",
    keywords: "underexposed, overexposed, too dark, too bright, ev, stops",
    value: Value::Required("STOPS"),
    range: "-10 to 10 stops",
    example: "0.5",
    extremes: &["-10", "10"],
    featured: true,
    clipping: Clipping::Scalable(|call, share| {
        Some(values::rounded(stops(call).ok()? * share, 2).to_string())
    }),
    usual: |text| {
        values::number_in(text, UNITS).filter(|stops| stops.abs() <= 10.0).map(|stops| stops.to_string())
    },
    parse,
    ..Op::BASE
};

fn stops(call: &Call) -> Result<f64> {
    call.number(UNITS, -10.0..=10.0)
}

fn parse(call: &Call) -> Result<Action> {
    let gain = stops(call)?.exp2() as f32;
    if gain == 1.0 {
        return Ok(Action::Nothing);
    }
    Ok(Action::colour(move |context| Ok(vec![gained(&context.space, [gain; 3])])))
}
