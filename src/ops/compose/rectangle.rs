//! `--box`: an outlined or filled box or ellipse.

use tiny_skia::{Path, PathBuilder, Rect};

use super::style::{self, Line};
use crate::base::error::Result;
use crate::ops::geometry::anchor::Distance;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value};
use crate::pixels::{Area, Colour, Placement};
use crate::text::Drawing;

/// Far outside any picture, and near enough for the rasteriser's arithmetic.
const MAX_COORDINATE: f64 = 1e7;

pub const OP: Op = Op {
    name: "box",
    aliases: &["rectangle", "rect"],
    group: Group::Compose,
    summary: "Draw a box or an ellipse",
    details: "The line runs just inside the box, which is given in pixels or percent; ellipse:WxH+X+Y draws \
              the ellipse in it. With --fill the box is solid, and has a line only if --color or --size is \
              given too. A dark band for a caption: --box 100%x25%+0+75% --fill black --opacity 50. To hide \
              a secret, use --redact.",
    keywords: "annotate, mark up, highlight, outline, circle something, ring, band, banner, screenshot, draw",
    value: Value::Required("WxH+X+Y"),
    range: "WxH+X+Y or ellipse:WxH+X+Y",
    example: "40%x30%+10%+10%",
    extremes: &[
        "5e9x5e9-4e9-4e9",
        "1x1+0+0",
        "300%x300%-100%-100% --fill 0000ff80 --radius 1000000%",
        "ellipse:100%x100% --size 1000000% --opacity 1%",
    ],
    settings: &[
        style::LINE_COLOUR,
        style::THICKNESS,
        style::WIDTH,
        Setting::new("fill", "COLOR", "the colour inside; default none"),
        Setting::new("radius", "PX", "round the corners; default 0"),
        style::OPACITY,
    ],
    clipping: Clipping::Intended,
    placement: |call| read(call.text()).map_or(Placement::Free, |(area, _)| area.placement()),
    parse,
    ..Op::BASE
};

/// The area, and whether it holds an ellipse.
fn read(text: &str) -> Option<(Area, bool)> {
    let inner = text.strip_prefix("ellipse:");
    Some((Area::parse(inner.unwrap_or(text))?, inner.is_some()))
}

fn parse(call: &Call) -> Result<Action> {
    let (area, ellipse) = read(call.text()).ok_or_else(|| call.malformed())?;
    let line = Line::of(call)?;
    let fill = call.setting_colour("fill")?.unwrap_or(Colour::CLEAR);
    let radius = Distance::setting(call, "radius")?.unwrap_or(Distance::ZERO);
    let lined =
        fill == Colour::CLEAR || call.setting("color").or(call.setting(style::size_name(call))).is_some();
    if line.opacity == 0.0 {
        return Ok(Action::Nothing);
    }
    let call = call.clone();
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let edges = area.edges(shape).map(|edge| edge.clamp(-MAX_COORDINATE, MAX_COORDINATE) as f32);
        let radius = radius.on(shape) as f32;
        // The inside replaces the middle of a solid shape, which leaves the line.
        let parts = [(0.0, line.colour), (if lined { line.thickness(shape) } else { 0.0 }, fill)];
        let part = |&(inset, colour): &(f32, Colour)| {
            Some((outline(edges, inset, radius, ellipse)?, context.space.encode(colour)))
        };
        let fills: Vec<_> = parts[usize::from(!lined)..].iter().filter_map(part).collect();
        let drawing =
            Drawing::new(&fills, line.opacity, shape).ok_or_else(|| style::off_picture(&call, shape))?;
        Ok(drawing.over(source))
    }))
}

fn outline([left, top, right, bottom]: [f32; 4], inset: f32, radius: f32, ellipse: bool) -> Option<Path> {
    let [left, top, right, bottom] = [left + inset, top + inset, right - inset, bottom - inset];
    if ellipse {
        PathBuilder::from_oval(Rect::from_ltrb(left, top, right, bottom)?)
    } else {
        style::rounded_box([left, top, right, bottom], radius - inset)
    }
}
