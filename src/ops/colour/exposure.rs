//! `--exposure`: more or less light, as a camera would have gathered it.

use super::light::{KEEP_WHITE, gained, white_raised};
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
              restores the picture. When darkening a clipped photo, add --keep-white.",
    keywords: "underexposed, overexposed, too dark, too bright, ev, stops",
    value: Value::Required("STOPS"),
    range: "-10 to 10 stops",
    example: "0.5",
    extremes: &["-10", "10", "-10 --keep-white"],
    settings: &[KEEP_WHITE],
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
    let keeps_white = gain < 1.0 && call.setting(KEEP_WHITE.name).is_some();
    Ok(Action::colour(move |context| {
        let raised = keeps_white.then(|| white_raised(&context.space, gain));
        Ok([gained(&context.space, [gain; 3])].into_iter().chain(raised).collect())
    }))
}
