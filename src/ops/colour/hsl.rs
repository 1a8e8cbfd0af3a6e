//! `--hsl`: the hue, saturation and lightness of one band of colours.

use super::hue_band::Band;
use crate::analysis::sample::Sample;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Tone, Value};
use crate::pixels::luma;
use crate::pixels::wheel::{Wheel, clipped};

const BAND: Setting = Setting::new(
    "band",
    "auto|FROM,TO",
    "the hues that change fully, in degrees; auto fits them to the picture's own shade of COLOR",
);

pub const OP: Op = Op {
    name: "hsl",
    aliases: &["color-mixer"],
    group: Group::Advanced,
    summary: "Change the hue, saturation or lightness of one colour",
    details: "COLOR is red, orange (skin), yellow, green, aqua, blue (sky), purple or magenta; each fades into \
              its neighbours, and greys are left alone. hue is in degrees, positive from red towards yellow; \
              saturation and lightness run from -100 to 100. Give any of the three, by name or first letter, \
              or all in that order: blue:0,30,-20. Repeat the flag for another colour. For a large \
              change of hue add --band auto, or a surface may come out in two colours.",
    keywords: "selective colour, selective color, bluer sky, greener grass, skin tone, recolour, recolor, colour mixer",
    value: Value::Required("COLOR:hue=N,saturation=N,lightness=N"),
    range: "a colour, then hue=-180 to 180, saturation= or lightness=-100 to 100",
    example: "blue:saturation=30,lightness=-20",
    extremes: &["red:180,100,100", "green:-180,-100,-100", "blue:hue=90 --band auto"],
    clipping: Clipping::Watched,
    settings: &[BAND],
    parse,
    ..Op::BASE
};

/// Each change's name and its largest size.
const CHANGES: [(&str, f64); 3] = [("hue", 180.0), ("saturation", 100.0), ("lightness", 100.0)];

/// A shift of this many degrees shows every place that the band's edge has left behind.
const LARGE_SHIFT: f32 = 30.0;

fn parse(call: &Call) -> Result<Action> {
    let (named, changes) = read_value(call)?;
    let band = match call.setting(BAND.name) {
        Some(text) if text.eq_ignore_ascii_case("auto") => None,
        Some(text) => Some(Band::parse(text)?),
        None => Some(named),
    };
    if changes == [0.0; 3] {
        return Ok(Action::Nothing);
    }
    let Some(band) = band else {
        let call = call.clone();
        return Ok(Action::resolve(move |picture, context| {
            let sample = Sample::of_source(picture, context.region.as_deref())?;
            Ok(vec![call.clone().with(BAND.name, named.fitted_to(&sample))])
        }));
    };
    let may_blotch = changes[0].abs() >= LARGE_SHIFT && call.setting(BAND.name).is_none();
    Ok(Action::colour(move |context| {
        if may_blotch {
            let message =
                "So large a shift can blotch a colour at the edge of its band. If it has, add --band auto.";
            context.notify(Notice::note(NoticeCode::BandTooNarrow, message));
        }
        Ok(vec![Tone::per_pixel(
            #[inline(always)]
            move |colour| adjusted(clipped(colour), band, changes),
        )])
    }))
}

fn read_value(call: &Call) -> Result<(Band, [f32; 3])> {
    let text = call.text().to_lowercase();
    let (name, changes) = text.trim().split_once([':', ',', ' ']).ok_or_else(|| call.malformed())?;
    Ok((Band::named(name)?, read_changes(changes).ok_or_else(|| call.malformed())?))
}

/// Degrees of hue, then saturation and lightness in percent.
fn read_changes(text: &str) -> Option<[f32; 3]> {
    let parts: Vec<&str> = text.split(',').collect();
    let mut changes = [None; 3];
    for (place, part) in parts.iter().enumerate() {
        let (index, number) = match part.split_once('=') {
            Some((key, number)) => (change_named(key.trim())?, number),
            None if parts.len() == 3 => (place, *part),
            None => return None,
        };
        let amount = values::number_in(number, &["%", "deg", "°"]).filter(|n| n.abs() <= CHANGES[index].1)?;
        if changes[index].replace(amount as f32).is_some() {
            return None;
        }
    }
    Some(changes.map(Option::unwrap_or_default))
}

fn change_named(key: &str) -> Option<usize> {
    let key = if ["lum", "luminance"].contains(&key) { "lightness" } else { key };
    CHANGES.iter().position(|(name, _)| !key.is_empty() && name.starts_with(key))
}

#[inline(always)]
fn adjusted(colour: [f32; 3], band: Band, [turn, saturation, lightness]: [f32; 3]) -> [f32; 3] {
    let wheel = Wheel::of(colour);
    let inside = band.share(wheel.hue);
    let grey = luma(colour[0], colour[1], colour[2]);
    let mut changed = wheel.saturated(grey, inside * saturation / 100.0);
    // The hue of a near-grey is mostly noise, so its lightness has to follow its chroma.
    let chroma = wheel.chroma();
    let push = inside * lightness / 100.0 * 0.7 * chroma / (chroma + 0.25);
    let kept = 1.0 - push.abs();
    let added = push.max(0.0);
    changed.low = changed.low * kept + added;
    changed.high = changed.high * kept + added;
    changed.hue += inside * turn;
    changed.rgb()
}
