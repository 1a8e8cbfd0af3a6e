//! `--shear`: slants the picture.

use super::affine::Transform;
use super::filter::{self, Filter};
use super::rotate::{CORNERS, DEGREES};
use super::warp::Warp;
use crate::base::error::Result;
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Value};
use crate::pixels::Colour;

pub const OP: Op = Op {
    name: "shear",
    aliases: &["skew"],
    group: Group::Geometry,
    summary: "Slant the picture",
    details: "A positive X slides the bottom to the right, and then a positive Y slides the right side down, as in \
              CSS; -12 leans it like italics. The canvas grows to hold it, and the new corners are transparent \
              unless --color is given. To slant one shape, use --move 0,0 --shear X,Y with --in.",
    keywords: "slant, lean, italic, oblique, parallelogram, isometric",
    value: Value::Required("X,Y"),
    range: "X[,Y] in degrees, -80 to 80",
    example: "15,0",
    extremes: &["80,-80", "45,45 --color red", "-0.01 --filter nearest"],
    settings: &[CORNERS, filter::SETTING],
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    parse,
    ..Op::BASE
};

/// The angles across and down. With one alone, the second is 0.
pub fn angles(text: &str) -> Option<[f64; 2]> {
    let angle = |text| values::number_in(text, DEGREES).filter(|degrees| degrees.abs() <= 80.0);
    let (across, down) = text.split_once([',', 'x']).unwrap_or((text, "0"));
    Some([angle(across)?, angle(down)?])
}

fn parse(call: &Call) -> Result<Action> {
    let angles = angles(call.text()).ok_or_else(|| call.malformed())?;
    let corners = call.setting_colour("color")?.unwrap_or(Colour::CLEAR);
    let filter = Filter::of(call)?;
    if angles == [0.0; 2] {
        return Ok(Action::Nothing);
    }
    Ok(Action::filter(move |source, context| {
        let shear = Transform::shear(angles);
        let [left, top, right, bottom] = shear.edges(source.shape().width, source.shape().height);
        let width = (right - left).ceil();
        let height = (bottom - top).ceil();
        context.check_size(width, height)?;
        let centred =
            shear.then(Transform::shift((width - left - right) / 2.0, (height - top - bottom) / 2.0));
        let outside = Some(context.space.encode(corners));
        Warp { matrix: centred.inverse().matrix(), width: width as u32, height: height as u32, outside }
            .apply(source, filter)
    }))
}
