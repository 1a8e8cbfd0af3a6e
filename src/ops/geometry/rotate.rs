//! `--rotate`: turns the picture clockwise.

use crate::error::Result;
use crate::ops::{Action, Call, Group, Motion, Op, Value};
use crate::pixels::turn::Turn;
use crate::values;

pub const OP: Op = Op {
    name: "rotate",
    group: Group::Geometry,
    summary: "Turn the picture clockwise",
    details: "A negative angle, or left, turns anticlockwise. Multiples of 90 are exact.",
    keywords: "turn, sideways, upside down, orientation",
    value: Value::Required("DEG"),
    range: "-360 to 360, clockwise",
    example: "90",
    extremes: &["-270", "180"],
    featured: true,
    motion: Motion::Moves,
    usual: |text| degrees(text).map(|degrees| degrees.to_string()),
    parse,
    ..Op::BASE
};

fn degrees(text: &str) -> Option<f64> {
    match text.to_lowercase().as_str() {
        "left" | "ccw" | "anticlockwise" | "counterclockwise" => Some(-90.0),
        "right" | "cw" | "clockwise" => Some(90.0),
        _ => values::number_in(text, &["degrees", "deg", "°"]).filter(|degrees| degrees.abs() <= 360.0),
    }
}

fn parse(call: &Call) -> Result<Action> {
    let degrees =
        degrees(call.text()).filter(|degrees| degrees % 90.0 == 0.0).ok_or_else(|| call.malformed())?;
    Ok(Action::Turn(Turn::clockwise((degrees.rem_euclid(360.0) / 90.0) as u32)))
}
