//! `--flatten`: puts a colour behind the picture.

use crate::base::error::{Error, Result};
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value};
use crate::pixels::{Colour, Shape, map_rows};

pub const OP: Op = Op {
    name: "flatten",
    group: Group::Geometry,
    summary: "Fill transparent parts with a colour",
    details: "Lays the picture on a solid colour, white unless given, and removes its transparency. A \
              picture with none is left alone.",
    keywords: "remove transparency, remove alpha, opaque, background colour, white background, matte",
    value: Value::Optional("COLOR"),
    range: "an opaque colour",
    example: "white",
    extremes: &["", "--color 000"],
    settings: &[Setting::new("color", "COLOR", "another way to give the colour")],
    clipping: Clipping::Intended,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let typed = call.setting("color").or(call.value.as_deref());
    let colour = typed.map_or(Ok(Colour::WHITE), str::parse)?;
    if !colour.is_opaque() {
        return Err(Error::invalid(format!("--flatten needs an opaque colour, and {colour} is not.")));
    }
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let source = source.clone();
        if !shape.alpha {
            return Ok(source);
        }
        let [red, green, blue, _] = context.space.encode(colour);
        Ok(map_rows(Shape { alpha: false, ..shape }, source.reach(), move |rows| {
            Ok(source.read(rows)?.flatten([red, green, blue]))
        }))
    }))
}
