//! `--border`: a frame of one colour.

use super::margins::{Margins, extended};
use crate::base::error::Result;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Setting, Value};
use crate::pixels::{Colour, split_size};

pub const OP: Op = Op {
    name: "border",
    group: Group::Geometry,
    summary: "Add a frame around the picture",
    details: "The frame goes outside the picture, so both sides grow by twice its width. A percentage is of \
              the shorter side. Four widths set top, right, bottom and left: 4%,4%,16%,4% looks like an \
              instant print.",
    keywords: "frame, mat, mount, edge, keyline, polaroid, white border",
    value: Value::Required("WIDTH"),
    range: "pixels or percent; one, two or four widths",
    example: "10 --color white",
    extremes: &["0.01", "100%", "1000000", "0,5 --color 00000080"],
    settings: &[Setting::new("color", "COLOR", "the frame's colour; default black")],
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    // ImageMagick's `10x20` is the width at the sides, then at the top and bottom.
    usual: |text| {
        let usual = split_size(text).map(|(sides, ends)| format!("{ends},{sides}"));
        usual.filter(|usual| Margins::read(usual).is_some())
    },
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let margins = Margins::read(call.text()).ok_or_else(|| call.malformed())?;
    let colour = call.setting_colour("color")?.unwrap_or(Colour::BLACK);
    Ok(Action::filter(move |source, context| extended(source, margins.on(source.shape()), colour, context)))
}
