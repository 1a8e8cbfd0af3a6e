//! `--outline`: draws a line along the edge of a region or a cut-out.

use crate::base::error::{Error, Result};
use crate::base::{limits, values};
use crate::host::OpContext;
use crate::ops::compose::style;
use crate::ops::geometry::anchor::Distance;
use crate::ops::{Action, Call, Clipping, Group, Op, RegionUse, Setting, Value};
use crate::pixels::{Colour, Mask, Rect, Source, map_rows};
use crate::region::{grow, shrink};

pub const OP: Op = Op {
    name: "outline",
    aliases: &["stroke"],
    group: Group::Retouch,
    summary: "Draw a line round a region or a cut-out",
    details: "The line follows the edge of the region or, without --in, of whatever is opaque; --pad first makes room \
              for a sticker's border. Its width is by true distance, so outer corners are round. With --hard it has \
              no soft pixels.",
    keywords: "contour, trace, edge, sticker border, die cut, shape",
    value: Value::Required("WIDTH"),
    range: "up to 1000 pixels, or percent",
    example: "4 --color white --in ellipse:50%x50%",
    extremes: &[
        "0.01 --in 1x1+0+0",
        "1000 --side center --opacity 1%",
        "1000% --side inside --in 50%x50% --hard",
    ],
    settings: &[
        Setting::new("color", "COLOR", "the line's colour; default black"),
        Setting::new("side", "SIDE", "outside (default), inside or center"),
        style::OPACITY,
    ],
    clipping: Clipping::Intended,
    region_use: |_| RegionUse::Operand,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let width = Distance::read(call.text()).filter(|width| width.0.amount() <= limits::RADIUS);
    let width = width.ok_or_else(|| call.malformed())?;
    let outer_share = match call.setting("side").map(str::to_lowercase).as_deref() {
        None | Some("outside") => 1.0,
        Some("center" | "centre") => 0.5,
        Some("inside") => 0.0,
        Some(other) => {
            return Err(Error::invalid(format!(
                "--side takes outside, inside or center, not {}.",
                values::quoted(other)
            )));
        }
    };
    let mut colour = call.setting_colour("color")?.unwrap_or(Colour::BLACK);
    colour.0[3] *= style::opacity(call)?.unwrap_or(1.0);
    if width.is_zero() || colour.0[3] == 0.0 {
        return Ok(Action::Nothing);
    }
    Ok(Action::filter(move |source, context| {
        let width = width.on(source.shape()).min(limits::RADIUS);
        let shape = shape_of(source, context)?;
        let mut line = grow(shape.clone(), width * outer_share, context.hard);
        line.combine(&shrink(shape, width * (1.0 - outer_share), context.hard), u8::saturating_sub);
        Ok(draw(source, line, context.space.encode(colour)))
    }))
}

fn shape_of(source: &Source, context: &OpContext) -> Result<Mask> {
    match &context.region {
        Some(mask) => Ok(mask.as_ref().clone()),
        None if source.shape().alpha => Mask::from_pixels(source.as_ref(), |_, _, pixel| pixel[3]),
        None => Err(Error::usage("--outline needs a region, or a picture with transparency.")
            .suggest("Example", OP.example_command())
            .hint("For a frame round the whole picture, use --border.")),
    }
}

fn draw(source: &Source, line: Mask, ink: [f32; 4]) -> Source {
    let source = source.clone();
    let Some(bounds) = line.bounds_above(0) else { return source };
    let shape = source.shape();
    map_rows(shape, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?;
        let part = bounds.intersect(Rect::between(0, rows.start, shape.width, rows.end));
        for y in part.map_or(0..0, Rect::rows) {
            for x in bounds.columns().filter(|&x| line.get(x, y) > 0.0) {
                let own = strip.get(x, y - rows.start);
                let cover = line.get(x, y) * ink[3];
                // The line fills the clear part of an edge pixel first, which leaves no seam beside a cut-out.
                let alpha = cover + own[3].min(1.0 - cover);
                let mixed = |c: usize| own[c] + (ink[c] - own[c]) * cover / alpha;
                strip.set(x, y - rows.start, [mixed(0), mixed(1), mixed(2), alpha]);
            }
        }
        Ok(strip)
    })
}
