//! `--sharpen`: an unsharp mask on luma, so that edges gain no coloured fringe.

use crate::base::error::Result;
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Op, Value};
use crate::pixels::unsharp::sharpen;

pub const OP: Op = Op {
    name: "sharpen",
    aliases: &["unsharp"],
    summary: "Make edges crisper",
    details: "An unsharp mask on luma with a sigma of 1 pixel. 0.5 suits skin, 1 a picture that was just made \
              smaller; above 2, halos show. Sharpen last, at the final size.",
    keywords: "sharper, sharpness, crisp, soft, blurry, detail, focus",
    value: Value::Optional("AMOUNT"),
    range: "0 to 5, default 1",
    example: "",
    extremes: &["0.01", "5"],
    featured: true,
    clipping: Clipping::Scalable(|call, share| {
        Some(values::rounded(amount(call).ok()? * share, 2).to_string())
    }),
    // ImageMagick's `0x1` is a radius and a sigma, which is its way to say how much.
    usual: |text| values::number(text.strip_prefix("0x")?).map(|amount| amount.to_string()),
    parse,
    ..Op::BASE
};

fn amount(call: &Call) -> Result<f64> {
    call.number_or(1.0, &[], 0.0..=5.0)
}

fn parse(call: &Call) -> Result<Action> {
    let amount = amount(call)? as f32;
    Ok(if amount == 0.0 {
        Action::Nothing
    } else {
        Action::filter(move |source, _| Ok(sharpen(source.clone(), amount)))
    })
}
