//! `--fit`: shrinks a picture to lie within a box.

use super::filter::{self, Filter};
use super::resize::scaled;
use super::size;
use crate::base::error::Result;
use crate::ops::{Action, Call, Group, Motion, Op, Value};
use crate::pixels::Size;

pub const OP: Op = Op {
    name: "fit",
    group: Group::Geometry,
    summary: "Shrink to fit inside a box, never enlarging",
    details: "The aspect ratio is kept, and a picture that already fits is left alone, which suits a batch \
              of mixed sizes. One number bounds both sides; 800x or x600 bounds one. Follow it with --pad \
              WxH for exactly that size with nothing cut off.",
    keywords: "shrink only, at most, maximum size, max width, longest side, contain, web, thumbnail",
    value: Value::Required("WxH"),
    range: "WxH in pixels",
    example: "400x400",
    extremes: &["1x1", "x1", "1000000x1000000"],
    settings: &[filter::SETTING],
    motion: Motion::Scales,
    usual: |text| size::usual_box(text).filter(|usual| usual.contains('x')),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let size = size::read(call.text()).filter(|size| !matches!(size, Size::Percent(_)));
    let size = size.ok_or_else(|| call.malformed())?;
    Ok(Filter::of(call)?.scale(move |shape, context| scaled(shape, size.factor(shape).min(1.0), context)))
}
