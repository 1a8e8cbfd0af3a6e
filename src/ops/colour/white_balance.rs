//! `--white-balance`: removes the colour of the light.

use std::fmt;

use super::light::{gained, luminance};
use crate::analysis::cast;
use crate::analysis::sample::Sample;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, rounded};
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};
use crate::pixels::{Placement, Point, Rect, Source, read_rect};

const MIN_GAIN: f64 = 0.05;
const MAX_GAIN: f64 = 20.0;

pub const OP: Op = Op {
    name: "white-balance",
    aliases: &["wb", "whitebalance"],
    group: Group::Advanced,
    summary: "Remove a colour cast, by estimate or from a spot that should be grey",
    details: "auto estimates the colour of the light; it can be fooled by a scene of one colour, and takes the \
              glow out of a sunset. X,Y (pixels or percent) names a spot that should be grey or white but is \
              not blown out, which is surer. Both keep the brightness, and report the gains that they chose. \
              R,G,B gives those gains directly, in linear light, to treat a series of photos alike.",
    keywords: "colour cast, color cast, too yellow, too blue, too orange, tungsten, neutral, grey card, eyedropper",
    value: Value::Required("auto|X,Y|R,G,B"),
    range: "auto, a grey spot X,Y, or gains R,G,B from 0.05 to 20",
    example: "auto",
    extremes: &["20,0.05,20", "0.05,20,0.05"],
    clipping: Clipping::Scalable(|call, share| {
        Some(Gains::rounded(Gains::parse(call.text())?.0.map(|gain| gain.powf(share))).to_string())
    }),
    placement: |call| Point::parse(call.text()).map_or(Placement::Free, Point::placement),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    if call.text().eq_ignore_ascii_case("auto") {
        return Ok(Action::resolve(|picture, context| {
            let sample = Sample::of_source(picture, context.region.as_deref())?;
            Ok(neutralise(cast::measure(&sample, &context.space).light.gains().map(f32::recip), context))
        }));
    }
    if let Some(point) = Point::parse(call.text()) {
        return Ok(Action::resolve(move |picture, context| {
            Ok(neutralise(light_at(point, picture, context)?, context))
        }));
    }
    let gains = Gains::parse(call.text()).ok_or_else(|| call.malformed())?.0.map(|gain| gain as f32);
    if gains == [1.0; 3] {
        return Ok(Action::Nothing);
    }
    Ok(Action::colour(move |context| Ok(vec![gained(&context.space, gains)])))
}

/// The call that turns `light` into a grey of the same luminance.
fn neutralise(light: [f32; 3], context: &OpContext) -> Vec<Call> {
    let grey = luminance(&context.space, light);
    let gains = Gains::rounded(light.map(|channel| f64::from(grey / channel)));
    if gains.0 == [1.0; 3] {
        context.notify(Notice::note(NoticeCode::AlreadyNeutral, "The white balance is already neutral."));
    }
    vec![Call::new(OP.name, gains)]
}

/// The mean linear light of the few pixels around `point`, since one alone is noisy.
fn light_at(point: Point, picture: &Source, context: &OpContext) -> Result<[f32; 3]> {
    let shape = picture.shape();
    let (x, y) = point.pixel(shape)?;
    let radius = (shape.width.min(shape.height) / 16).min(2).max(shape.long_side() / 800).min(16);
    let patch =
        read_rect(picture.as_ref(), Rect { x, y, width: 1, height: 1 }.grown(radius, shape.bounds()))?;
    let spots = Sample::of_region(&patch, None, patch.width() * patch.height()).spots;
    let total: f32 = spots.iter().map(|spot| spot.weight()).sum();
    let unusable = |fault: &str| {
        Error::invalid(format!(
            "The spot at {point} is {fault}, so it does not show the colour of the light."
        ))
        .suggest(
            "Pick a spot that should be light grey, or use",
            Suggestion::edit(["--white-balance", "auto"]),
        )
    };
    if total == 0.0 {
        return Err(unusable("transparent"));
    }
    let light: [f32; 3] = std::array::from_fn(|c| {
        spots.iter().map(|spot| spot.light(&context.space)[c] * spot.weight()).sum::<f32>() / total
    });
    if light.iter().any(|&channel| channel < 0.002) {
        return Err(unusable("too dark or too strongly coloured"));
    }
    if light.iter().any(|&channel| channel > 0.995) {
        let message =
            format!("The spot at {point} is blown out, so some cast may remain. A darker grey is surer.");
        context.notify(Notice::warning(NoticeCode::BlownSpot, message));
    }
    Ok(light)
}

struct Gains([f64; 3]);

impl Gains {
    fn parse(text: &str) -> Option<Self> {
        let gain = |part| values::number(part).filter(|gain| (MIN_GAIN..=MAX_GAIN).contains(gain));
        text.split(',').map(gain).collect::<Option<Vec<_>>>()?.try_into().ok().map(Self)
    }

    fn rounded(gains: [f64; 3]) -> Self {
        Self(gains.map(|gain| rounded(gain.clamp(MIN_GAIN, MAX_GAIN), 3)))
    }
}

impl fmt::Display for Gains {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.0[0], self.0[1], self.0[2])
    }
}
