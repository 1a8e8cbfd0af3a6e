//! `--crop`: keeps one box of the picture.

use crate::error::{Error, Result};
use crate::ops::{Action, Call, Group, Motion, Op, Value};
use crate::pixels::{Rect, Shape, crop};
use crate::values::{self, Area, Placement};

pub const OP: Op = Op {
    name: "crop",
    group: Group::Geometry,
    summary: "Keep one part of the picture",
    details: "WxH is centred, WxH+X+Y is placed from the top left of the upright picture (pixels or percent), \
              and a ratio such as 16:9 or square takes the largest centred box of that shape.",
    keywords: "cut, aspect ratio, square, frame, reframe, zoom in",
    value: Value::Required("BOX"),
    range: "WxH, WxH+X+Y or a ratio",
    example: "16:9",
    extremes: &["1x1", "1x1+0+0", "1000:1", "1:1000"],
    featured: true,
    motion: Motion::Moves,
    usual: |text| match Crop::read(text)? {
        Crop::Area(area) => Some(area.to_string()),
        Crop::Ratio(across, down) => Some(format!("{across}:{down}")),
    },
    placement: |call| match Crop::read(call.text()) {
        Some(Crop::Area(area)) if area.corner.is_some() => area.placement(),
        _ => Placement::Free,
    },
    parse,
    ..Op::BASE
};

#[derive(Clone, Copy)]
enum Crop {
    Area(Area),
    Ratio(f64, f64),
}

impl Crop {
    fn read(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("square") {
            return Some(Self::Ratio(1.0, 1.0));
        }
        let part = |text| values::number(text).filter(|part| (0.001..=1e6).contains(part));
        match text.split_once(':') {
            Some((across, down)) => Some(Self::Ratio(part(across)?, part(down)?)),
            None => Area::parse(text).map(Self::Area),
        }
    }
}

fn parse(call: &Call) -> Result<Action> {
    let wanted = Crop::read(call.text()).ok_or_else(|| misread(call))?;
    let call = call.clone();
    Ok(Action::filter(move |source, _| {
        let shape = source.shape();
        let rect = match wanted {
            Crop::Area(area) => area.inside(shape).ok_or_else(|| too_large(&call, area, shape))?,
            Crop::Ratio(across, down) => largest(shape, across / down),
        };
        Ok(crop(source, rect))
    }))
}

/// The largest centred box whose width over its height is `ratio`.
fn largest(shape: Shape, ratio: f64) -> Rect {
    let width = ((f64::from(shape.height) * ratio).round() as u32).clamp(1, shape.width);
    let height = ((f64::from(shape.width) / ratio).round() as u32).clamp(1, shape.height);
    Rect { x: (shape.width - width) / 2, y: (shape.height - height) / 2, width, height }
}

fn too_large(call: &Call, area: Area, shape: Shape) -> Error {
    let error = Error::invalid(format!(
        "--crop {area} does not fit in the {}x{} picture.",
        shape.width, shape.height
    ));
    match area.clipped(shape).filter(|_| area.corner.is_some()) {
        Some(rect) => error.hint(format!("The part that fits: {}", call.suggest(rect))),
        None => {
            let ratio = values::rounded(area.width.of(shape.width) / area.height.of(shape.height), 3)
                .clamp(0.001, 1e6);
            error.hint(format!(
                "To add space instead, use --pad. The largest box of that shape: {}",
                call.suggest(format!("{ratio}:1"))
            ))
        }
    }
}

/// Four numbers mean a corner and a size to some tools, and two corners to others.
fn misread(call: &Call) -> Error {
    let numbers: Option<Vec<f64>> = call.text().split(',').map(values::number).collect();
    let Some(&[x, y, third, fourth]) = numbers.as_deref() else { return call.malformed() };
    let mut hint = format!("As x,y,width,height: {}", call.suggest(format!("{third}x{fourth}+{x}+{y}")));
    if third > x && fourth > y {
        hint +=
            &format!("\nAs two corners: {}", call.suggest(format!("{}x{}+{x}+{y}", third - x, fourth - y)));
    }
    Error::invalid("--crop takes WxH+X+Y; four numbers could mean two things.").hint(hint)
}
