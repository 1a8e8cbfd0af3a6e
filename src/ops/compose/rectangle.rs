//! `--box`: an outlined or filled box or ellipse.

use tiny_skia::{Path, PathBuilder, Rect};

use super::style::{self, Line};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::ops::aim::{self, Aim};
use crate::ops::geometry::anchor::Distance;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value, ValueKind};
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
              the ellipse in it. Any other region, as the value or with --in, gets a box round each of its parts: \
              --box faces. With --fill the box is solid, and has a line only if --color or --size is \
              given too. A dark band for a caption: --box 100%x25%+0+75% --fill black --opacity 50. To hide \
              a secret, use --redact.",
    keywords: "annotate, mark up, highlight, outline, circle something, ring, band, banner, screenshot, draw",
    value: Value::Optional("WxH+X+Y|REGION"),
    kind: ValueKind::Region,
    range: "WxH+X+Y, ellipse:WxH+X+Y or any region",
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
        Setting::new(
            "fill",
            "COLOR",
            "the colour inside; default none. To make the inside transparent, use --erase",
        ),
        Setting::new("radius", "PX", "round the corners; default 0"),
        Setting::new(
            "margin",
            "PX",
            "the room round a region's parts, in pixels or percent; default twice the line",
        ),
        style::OPACITY,
    ],
    clipping: Clipping::Intended,
    placement: |call| read(call.text()).map_or(Placement::Free, |(area, _)| area.placement()),
    region_use: aim::region_use,
    calls_service: aim::calls_service,
    typed,
    parse,
    ..Op::BASE
};

/// The area, and whether it holds an ellipse.
fn read(text: &str) -> Option<(Area, bool)> {
    let inner = text.strip_prefix("ellipse:");
    Some((Area::parse(inner.unwrap_or(text))?, inner.is_some()))
}

/// Marks a call with `--fill transparent` and no line. Stored calls that lack it have the default line.
const UNLINED: &str = "unlined";

fn asks_for_line(call: &Call) -> bool {
    call.setting("color").or(call.setting(style::size_name(call))).is_some()
}

fn typed(call: Call) -> Call {
    let is_transparent = call.setting("fill").is_some_and(|fill| fill.eq_ignore_ascii_case("transparent"));
    if is_transparent && !asks_for_line(&call) { call.with_resolved(UNLINED, true) } else { call }
}

fn draw_nothing(call: &Call) -> Action {
    let message = "A box that is filled with transparent shows nothing; --erase makes a region transparent.";
    let region = call.value.iter().flat_map(|region| ["--in", region]);
    let notice =
        Notice::warning(NoticeCode::NothingDrawn, message).fix(Suggestion::edit(["--erase"]).args(region));
    Action::filter(move |source, context| {
        context.notify(notice.clone());
        Ok(source.clone())
    })
}

fn around(aim: Aim, call: Call, line: Line, margin: Option<Distance>) -> Action {
    Action::resolve(move |source, context| {
        let shape = source.shape();
        let margin = margin.map_or(2.0 * f64::from(line.thickness(shape)), |margin| margin.on(shape));
        aim.calls(&call, source, context, |part| {
            part.grown(margin.round() as u32, shape.bounds()).to_string()
        })
    })
}

fn parse(call: &Call) -> Result<Action> {
    let line = Line::of(call)?;
    let fill = call.setting_colour("fill")?.unwrap_or(Colour::CLEAR);
    let radius = Distance::setting(call, "radius")?.unwrap_or(Distance::ZERO);
    let lined = fill == Colour::CLEAR || asks_for_line(call);
    let margin = Distance::setting(call, "margin")?;
    if call.resolved(UNLINED).is_some() {
        return Ok(draw_nothing(call));
    }
    let Some((area, ellipse)) = read(call.text()) else {
        return Ok(around(Aim::of(call)?.ok_or_else(|| call.malformed())?, call.clone(), line, margin));
    };
    if margin.is_some() {
        return Err(Error::invalid("--margin leaves room round a region, and this --box has coordinates."));
    }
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
        drawing.over(source)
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
