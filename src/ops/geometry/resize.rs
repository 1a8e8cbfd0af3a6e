//! `--resize`: a new size with the same aspect ratio.

use super::filter::{self, Filter};
use super::print_size::PrintSize;
use super::size;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;
use crate::host::OpContext;
use crate::ops::{Action, Call, Group, Motion, Op, Scaling, Value};
use crate::pixels::{Shape, Size};

pub const OP: Op = Op {
    name: "resize",
    aliases: &["scale"],
    group: Group::Geometry,
    summary: "Change the size, keeping the aspect ratio",
    details: "800 sets the width, x600 the height, 800x600 fits inside that box and 50% scales. It uses a \
              Lanczos3 filter, and clear pixels never bleed into their neighbours. For pixel art add --filter \
              nearest. Resize late, then sharpen. A size on paper, such as 6in or 35x45mm@600, counts 300 dpi \
              unless told.",
    keywords: "smaller, larger, bigger, shrink, enlarge, downscale, upscale, thumbnail, dimensions, \
               resolution, nearest neighbour, pixel art",
    value: Value::Required("SIZE"),
    range: "800, x600, 800x600 or 50%",
    example: "800",
    extremes: &["1", "x1", "0.01%", "300%", "300% --filter nearest"],
    settings: &[filter::SETTING],
    featured: true,
    motion: Motion::Scales,
    usual: |text| size::read(text).filter(|_| PrintSize::read(text).is_none()).map(|size| size.to_string()),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let size = size::read(call.text()).ok_or_else(|| misread(call))?;
    Ok(Filter::of(call)?.scale(move |shape, context| {
        let scaling = scaled(shape, size.factor(shape), context)?;
        if let Size::Inside(width, height) = size
            && (f64::from(scaling.width), f64::from(scaling.height)) != (width, height)
        {
            let message = format!("Kept the aspect ratio. For exactly {size}, use --cover or add --pad.");
            context.notify(Notice::note(NoticeCode::FittedInside, message));
        }
        Ok(scaling)
    }))
}

/// Both sides times `factor`, if the result is within the pixel limit.
pub fn scaled(shape: Shape, factor: f64, context: &OpContext) -> Result<Scaling> {
    let side = |length: u32| (f64::from(length) * factor).round().max(1.0);
    context.check_size(side(shape.width), side(shape.height))?;
    let Shape { width, height, .. } = shape.scaled(factor);
    Ok(Scaling { width, height, crop: None })
}

fn misread(call: &Call) -> Error {
    match values::number(call.text()) {
        Some(factor) if (0.0..10.0).contains(&factor) => {
            let percent = if factor == 0.0 { 50.0 } else { values::rounded(factor * 100.0, 2) };
            Error::invalid("--resize takes whole pixels (at least 1) or a percentage, not a factor.")
                .suggest("Did you mean", call.suggest(format!("{percent}%")))
        }
        _ => call.malformed(),
    }
}
