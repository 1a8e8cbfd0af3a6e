//! `--rotate`: turns the picture clockwise.

use super::filter::{self, Filter};
use super::warp::{Warp, turned_size};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Proxying, Setting, Value};
use crate::pixels::turn::Turn;
use crate::pixels::{Colour, Source};

pub const OP: Op = Op {
    name: "rotate",
    group: Group::Geometry,
    summary: "Turn the picture clockwise",
    details: "A negative angle, or left, turns anticlockwise. Multiples of 90 are exact. Any other angle \
              grows the canvas to hold the whole picture, and the new corners are transparent (white in a \
              JPEG) unless --color is given. To level a horizon with no empty corners, use --straighten.",
    keywords: "turn, sideways, upside down, orientation, angle, spin",
    value: Value::Required("DEG"),
    range: "-360 to 360, clockwise",
    example: "90",
    extremes: &["-270", "180", "45", "-0.01 --filter nearest", "359.9 --color red"],
    settings: &[CORNERS, filter::SETTING],
    featured: true,
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    usual: |text| degrees(text).map(|degrees| degrees.to_string()),
    remark: |call| {
        let quarters = degrees(call.text()).filter(|degrees| degrees.abs() % 180.0 == 90.0)?;
        Some(Notice::note(NoticeCode::Rotated, format!("Turned {}.", direction(quarters))))
    },
    proxying: Proxying::SAME,
    parse,
    ..Op::BASE
};

pub const CORNERS: Setting = Setting::new("color", "COLOR", "what fills the corners; default transparent");
pub const DEGREES: &[&str] = &["degrees", "deg", "°"];

fn degrees(text: &str) -> Option<f64> {
    match text.to_lowercase().as_str() {
        "left" | "ccw" | "anticlockwise" | "counterclockwise" => Some(-90.0),
        "right" | "cw" | "clockwise" => Some(90.0),
        _ => values::number_in(text, DEGREES).filter(|degrees| degrees.abs() <= 360.0),
    }
}

/// An angle with its direction in words, since tools disagree on which way is positive.
pub fn direction(degrees: f64) -> String {
    format!("{}° {}", degrees.abs(), if degrees < 0.0 { "anticlockwise" } else { "clockwise" })
}

fn parse(call: &Call) -> Result<Action> {
    let degrees = degrees(call.text()).ok_or_else(|| call.malformed())?;
    let fill = call.setting_colour("color")?.unwrap_or(Colour::CLEAR);
    let filter = Filter::of(call)?;
    if let Some(turn) = exact(degrees) {
        return Ok(Action::Turn(turn));
    }
    Ok(Action::filter(move |source, context| {
        let turned = rotated(source, degrees, fill, filter, context)?;
        let shape = turned.shape();
        let in_jpeg = if fill == Colour::CLEAR { " (white in a JPEG)" } else { "" };
        let message = format!(
            "Turned {}: the canvas is now {}x{} and its corners are {fill}{in_jpeg}. \
             To leave none, use --straighten instead.",
            direction(degrees),
            shape.width,
            shape.height
        );
        context.notify(Notice::note(NoticeCode::Rotated, message));
        Ok(turned)
    }))
}

fn exact(degrees: f64) -> Option<Turn> {
    (degrees % 90.0 == 0.0).then(|| Turn::clockwise((degrees.rem_euclid(360.0) / 90.0) as u32))
}

/// `source` turned clockwise on a canvas that holds all of it.
pub fn rotated(
    source: &Source,
    degrees: f64,
    fill: Colour,
    filter: Filter,
    context: &OpContext,
) -> Result<Source> {
    if let Some(turn) = exact(degrees) {
        return turn.apply(source.clone());
    }
    let (width, height) = turned_size(source.shape(), degrees);
    let (width, height) = (width.ceil(), height.ceil());
    context.check_size(width, height)?;
    let size = (width as u32, height as u32);
    Warp::turning(source.shape(), degrees, size, Some(context.space.encode(fill))).apply(source, filter)
}
