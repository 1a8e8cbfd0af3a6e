//! `--perspective`: makes a rectangle of something photographed at an angle.

use super::filter::{self, Filter};
use super::warp::Warp;
use super::{anchor, size};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Setting, Value, scan};
use crate::pixels::{Colour, Point, Source};

pub const OP: Op = Op {
    name: "perspective",
    aliases: &["keystone"],
    group: Group::Geometry,
    summary: "Pull four corners out into a rectangle",
    details: "Give the corners of a page, screen or facade as they lie in the picture, in pixels or percent: \
              top left, top right, bottom right, bottom left. They become the corners of the result, whose \
              sides are as long as the longer of each pair of edges. A steep view shortens one direction, so \
              give --size when you know the true shape, such as 2100x2970 for A4. auto finds a sheet of paper \
              and its true shape; --scan also cleans it.",
    keywords: "four corners, document, scan, whiteboard, receipt, rectify, unwarp, converging verticals, \
               homography",
    value: Value::Quoted("\"X,Y X,Y X,Y X,Y\"|auto"),
    range: "four corners X,Y in quotes, clockwise from the top left, or auto",
    example: "'10%,8% 92%,4% 97%,95% 4%,90%'",
    extremes: &[
        "'0,0 100%,0 100%,100% 0,100%' --size 1x1",
        "'49%,0 51%,0 150%,150% -50%,150%'",
        "'0,0 0.001,0 0.001,0.001 0,0.001'",
        "auto",
    ],
    settings: &[
        Setting::new("size", "WxH", "the result's size; default from the corners"),
        Setting::new("color", "COLOR", "what fills parts outside the picture; default transparent"),
        filter::SETTING,
    ],
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    placement: anchor::placement_of_points::<4>,
    parse,
    ..Op::BASE
};

type Corners = [(f64, f64); 4];

fn parse(call: &Call) -> Result<Action> {
    let size = call.setting("size").map(|text| {
        size::exact(text).ok_or_else(|| {
            Error::invalid(format!("--size takes WxH in pixels, not {}.", values::quoted(text)))
        })
    });
    let size = size.transpose()?;
    let fill = call.setting_colour("color")?.unwrap_or(Colour::CLEAR);
    let filter = Filter::of(call)?;
    if call.text().eq_ignore_ascii_case("auto") {
        let call = call.clone();
        return Ok(Action::resolve(move |source, context| scan::flatten(&call, source, context)));
    }
    let points = anchor::points(call.text()).ok_or_else(|| call.malformed())?;
    Ok(Action::filter(move |source, context| rectify(source, points, size, fill, filter, context)))
}

fn rectify(
    source: &Source,
    points: [Point; 4],
    size: Option<(f64, f64)>,
    fill: Colour,
    filter: Filter,
    context: &OpContext,
) -> Result<Source> {
    let shape = source.shape();
    let corners = clockwise(points.map(|point| point.on(shape)), context)?;
    let edge =
        |from: usize, to: usize| (corners[to].0 - corners[from].0).hypot(corners[to].1 - corners[from].1);
    let natural = (edge(0, 1).max(edge(3, 2)).round().max(1.0), edge(0, 3).max(edge(1, 2)).round().max(1.0));
    let wanted = size.unwrap_or(natural);
    // The warp's filter cannot shrink without aliasing, so a smaller size is reached afterwards.
    let (width, height) = (natural.0.max(wanted.0), natural.1.max(wanted.1));
    context.check_size(width, height)?;
    let within = |&(x, y): &(f64, f64)| {
        (0.0..=shape.width.into()).contains(&x) && (0.0..=shape.height.into()).contains(&y)
    };
    let outside = (!corners.iter().all(within)).then(|| {
        let message = format!(
            "A corner lies outside the {}x{} picture, so part of the result is {fill}.",
            shape.width, shape.height
        );
        context.notify(Notice::warning(NoticeCode::OutsidePicture, message));
        context.space.encode(fill)
    });
    let matrix = from_unit_square(corners).map(|[x, y, one]| [x / width, y / height, one]);
    let warped =
        Warp { matrix, width: width as u32, height: height as u32, outside }.apply(source, filter)?;
    filter.resize(warped, wanted.0 as u32, wanted.1 as u32)
}

/// The corners as typed if they run clockwise. Nobody wants the mirrored or twisted picture that
/// another order would give, so that is sorted.
fn clockwise(mut corners: Corners, context: &OpContext) -> Result<Corners> {
    let turns_right = |corners: &Corners| {
        (0..4).all(|at| {
            let [a, b, c] = [0, 1, 2].map(|step| corners[(at + step) % 4]);
            (b.0 - a.0) * (c.1 - b.1) - (b.1 - a.1) * (c.0 - b.0) > 1e-9
        })
    };
    if turns_right(&corners) {
        return Ok(corners);
    }
    let middle = corners.iter().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x / 4.0, sum.1 + y / 4.0));
    let bearing = |(x, y): &(f64, f64)| (y - middle.1).atan2(x - middle.0);
    corners.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    let top_left =
        (0..4).min_by(|&a, &b| (corners[a].0 + corners[a].1).total_cmp(&(corners[b].0 + corners[b].1)));
    corners.rotate_left(top_left.unwrap_or(0));
    if !turns_right(&corners) {
        return Err(Error::invalid("The four corners of --perspective do not enclose a convex shape.")
            .hint(format!("No three may lie on a line. Example: {}", OP.example_command())));
    }
    context.notify(Notice::note(NoticeCode::CornersSorted, "Took the corners clockwise from the top left."));
    Ok(corners)
}

/// The projection that takes the corners of the unit square to these, which are convex. `imageproc`'s is in
/// `f32`, which drifts on a large picture.
fn from_unit_square([a, b, c, d]: Corners) -> [[f64; 3]; 3] {
    let cross = |p: (f64, f64), q: (f64, f64)| p.0 * q.1 - p.1 * q.0;
    let (right, bottom) = ((b.0 - c.0, b.1 - c.1), (d.0 - c.0, d.1 - c.1));
    let skew = (a.0 - b.0 + c.0 - d.0, a.1 - b.1 + c.1 - d.1);
    let g = cross(skew, bottom) / cross(right, bottom);
    let h = cross(right, skew) / cross(right, bottom);
    [
        [b.0 * (1.0 + g) - a.0, d.0 * (1.0 + h) - a.0, a.0],
        [b.1 * (1.0 + g) - a.1, d.1 * (1.0 + h) - a.1, a.1],
        [g, h, 1.0],
    ]
}
