//! `--crop`: keeps one box of the picture.

use super::anchor::Distance;
use super::focus::{self, Focus};
use super::{anchor, size};
use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::aim::{self, Aim};
use crate::ops::{Action, Call, Group, Motion, Op, Setting, Value, ValueKind};
use crate::pixels::{Area, Rect, Shape, crop};

pub const OP: Op = Op {
    name: "crop",
    group: Group::Geometry,
    summary: "Keep one part of the picture",
    details: "WxH is centred, WxH+X+Y is placed from the top left of the upright picture (pixels or \
              percent), and a ratio such as 16:9 or square takes the largest centred box of that shape. --at \
              moves a centred box to a side, round a point, to the content or to the faces. --crop faces \
              keeps just the heads and shoulders, and any other region keeps the box round it: --crop object:X,Y.",
    keywords: "cut, aspect ratio, square, frame, reframe, zoom in, smart crop, gravity, headshot, passport",
    value: Value::Required("BOX"),
    kind: ValueKind::Region,
    range: "WxH, WxH+X+Y or a ratio",
    example: "16:9",
    extremes: &["1x1", "1x1+0+0", "1000000:0.001", "0.001:1000000", "1:1 --at content", "1x1 --at 100%,100%"],
    settings: &[
        focus::AT,
        Setting::new(
            "margin",
            "PX",
            "the room round a region, in pixels or percent of its shorter side; default 0",
        ),
    ],
    featured: true,
    motion: Motion::Moves,
    usual: |text| match Crop::read(text)? {
        Crop::Area(area) => Some(area.to_string()),
        Crop::Ratio(across, down) => Some(format!("{across}:{down}")),
    },
    placement: |call| match Crop::read(call.text()) {
        Some(Crop::Area(area)) if area.corner.is_some() => area.placement(),
        _ => anchor::placement(call),
    },
    calls_service: aim::calls_service,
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
        let ratio = size::ratio(text).map(|(across, down)| Self::Ratio(across, down));
        ratio.or_else(|| Area::parse(text).map(Self::Area))
    }

    fn size(self, call: &Call, shape: Shape) -> Result<(u32, u32)> {
        match self {
            Self::Area(area) => inside(call, area, shape).map(|rect| (rect.width, rect.height)),
            Self::Ratio(across, down) => Ok(size::largest(shape, across / down)),
        }
    }
}

fn parse(call: &Call) -> Result<Action> {
    let focus = Focus::of(call)?;
    let wanted = Crop::read(call.text());
    let call = call.clone();
    let margin = Distance::setting(&call, "margin")?;
    if margin.is_some() && wanted.is_some() {
        return Err(Error::invalid("--margin leaves room round a region, and this --crop has a size."));
    }
    let Some(wanted) = wanted else {
        return match Focus::read(call.text()) {
            Some(Focus::Faces) if margin.is_none() => {
                Ok(Action::resolve(|source, context| Ok(to(focus::portrait(source, context)?))))
            }
            Some(Focus::Content) => {
                let trim = call
                    .setting("margin")
                    .into_iter()
                    .fold(Call::bare("trim"), |trim, room| trim.with("margin", room));
                Ok(Action::resolve(move |_, _| Ok(vec![trim.clone()])))
            }
            _ => {
                let aim = Aim::of(&call)?.ok_or_else(|| misread(&call))?;
                Ok(Action::resolve(move |source, context| {
                    let bounds = aim.bounds(source, context)?;
                    let margin = margin
                        .map_or(0.0, |margin| margin.on(source.shape().sized(bounds.width, bounds.height)));
                    Ok(to(bounds.grown(margin.round() as u32, source.shape().bounds())))
                }))
            }
        };
    };
    Ok(match (wanted, focus) {
        (Crop::Area(area), _) if area.corner.is_some() => {
            if call.setting("at").is_some() {
                let unplaced = call.suggest(Area { corner: None, ..area });
                return Err(Error::invalid(format!("--crop {area} is already placed, so it takes no --at."))
                    .suggest("Did you mean", unplaced));
            }
            Action::filter(move |source, _| Ok(crop(source, inside(&call, area, source.shape())?)))
        }
        (_, Focus::Fixed(anchor)) => Action::filter(move |source, _| {
            let shape = source.shape();
            Ok(crop(source, focus::window(anchor, wanted.size(&call, shape)?, shape)?))
        }),
        _ => Action::resolve(move |source, context| {
            Ok(to(focus.find(wanted.size(&call, source.shape())?, source, context)?))
        }),
    })
}

/// The part of a picture of `shape` that `call` keeps, if it is a crop that need not look at the picture.
pub fn window(call: &Call, shape: Shape) -> Option<Rect> {
    match (Crop::read(call.text()).filter(|_| call.op == OP.name)?, Focus::of(call).ok()?) {
        (Crop::Area(area), _) if area.corner.is_some() => area.inside(shape),
        (wanted, Focus::Fixed(anchor)) => focus::window(anchor, wanted.size(call, shape).ok()?, shape).ok(),
        _ => None,
    }
}

/// What a crop that had to look at the picture is stored as.
pub fn to(rect: Rect) -> Vec<Call> {
    vec![Call::new(OP.name, rect)]
}

fn inside(call: &Call, area: Area, shape: Shape) -> Result<Rect> {
    area.inside(shape).ok_or_else(|| too_large(call, area, shape))
}

fn too_large(call: &Call, area: Area, shape: Shape) -> Error {
    let error = Error::invalid(format!(
        "--crop {area} does not fit in the {}x{} picture.",
        shape.width, shape.height
    ));
    match area.clipped(shape).filter(|_| area.corner.is_some()) {
        Some(rect) => error.suggest("The part that fits", call.suggest(rect)),
        None => {
            let ratio = values::rounded(area.width.of(shape.width) / area.height.of(shape.height), 3)
                .clamp(0.001, 1e6);
            error.suggest(
                "To add space instead, use --pad. The largest box of that shape",
                call.suggest(format!("{ratio}:1")),
            )
        }
    }
}

/// Four numbers mean a corner and a size to some tools, and two corners to others.
fn misread(call: &Call) -> Error {
    let numbers: Option<Vec<f64>> = call.text().split(',').map(values::number).collect();
    let Some(&[x, y, third, fourth]) = numbers.as_deref() else { return call.malformed() };
    let error = Error::invalid("--crop takes WxH+X+Y; four numbers could mean two things.")
        .suggest("As x,y,width,height", call.suggest(format!("{third}x{fourth}+{x}+{y}")));
    if third > x && fourth > y {
        return error
            .or_suggest("As two corners", call.suggest(format!("{}x{}+{x}+{y}", third - x, fourth - y)));
    }
    error
}
