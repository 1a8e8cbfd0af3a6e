//! `--flip`: a mirror image.

use crate::ops::{Action, Group, Motion, Op, Value};
use crate::pixels::turn::Turn;

pub const OP: Op = Op {
    name: "flip",
    group: Group::Geometry,
    summary: "Mirror the picture",
    details: "h swaps left and right; v swaps top and bottom. No pixel is resampled.",
    keywords: "mirror, reverse, selfie, backwards",
    value: Value::Required("h|v"),
    range: "h (left-right) or v",
    example: "h",
    extremes: &["v"],
    featured: true,
    motion: Motion::Moves,
    usual: |text| axis(text).map(|(letter, _)| letter.into()),
    parse: |call| axis(call.text()).map(|(_, turn)| Action::Turn(turn)).ok_or_else(|| call.malformed()),
    ..Op::BASE
};

fn axis(text: &str) -> Option<(&'static str, Turn)> {
    match text.to_lowercase().as_str() {
        "h" | "horizontal" | "horizontally" | "left-right" => Some(("h", Turn::FLIP_H)),
        "v" | "vertical" | "vertically" | "top-bottom" => Some(("v", Turn::FLIP_V)),
        _ => None,
    }
}
