//! `--threshold`: pure black and pure white.

mod adaptive;
mod otsu;

use super::grayscale::grey;
use crate::base::error::{Error, Result};
use crate::base::values::{self, rounded};
use crate::ops::{Action, Call, Clipping, Group, Op, Proxying, Setting, Tone, Value};

pub const OP: Op = Op {
    name: "threshold",
    aliases: &["binarize", "binarise"],
    group: Group::Advanced,
    summary: "Make each pixel pure black or pure white",
    details: "Pixels whose luma is above the level become white and the rest black. auto, the default, finds the \
              level that best divides the picture (Otsu's method) and reports it. adaptive compares each pixel \
              with its surroundings, which suits a page under uneven light. Save the result as PNG.",
    keywords: "scan, document, text, ocr, bilevel, 1-bit, line art, stencil, otsu, monochrome",
    value: Value::Optional("LEVEL%|auto|adaptive"),
    range: "0% to 100%, auto or adaptive",
    example: "50%",
    extremes: &[
        "0%",
        "100%",
        "auto",
        "adaptive",
        "adaptive --size 3 --offset 0",
        "adaptive --size 1000 --offset 50",
    ],
    settings: &[
        Setting::new(
            "size",
            "PX",
            "for adaptive, the width of the surroundings: 3 to 1000, default a 40th of the long side",
        ),
        Setting::new(
            "offset",
            "PERCENT",
            "for adaptive, how much darker than its surroundings ink is: 0 to 50, default 12",
        ),
    ],
    clipping: Clipping::Intended,
    usual: |text| {
        values::number(text).filter(|&n| n > 1.0 && n <= 100.0).map(|percent| format!("{percent}%"))
    },
    proxying: Proxying::Never,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let mode = call.value.as_deref().unwrap_or("auto").to_lowercase();
    if mode == "adaptive" {
        return adaptive::action(call);
    }
    if let Some(setting) = call.settings.keys().next() {
        return Err(Error::invalid(format!("--{setting} applies only to --threshold adaptive."))
            .suggest("Did you mean", call.suggest("adaptive")));
    }
    if mode == "auto" || mode == "otsu" {
        return Ok(Action::resolve(|picture, context| {
            let level =
                format!("{}%", rounded(otsu::level(picture.as_ref(), context.region.as_deref())? * 100.0, 2));
            Ok(vec![Call::new(OP.name, level)])
        }));
    }
    // The margin keeps a grey that is exactly at the level from falling either way by rounding.
    let level = (percent(call)? / 100.0) as f32 + 1e-6;
    Ok(Action::tone(Tone::per_pixel(
        #[inline(always)]
        move |colour| [f32::from(grey(colour) > level); 3],
    )))
}

fn percent(call: &Call) -> Result<f64> {
    let other_scale = |top: f64, number: f64| {
        let meant = format!("{}%", rounded(number / top * 100.0, 1));
        Err(Error::invalid("--threshold takes a level in percent, between 0% and 100%.")
            .suggest(format!("For {number} out of {top}"), call.suggest(meant)))
    };
    match values::number(call.text()) {
        Some(number) if number > 0.0 && number <= 1.0 => other_scale(1.0, number),
        Some(number) if number > 100.0 && number <= 255.0 => other_scale(255.0, number),
        _ => call.number(&["%"], 0.0..=100.0).map_err(|_| call.malformed()),
    }
}
