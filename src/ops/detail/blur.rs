//! `--blur`: a Gaussian blur.

use crate::error::Result;
use crate::limits;
use crate::ops::{Action, Call, Op, Value};
use crate::pixels::blur::blur;
use crate::values;

pub const OP: Op = Op {
    name: "blur",
    aliases: &["gaussian-blur"],
    summary: "Soften the picture",
    details: "A Gaussian blur whose sigma is in pixels: 1 takes the edge off, 20 hides a face in a web-sized \
              picture. Blur can be partly reversed, so hide secrets with --redact.",
    keywords: "soften, soft focus, defocus, bokeh, smooth, obscure",
    value: Value::Required("SIGMA"),
    range: "0 to 1000 pixels",
    example: "2",
    extremes: &["0.01", "12", "1000"],
    featured: true,
    // ImageMagick's `0x2` is a radius and a sigma.
    usual: |text| {
        values::number_in(text.strip_prefix("0x").unwrap_or(text), &["px"]).map(|sigma| sigma.to_string())
    },
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let sigma = call.number(&["px"], 0.0..=limits::RADIUS)? as f32;
    Ok(if sigma == 0.0 { Action::Nothing } else { Action::filter(move |source, _| blur(source, sigma)) })
}
