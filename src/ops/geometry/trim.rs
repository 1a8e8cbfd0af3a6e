//! `--trim`: crops off a plain or clear border.

use super::anchor::Distance;
use super::crop;
use crate::analysis::content;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::ops::{Action, Call, Group, Motion, Op, Setting, Value};

pub const OP: Op = Op {
    name: "trim",
    aliases: &["autocrop"],
    group: Group::Geometry,
    summary: "Crop off a plain or transparent border",
    details: "The border's colour is taken from the corners. A pixel within the tolerance of it (3% unless \
              given) counts as border: use 0 for drawings and 10 to 20 for a noisy scan or an uneven \
              backdrop.",
    keywords: "whitespace, margins, remove border, black bars, tight crop, bounding box, fuzz, product",
    value: Value::Optional("TOLERANCE"),
    range: "0 to 100 percent",
    example: "10%",
    extremes: &["0", "100", "5 --margin 1000000%"],
    settings: &[Setting::new(
        "margin",
        "PX",
        "how much of the border to keep, in pixels or percent of the content's shorter side; default 0",
    )],
    motion: Motion::Moves,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let tolerance = call.number_or(3.0, &["%"], 0.0..=100.0)?;
    let margin = Distance::setting(call, "margin")?.unwrap_or(Distance::ZERO);
    Ok(Action::resolve(move |source, context| {
        let shape = source.shape();
        let Some(content) = content::bounds(source.as_ref(), tolerance)? else {
            let message =
                format!("The whole picture is one colour within {tolerance}%, so nothing was trimmed.");
            context.notify(Notice::warning(NoticeCode::NothingToTrim, message));
            return Ok(Vec::new());
        };
        if content == shape.bounds() {
            let message =
                format!("No edge is plain within {tolerance}%; a higher tolerance may find a border.");
            context.notify(Notice::note(NoticeCode::NothingToTrim, message));
        }
        let margin = margin.on(shape.sized(content.width, content.height)).round() as u32;
        Ok(crop::to(content.grown(margin, shape.bounds())))
    }))
}
