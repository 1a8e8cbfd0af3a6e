//! `--white-balance`: removes the colour of the light.

use std::fmt;

use super::light::{KEEP_WHITE, clipped_channels_raised, dot, gained, luminance};
use crate::analysis::cast;
use crate::analysis::sample::Sample;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, rounded};
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Tone, Value};
use crate::pixels::{Placement, Point, Rect, Source, Space, kelvin, read_rect};

const MIN_GAIN: f64 = 0.05;
const MAX_GAIN: f64 = 20.0;

const AS_SHOT: Setting = Setting::new(
    "as-shot",
    "KELVINS",
    "the light that the camera balanced for; default 5500K, and open tells a raw file's",
);
const DAYLIGHT: f64 = 5500.0;

pub const OP: Op = Op {
    name: "white-balance",
    aliases: &["wb", "whitebalance"],
    group: Group::Advanced,
    summary: "Remove a colour cast, by estimate, from a grey spot or in kelvins",
    details: "auto estimates the colour of the light; it can be fooled by a scene of one colour, and takes the \
              glow out of a sunset. X,Y (pixels or percent) names a spot that should be grey or white but is \
              not blown out, which is surer. Both keep the brightness, and report the gains that they chose. \
              R,G,B gives those gains directly, in linear light, to treat a series of photos alike. \
              3200K names the light that the scene was in, as a raw developer does: a lower number cools.",
    keywords: "colour cast, color cast, too yellow, too blue, too orange, tungsten, neutral, grey card, eyedropper, kelvin",
    value: Value::Required("auto|X,Y|R,G,B|KELVINS"),
    range: "auto, a grey spot X,Y, gains R,G,B from 0.05 to 20, or 2000K to 15000K",
    example: "auto",
    extremes: &["20,0.05,20", "0.05,20,0.05 --keep-white", "2000K --as-shot 15000K"],
    settings: &[AS_SHOT, KEEP_WHITE],
    clipping: Clipping::Scalable(|call, share| {
        Some(Gains::rounded(Gains::parse(call.text())?.0.map(|gain| gain.powf(share))).to_string())
    }),
    placement: |call| Point::parse(call.text()).map_or(Placement::Free, Point::placement),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let as_shot = call.setting_number(AS_SHOT.name, &["k"], kelvin::RANGE)?;
    if values::number_in(call.text(), &["k"]).is_some() {
        return Ok(for_kelvins(call.number(&["k"], kelvin::RANGE)?, as_shot));
    }
    if as_shot.is_some() {
        return Err(Error::invalid("--as-shot goes with a --white-balance in kelvins, such as 3200K."));
    }
    let typed = call.clone();
    if call.text().eq_ignore_ascii_case("auto") {
        return Ok(Action::resolve(move |picture, context| {
            let sample = Sample::of_source(picture, context.region.as_deref())?;
            let light = cast::light(&sample, &context.space);
            Ok(neutralise(&typed, light.gains().map(f32::recip), context))
        }));
    }
    if let Some(point) = Point::parse(call.text()) {
        return Ok(Action::resolve(move |picture, context| {
            Ok(neutralise(&typed, light_at(point, picture, context)?, context))
        }));
    }
    let gains = Gains::parse(call.text()).ok_or_else(|| call.malformed())?.0.map(|gain| gain as f32);
    if gains == [1.0; 3] {
        return Ok(Action::Nothing);
    }
    let keeps_white = call.setting(KEEP_WHITE.name).is_some();
    Ok(Action::colour(move |context| {
        let raised = keeps_white.then(|| clipped_channels_raised(&context.space, gains));
        Ok([gained(&context.space, gains)].into_iter().chain(raised).collect())
    }))
}

fn for_kelvins(light: f64, as_shot: Option<f64>) -> Action {
    Action::colour(move |context| {
        if as_shot.is_none() {
            let message = format!(
                "Took the picture to be balanced for {DAYLIGHT}K. If it was not, add --as-shot KELVINS."
            );
            context.notify(Notice::note(NoticeCode::BalanceAssumed, message));
        }
        let as_shot = as_shot.unwrap_or(DAYLIGHT);
        Ok(if light == as_shot { Vec::new() } else { adapted(&context.space, light, as_shot) })
    })
}

/// The stages that balance a picture for `light`, when it is balanced for `as_shot`.
fn adapted(space: &Space, light: f64, as_shot: f64) -> Vec<Tone> {
    let matrix = kelvin::adaptation(space, light, as_shot);
    let [decoder, encoder] = [space.clone(), space.clone()];
    vec![
        Tone::curve(move |channel, value| decoder.decode_light(channel, value)),
        // The last curve is tabulated, and the root of light spaces its knots evenly to the eye.
        Tone::per_pixel(move |colour| matrix.map(|row| dot(row, colour).max(0.0).sqrt())),
        Tone::curve(move |channel, root| encoder.encode_light(channel, root * root.abs())),
    ]
}

/// `call` with the gains that turn `light` into a grey of the same luminance.
fn neutralise(call: &Call, light: [f32; 3], context: &OpContext) -> Vec<Call> {
    let grey = luminance(&context.space, light);
    let gains = Gains::rounded(light.map(|channel| f64::from(grey / channel)));
    if gains.0 == [1.0; 3] {
        context.notify(Notice::note(NoticeCode::AlreadyNeutral, "The white balance is already neutral."));
    }
    vec![Call { value: Some(gains.to_string()), ..call.clone() }]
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
