//! `--gamma`: ImageMagick's `-gamma`.

use super::levels::Levels;
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::{Call, Clipping, Group, Op, Value};

pub const OP: Op = Op {
    name: "gamma",
    group: Group::Advanced,
    summary: "Lighten (above 1) or darken (below 1) the midtones",
    details: "Raises each channel to the power 1/GAMMA, as ImageMagick's -gamma does. Black and white stay put, \
              so nothing clips. 1 is no change, 1.2 is gentle and 2 is strong.",
    keywords: "midtones, too dark, too bright, brighten without clipping",
    value: Value::Required("GAMMA"),
    range: "0.1 to 10",
    example: "1.2",
    extremes: &["0.1", "10"],
    clipping: Clipping::Scalable(|call, share| Some(rounded(gamma(call).ok()?.powf(share), 2).to_string())),
    parse: |call| Ok(Levels { gamma: gamma(call)?, ..Levels::NEUTRAL }.action()),
    ..Op::BASE
};

fn gamma(call: &Call) -> Result<f64> {
    call.number(&[], 0.1..=10.0)
}
