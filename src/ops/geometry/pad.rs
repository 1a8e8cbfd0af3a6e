//! `--pad`: a larger canvas around the picture.

use super::anchor::{self, Anchor};
use super::margins::{Margins, extended};
use super::size;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Setting, Value};
use crate::pixels::{Colour, Shape};

pub const OP: Op = Op {
    name: "pad",
    aliases: &["extent", "extend"],
    group: Group::Geometry,
    summary: "Add space around the picture",
    details: "20 or 5% (of the shorter side) adds that margin all round, and 10,20,30,40 sets top, right, \
              bottom and left. WxH makes the canvas exactly that size, and a ratio such as 1:1 the smallest \
              canvas of that shape. The picture's own pixels never change. For a product that fills 85% of a \
              white square: --trim --resize 1700x1700 --pad 2000x2000 --flatten.",
    keywords: "canvas, padding, margin, letterbox, make square, no crop, expand, favicon, product",
    value: Value::Required("SIZE"),
    range: "a margin, WxH or a ratio",
    example: "1:1",
    extremes: &[
        "0.01",
        "1000000",
        "1000000:0.001",
        "0,0,200%,0 --color transparent",
        "1:3 --at bottom --color ff000080",
        "900x900 --at 0,0",
    ],
    settings: &[
        Setting::new(
            "color",
            "COLOR",
            "the new space; default transparent if the picture has transparency, otherwise white",
        ),
        Setting::new(
            "at",
            "PLACE",
            "where the picture goes on a WxH or ratio canvas: a side, a corner, or X,Y for its top \
                   left; default center",
        ),
    ],
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    placement: anchor::placement,
    parse,
    ..Op::BASE
};

#[derive(Clone, Copy)]
enum Pad {
    By(Margins),
    To(f64, f64),
    Ratio(f64),
}

fn parse(call: &Call) -> Result<Action> {
    let pad = (Margins::read(call.text()).map(Pad::By))
        .or_else(|| size::exact(call.text()).map(|(width, height)| Pad::To(width, height)))
        .or_else(|| size::ratio(call.text()).map(|(across, down)| Pad::Ratio(across / down)))
        .ok_or_else(|| call.malformed())?;
    let anchor = Anchor::of(call, "")?;
    let colour = call.setting_colour("color")?;
    let call = call.clone();
    if matches!(pad, Pad::By(_)) && call.setting("at").is_some() {
        return Err(Error::invalid("--at places the picture on a WxH or ratio canvas, not within a margin.")
            .suggest(
                "Give top,right,bottom,left instead, such as",
                Suggestion::edit(["--pad", "0,0,80,0"]),
            ));
    }
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let margins = match pad {
            Pad::By(margins) => margins.on(shape),
            Pad::To(across, down) => placed(&call, shape, (across, down), anchor)?,
            Pad::Ratio(ratio) => placed(&call, shape, smallest_canvas(shape, ratio), anchor)?,
        };
        if shape.alpha && colour.is_some_and(Colour::is_opaque) {
            let message =
                "--pad colours only the new space; --flatten fills the picture's transparent parts too.";
            context.notify(Notice::note(NoticeCode::StillTransparent, message));
        }
        let usual = if shape.alpha { Colour::CLEAR } else { Colour::WHITE };
        extended(source, margins, colour.unwrap_or(usual), context)
    }))
}

/// The smallest canvas that holds `shape` and whose width over its height is `ratio`.
fn smallest_canvas(shape: Shape, ratio: f64) -> (f64, f64) {
    let (width, height) = (f64::from(shape.width), f64::from(shape.height));
    if width / height > ratio { (width, (width / ratio).round()) } else { ((height * ratio).round(), height) }
}

/// The margins that put a picture at `anchor` on a canvas.
fn placed(call: &Call, shape: Shape, canvas: (f64, f64), anchor: Anchor) -> Result<[f64; 4]> {
    let (width, height) = (f64::from(shape.width), f64::from(shape.height));
    if width > canvas.0 || height > canvas.1 {
        let size = call.text();
        return Err(Error::invalid(format!("The {width}x{height} picture is larger than --pad {size}."))
            .suggest("Shrink it first", call.replaced_by(&[Call::new("fit", size), call.clone()])));
    }
    let (left, top) = anchor.corner((width, height), shape.sized(canvas.0 as u32, canvas.1 as u32), 0.0);
    let left = left.floor();
    let top = top.floor();
    let spare = (canvas.0 - width, canvas.1 - height);
    let margins = [top, spare.0 - left, spare.1 - top, left];
    if margins.iter().any(|&margin| margin < 0.0) {
        return Err(Error::invalid("--at puts part of the picture outside the canvas.")
            .hint(format!("Give its top left corner, from 0,0 to {},{}.", spare.0, spare.1)));
    }
    Ok(margins)
}
