//! `--arrow`: points at something.

use tiny_skia::{Path, PathBuilder, Transform};

use super::style::{self, Line};
use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::aim::{self, Aim};
use crate::ops::geometry::anchor::{self, Anchor};
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value, ValueKind};
use crate::pixels::{Rect, Shape};
use crate::text::Drawing;

/// Far outside any picture, and near enough for the rasteriser's arithmetic.
const MAX_COORDINATE: f64 = 1e7;

pub const OP: Op = Op {
    name: "arrow",
    group: Group::Compose,
    summary: "Draw an arrow from one point to another, or to a region",
    details: "The tail is at the first point and the tip at the second, in pixels or percent from the top \
              left. The head grows with the line's thickness. A region, as the value or with --in, gets an \
              arrow to each of its parts.",
    keywords: "annotate, mark up, point at, pointer, callout, line, screenshot, draw",
    value: Value::Optional("X1,Y1,X2,Y2|REGION"),
    kind: ValueKind::Region,
    range: "X1,Y1,X2,Y2 from tail to tip, or any region",
    example: "20%,20%,45%,45%",
    extremes: &[
        "0,0,1,1",
        "-1000000%,50%,1000000%,50% --size 1",
        "0,100%,100%,0 --size 1000000% --opacity 50",
    ],
    settings: &[
        style::LINE_COLOUR,
        style::THICKNESS,
        style::WIDTH,
        style::OPACITY,
        Setting::new(
            "from",
            "PLACE",
            "where an arrow to a region comes from: a side or corner such as left, or X,Y; default where there is most room",
        ),
    ],
    clipping: Clipping::Intended,
    placement: anchor::placement_of_points::<2>,
    region_use: aim::region_use,
    calls_service: aim::calls_service,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let line = Line::of(call)?;
    let call = call.clone();
    let from = call.setting("from").map(|text| {
        let message = format!("--from takes a side, a corner or X,Y, not {}.", values::quoted(text));
        Anchor::read(text).ok_or_else(|| Error::invalid(message))
    });
    let from = from.transpose()?;
    let Some([tail, tip]) = anchor::points(call.text()) else {
        let aim = Aim::of(&call)?.ok_or_else(|| call.malformed())?;
        return Ok(Action::resolve(move |source, context| {
            aim.calls(&call, source, context, |part| pointing_at(part, from, line, source.shape()))
        }));
    };
    if from.is_some() {
        return Err(Error::invalid("--from is for an arrow to a region, and this one has its own tail."));
    }
    if line.opacity == 0.0 {
        return Ok(Action::Nothing);
    }
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let path = outline(
            shortened(tail.on(shape), tip.on(shape)),
            shortened(tip.on(shape), tail.on(shape)),
            line.thickness(shape).min(MAX_COORDINATE as f32),
        )
        .ok_or_else(|| {
            Error::invalid("--arrow needs two different points.").suggest("Example", OP.example_command())
        })?;
        let drawing = Drawing::new(&[(path, context.space.encode(line.colour))], line.opacity, shape);
        drawing.ok_or_else(|| style::off_picture(&call, shape))?.over(source)
    }))
}

/// The value of an arrow that runs towards the middle of `target`, and stops just short of it.
fn pointing_at(target: Rect, from: Option<Anchor>, line: Line, shape: Shape) -> String {
    let thickness = f64::from(line.thickness(shape));
    let half = [target.width, target.height].map(|side| f64::from(side) / 2.0);
    let middle = [f64::from(target.x) + half[0], f64::from(target.y) + half[1]];
    let way = match from {
        Some(Anchor::Point(point)) => [point.on(shape).0 - middle[0], point.on(shape).1 - middle[1]],
        Some(Anchor::Side(across, down)) => [across - 0.5, down - 0.5],
        None => [0.0; 2],
    };
    let inwards = |axis: usize, side: u32| (f64::from(side) / 2.0 - middle[axis]).signum();
    let way = if way == [0.0; 2] { [inwards(0, shape.width), inwards(1, shape.height)] } else { way };
    let to_edge = |axis: usize| (half[axis] + thickness + 1.0) / way[axis].abs();
    let tip = to_edge(0).min(to_edge(1));
    let tail = match from {
        Some(Anchor::Point(_)) if tip < 1.0 => 1.0,
        _ => tip + 20.0 * thickness / way[0].hypot(way[1]),
    };
    let at = |along: f64| {
        [0, 1].map(|axis| values::rounded(middle[axis] + way[axis] * along, 0).to_string()).join(",")
    };
    format!("{},{}", at(tail), at(tip))
}

/// `end`, drawn in towards `other` if it lies too far off to be rasterised.
fn shortened(end: (f64, f64), other: (f64, f64)) -> (f64, f64) {
    let excess = |end: f64, other: f64| (end - end.clamp(-MAX_COORDINATE, MAX_COORDINATE)) / (end - other);
    let share = excess(end.0, other.0).max(excess(end.1, other.1));
    // An arrow of no length gives no share.
    let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
    (end.0 + (other.0 - end.0) * share, end.1 + (other.1 - end.1) * share)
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
