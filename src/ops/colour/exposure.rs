//! `--exposure`: more or less light, as a camera would have gathered it.

use super::light::{KEEP_WHITE, gained, white_raised};
use super::shoulder::{self, rolled, unrolled};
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
              restores the picture. When darkening a clipped photo, add --keep-white. On a camera raw file, \
              darkening brings out the highlights that the sensor held.",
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
        let space = &context.space;
        let change = gained(space, [gain; 3]);
        let mut tones = if space.has_headroom() { shoulder::under(change) } else { vec![change] };
        if keeps_white {
            let white = if space.has_headroom() {
                rolled(space.encode_light(1, gain * space.decode_light(1, unrolled(1.0))))
            } else {
                space.encode_light(1, gain)
            };
            tones.push(white_raised(white));
        }
        Ok(tones)
    }))
}
