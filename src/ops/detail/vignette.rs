//! `--vignette`: darkens or lightens towards the corners.

use super::amount::Amount;
use super::repaint::{repaint, scatter};
use crate::base::error::{Error, Result};
use crate::base::values::quoted;
use crate::ops::{Action, Call, Clipping, Op, Proxying, Setting, Value};
use crate::pixels::{Length, Placement, Point, Source};

const AMOUNT: Amount = Amount { lowest: -100.0, default: 30.0 };
/// How far towards black or white 100 takes the corners.
const MOST: f32 = 0.9;

pub const OP: Op = Op {
    name: "vignette",
    summary: "Darken the corners to hold the eye in the middle",
    details: "Darkens smoothly outside an ellipse of the picture's own shape, with no change of hue. 15 to 30 \
              is felt more than seen. Negative values lighten the corners. Crop first, since it follows the frame.",
    keywords: "dark corners, edges, falloff, spotlight, draw attention, lomo",
    value: Value::Optional("N"),
    range: "-100 to 100, default 30",
    example: "30",
    extremes: &["-100", "100 --size 0 --at 0,0", "100 --size 95 --at 100%,100%"],
    settings: &[
        Setting::new(
            "size",
            "PERCENT",
            "how far towards the corners the middle stays untouched, 0 to 95 (default 30)",
        ),
        Setting::new("at", "X,Y", "the centre, in pixels or percent (default 50%,50%)"),
    ],
    clipping: Clipping::Scalable(|call, share| AMOUNT.gentler(call, share)),
    placement: |call| call.setting("at").and_then(Point::parse).map_or(Placement::Free, Point::placement),
    proxying: Proxying::Scaled(|call, _| ((OP.placement)(call) != Placement::Absolute).then(|| call.clone())),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let clear = call.setting_number("size", &["%"], 0.0..=95.0)?.unwrap_or(30.0) as f32 / 100.0;
    let centre = match call.setting("at") {
        None => Point { x: Length::Percent(50.0), y: Length::Percent(50.0) },
        Some(text) => Point::parse(text).ok_or_else(|| {
            Error::invalid(format!("--at takes X,Y in pixels or percent, not {}.", quoted(text)))
        })?,
    };
    AMOUNT.action(call, |amount| Action::filter(move |source, _| vignette(source, amount, clear, centre)))
}

fn vignette(source: &Source, amount: f32, clear: f32, centre: Point) -> Result<Source> {
    let shape = source.shape();
    centre.pixel(shape)?;
    let (centre_x, centre_y) = centre.on(shape);
    // The two parts add up to 1 at the corners of a centred vignette.
    let part = |at: u32, centre: f64, side: u32| {
        2.0 * ((f64::from(at) + 0.5 - centre) / f64::from(side)).powi(2) as f32
    };
    let across: Vec<f32> = (0..shape.width).map(|x| part(x, centre_x, shape.width)).collect();
    let target = f32::from(amount < 0.0);
    let depth = amount.abs() * MOST;
    // Under half a level of dither, so a sky shows no rings and an untouched pixel stays as it is.
    let dither = 0.98 / if shape.is_16_bit { 65_535.0 } else { 255.0 };
    Ok(repaint(source, move |y, colours| {
        let down = part(y, centre_y, shape.height);
        for ((colour, across), x) in colours.iter_mut().zip(&across).zip(0..) {
            let out = (((across + down).sqrt() - clear) / (1.0 - clear)).clamp(0.0, 1.0);
            let share = depth * out * out * (2.0 - out);
            let noise = (f32::from(scatter(x, y, 0) as u16) / 65_535.0 - 0.5) * dither;
            *colour = colour.map(|value| value + (target - value) * share + noise);
        }
    }))
}
