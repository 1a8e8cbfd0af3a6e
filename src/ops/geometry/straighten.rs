//! `--straighten`: levels a tilted picture and crops off the empty corners.

use super::filter::{self, Filter};
use super::rotate::{DEGREES, direction};
use super::size;
use super::warp::{Warp, turned_size};
use crate::analysis::tilt;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;
use crate::host::OpContext;
use crate::ops::{Action, Call, Group, Motion, Op, Proxying, Value};
use crate::pixels::Source;

pub const OP: Op = Op {
    name: "straighten",
    aliases: &["deskew"],
    group: Group::Geometry,
    summary: "Level a tilted picture, with no empty corners",
    details: "Turns the picture clockwise (a negative angle turns it anticlockwise) and keeps the largest \
              box of the same shape that it still fills, so the result is a little smaller. auto measures \
              the tilt of the horizon or of lines of text, and changes nothing if it finds none. To keep \
              every pixel, use --rotate.",
    keywords: "level, horizon, tilt, tilted, crooked, skew, slanted, wonky, scan",
    value: Value::Optional("DEG|auto"),
    range: "-45 to 45, clockwise, or auto",
    example: "2",
    extremes: &["45", "-45", "0.01", "auto"],
    settings: &[filter::SETTING],
    motion: Motion::Moves,
    usual: |text| values::number_in(text, DEGREES).map(|degrees| degrees.to_string()),
    proxying: Proxying::SAME,
    parse,
    ..Op::BASE
};

const MAX_DEGREES: f64 = 45.0;

fn parse(call: &Call) -> Result<Action> {
    let filter = Filter::of(call)?;
    if call.value.is_none() || call.text().eq_ignore_ascii_case("auto") {
        let call = call.clone();
        return Ok(Action::resolve(move |source, context| measure(&call, source, context)));
    }
    let degrees = values::number_in(call.text(), DEGREES).ok_or_else(|| call.malformed())?;
    if degrees.abs() > MAX_DEGREES {
        return Err(Error::invalid("--straighten must be between -45 and 45; --rotate turns further."));
    }
    Ok(if degrees == 0.0 {
        Action::Nothing
    } else {
        Action::filter(move |source, context| straighten(source, degrees, filter, context))
    })
}

fn measure(call: &Call, source: &Source, context: &OpContext) -> Result<Vec<Call>> {
    let measured = tilt::measure(source.as_ref())?;
    let notice = match measured.map(|degrees| values::rounded(degrees.clamp(-MAX_DEGREES, MAX_DEGREES), 2)) {
        Some(degrees) if degrees.abs() >= 0.05 => {
            return Ok(vec![Call { value: Some(degrees.to_string()), ..call.clone() }]);
        }
        Some(_) => Notice::note(NoticeCode::AlreadyLevel, "The picture is already level."),
        None => Notice::warning(
            NoticeCode::NoTiltFound,
            "Found no horizon or lines to level by. Give the angle yourself, such as --straighten 2.",
        ),
    };
    context.notify(notice);
    Ok(Vec::new())
}

fn straighten(source: &Source, degrees: f64, filter: Filter, context: &OpContext) -> Result<Source> {
    let shape = source.shape();
    let (width, height) = (f64::from(shape.width), f64::from(shape.height));
    // A box fits in the turned picture exactly when the box, turned back, fits in the picture.
    let (across, down) = turned_size(shape, degrees);
    let factor = (width / across).min(height / down);
    let size = (((width * factor) as u32).max(1), ((height * factor) as u32).max(1));
    let message = format!(
        "Turned {} and cropped off {} to leave no empty corners. To keep the edges, use --rotate {degrees} --color white.",
        direction(degrees),
        size::share_lost(size, shape)
    );
    context.notify(Notice::note(NoticeCode::Straightened, message));
    Warp::turning(shape, degrees, size, None).apply(source, filter)
}
