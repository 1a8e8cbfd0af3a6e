//! `--paint`: covers a region with a colour or a gradient.

use super::erase;
use crate::base::error::Result;
use crate::host::OpContext;
use crate::ops::compose::blend_mode::{self, Mix};
use crate::ops::compose::style;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value};
use crate::pixels::{Colour, Fill, Rect, Source, map_rows};

pub const OP: Op = Op {
    name: "paint",
    group: Group::Retouch,
    summary: "Cover a region with a colour or a gradient",
    details: "FILL is a colour, transparent, or a gradient across the region's box such as navy..white,90. Its \
              angle is as in CSS: 90 runs left to right, and the default 180 top to bottom. A translucent colour \
              tints what lies under it. Without --in it covers the whole picture. To keep folds and shading, use \
              --recolor.",
    keywords: "fill, flood fill, bucket, gradient, solid colour, scrim, tint a shape, backdrop",
    value: Value::Required("FILL"),
    range: "a colour, or COLOR..COLOR[,ANGLE]",
    example: "navy..gold,90 --in ellipse:50%x50%",
    extremes: &[
        "red",
        "transparent",
        "black..transparent..white,-360 --blend multiply --opacity 1%",
        "red..blue --behind",
    ],
    settings: &[
        style::OPACITY,
        blend_mode::SETTING,
        Setting::switch("behind", "put it behind the picture, where it shows through transparent parts"),
    ],
    clipping: Clipping::Intended,
    parse,
    ..Op::BASE
};

#[derive(Clone, Copy)]
struct Manner {
    opacity: f32,
    mix: Option<Mix>,
    is_behind: bool,
}

fn parse(call: &Call) -> Result<Action> {
    let fill: Fill = call.text().parse()?;
    let manner = Manner {
        opacity: style::opacity(call)?.unwrap_or(1.0),
        mix: blend_mode::of(call)?,
        is_behind: call.setting("behind").is_some(),
    };
    Ok(if manner.opacity == 0.0 {
        Action::Nothing
    } else if fill.solid() == Some(Colour::CLEAR) && !manner.is_behind {
        Action::filter(move |source, _| Ok(erase::faded(source, manner.opacity)))
    } else {
        Action::filter(move |source, context| Ok(paint(source, &fill, manner, context)))
    })
}

fn paint(source: &Source, fill: &Fill, manner: Manner, context: &OpContext) -> Source {
    let shape = source.shape();
    let bounds = context.region.as_ref().and_then(|mask| mask.bounds_above(0)).unwrap_or(shape.bounds());
    let covers = fill.is_opaque() && manner.opacity == 1.0 && manner.mix.is_none() && !manner.is_behind;
    if covers && bounds == shape.bounds() {
        return fill.source(shape, &context.space);
    }
    let painter = fill.across(bounds, &context.space);
    let source = source.clone();
    map_rows(shape, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?;
        let Some(part) = bounds.intersect(Rect::between(0, rows.start, shape.width, rows.end)) else {
            return Ok(strip);
        };
        for y in part.rows() {
            for x in part.columns() {
                let own = strip.get(x, y - rows.start);
                let mut ink = painter.exact(x, y);
                ink[3] *= manner.opacity;
                let mixed = if manner.is_behind {
                    blend_mode::composite(ink, own, manner.mix)
                } else {
                    blend_mode::composite(own, ink, manner.mix)
                };
                strip.set(x, y - rows.start, painter.dithered(mixed, x, y, shape.is_16_bit));
            }
        }
        Ok(strip)
    })
}
