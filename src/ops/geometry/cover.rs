//! `--cover`: fills a box exactly and crops what hangs over.

use super::anchor::{self, Anchor};
use super::filter::{self, Filter};
use super::focus::{self, Focus};
use super::size;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::{Action, Call, Group, Motion, Op, Scaling, Value};
use crate::pixels::{Length, Point, Shape};

pub const OP: Op = Op {
    name: "cover",
    group: Group::Geometry,
    summary: "Fill exactly this size, cropping the excess",
    details: "Scales the picture until it fills the box, then crops what hangs over, so nothing is \
              distorted. --at chooses what stays; a point is given on the picture as it is now.",
    keywords: "exact size, social card, banner, thumbnail, avatar, passport, focus point, smart crop, \
               gravity",
    value: Value::Required("WxH"),
    range: "WxH in pixels",
    example: "400x210",
    extremes: &["1x1", "300x1 --at bottom", "1x300 --at 100%,0", "50x50 --at content"],
    settings: &[focus::AT, filter::SETTING],
    motion: Motion::Moves,
    usual: size::usual_box,
    placement: anchor::placement,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let (width, height) = size::exact(call.text()).ok_or_else(|| misread(call))?;
    let filter = Filter::of(call)?;
    let focus = Focus::of(call)?;
    let call = call.clone();
    Ok(match focus {
        Focus::Fixed(anchor) => filter.scale(move |shape, context| {
            context.check_size(width, height)?;
            covering(shape, (width as u32, height as u32), anchor, context)
        }),
        _ => Action::resolve(move |source, context| {
            let shape = source.shape();
            let (x, y) = focus::middle(focus.find(size::largest(shape, width / height), source, context)?);
            Ok(vec![call.clone().with("at", in_percent((x, y), shape, 2))])
        }),
    })
}

fn covering(
    shape: Shape,
    (width, height): (u32, u32),
    anchor: Anchor,
    context: &OpContext,
) -> Result<Scaling> {
    let factor = (f64::from(width) / f64::from(shape.width)).max(f64::from(height) / f64::from(shape.height));
    let filled = shape.scaled(factor);
    let anchor = match anchor {
        Anchor::Point(point) => {
            point.pixel(shape)?;
            Anchor::Point(in_percent(point.on(shape), shape, 8))
        }
        side @ Anchor::Side(..) => side,
    };
    let crop = focus::window(anchor, (width, height), filled)?;
    if crop != filled.bounds() {
        let side = if crop.width < filled.width { "width" } else { "height" };
        let message = format!("Cropped off {}, from its {side}.", size::share_lost((width, height), filled));
        context.notify(Notice::note(NoticeCode::CroppedToFill, message));
    }
    Ok(Scaling { width: filled.width, height: filled.height, crop: Some(crop) })
}

fn in_percent((x, y): (f64, f64), shape: Shape, places: i32) -> Point {
    let along = |at: f64, side: u32| Length::Percent(rounded(at / f64::from(side) * 100.0, places));
    Point { x: along(x, shape.width), y: along(y, shape.height) }
}

fn misread(call: &Call) -> Error {
    if size::ratio(call.text()).is_none() {
        return call.malformed();
    }
    let crop = Call { op: "crop".into(), ..call.clone() };
    call.malformed().suggest("For a shape with no change of size", call.replaced_by(&[crop]))
}
