//! `--arrow`: points at something.

use tiny_skia::{Path, PathBuilder, Transform};

use super::style::{self, Line};
use crate::base::error::{Error, Result};
use crate::ops::geometry::anchor;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};
use crate::text::Drawing;

pub const OP: Op = Op {
    name: "arrow",
    group: Group::Compose,
    summary: "Draw an arrow from one point to another",
    details: "The tail is at the first point and the tip at the second, in pixels or percent from the top \
              left. The head grows with the line's thickness.",
    keywords: "annotate, mark up, point at, pointer, callout, line, screenshot, draw",
    value: Value::Required("X1,Y1,X2,Y2"),
    range: "X1,Y1,X2,Y2 from tail to tip",
    example: "20%,20%,45%,45%",
    extremes: &[
        "0,0,1,1",
        "-1000000%,50%,1000000%,50% --size 1",
        "0,100%,100%,0 --size 1000000% --opacity 50",
    ],
    settings: &[style::LINE_COLOUR, style::THICKNESS, style::WIDTH, style::OPACITY],
    clipping: Clipping::Intended,
    placement: anchor::placement_of_points::<2>,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let [tail, tip] = anchor::points(call.text()).ok_or_else(|| call.malformed())?;
    let line = Line::of(call)?;
    let call = call.clone();
    if line.opacity == 0.0 {
        return Ok(Action::Nothing);
    }
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let path = outline(tail.on(shape), tip.on(shape), line.thickness(shape)).ok_or_else(|| {
            Error::invalid("--arrow needs two different points.").suggest("Example", OP.example_command())
        })?;
        let drawing = Drawing::new(&[(path, context.space.encode(line.colour))], line.opacity, shape);
        Ok(drawing.ok_or_else(|| style::off_picture(&call, shape))?.over(source))
    }))
}

/// None if the arrow has no length.
fn outline(tail: (f64, f64), tip: (f64, f64), thickness: f32) -> Option<Path> {
    let (across, down) = ((tip.0 - tail.0) as f32, (tip.1 - tail.1) as f32);
    let length = Some(across.hypot(down)).filter(|&length| length > 0.0)?;
    let head = (4.0 * thickness + 6.0).min(0.6 * length);
    let shaft = thickness / 2.0;
    let barb = (0.45 * head).max(thickness);
    let side = [(0.0, shaft), (length - 0.85 * head, shaft), (length - head, barb)];
    let mut path = PathBuilder::new();
    path.move_to(length, 0.0);
    side.iter().rev().for_each(|&(x, y)| path.line_to(x, y));
    side.iter().for_each(|&(x, y)| path.line_to(x, -y));
    path.close();
    let (cos, sin) = (across / length, down / length);
    path.finish()?.transform(Transform::from_row(cos, sin, -sin, cos, tail.0 as f32, tail.1 as f32))
}
