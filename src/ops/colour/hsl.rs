//! `--hsl`: the hue, saturation and lightness of one band of colours.

use super::wheel::{Wheel, clipped, wrapped};
use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Group, Op, Tone, Value};
use crate::pixels::{ease, luma};

pub const OP: Op = Op {
    name: "hsl",
    aliases: &["color-mixer"],
    group: Group::Advanced,
    summary: "Change the hue, saturation or lightness of one colour",
    details: "COLOR is red, orange (skin), yellow, green, aqua, blue (sky), purple or magenta; each fades into \
              its neighbours, and greys are left alone. hue is in degrees, positive from red towards yellow; \
              saturation and lightness run from -100 to 100. Give any of the three, by name or first letter, \
              or all in that order: blue:0,30,-20. Repeat the flag for another colour.",
    keywords: "selective colour, selective color, bluer sky, greener grass, skin tone, recolour, recolor, colour mixer",
    value: Value::Required("COLOR:hue=N,saturation=N,lightness=N"),
    range: "a colour, then hue=-180 to 180, saturation= or lightness=-100 to 100",
    example: "blue:saturation=30,lightness=-20",
    extremes: &["red:180,100,100", "green:-180,-100,-100"],
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

/// The hues at which each band starts, is full, stops being full and ends. They are placed by what
/// people call the colours in photos, where sky lies near 215 and leaves near 90, and they sum to 1.
const BANDS: [(&[&str], [f32; 4]); 8] = [
    (&["red"], [-45.0, -10.0, 2.0, 22.0]),
    (&["orange"], [2.0, 22.0, 32.0, 54.0]),
    (&["yellow"], [32.0, 54.0, 62.0, 90.0]),
    (&["green"], [62.0, 90.0, 140.0, 175.0]),
    (&["aqua", "cyan", "teal"], [140.0, 175.0, 182.0, 210.0]),
    (&["blue"], [182.0, 210.0, 242.0, 270.0]),
    (&["purple", "violet"], [242.0, 270.0, 275.0, 300.0]),
    (&["magenta", "pink"], [275.0, 300.0, 315.0, 350.0]),
];

/// Each change's name and its largest size.
const CHANGES: [(&str, f64); 3] = [("hue", 180.0), ("saturation", 100.0), ("lightness", 100.0)];

fn parse(call: &Call) -> Result<Action> {
    let text = call.text().to_lowercase();
    let (name, changes) = text.trim().split_once([':', ',', ' ']).ok_or_else(|| call.malformed())?;
    let band = band(name)?;
    let changes = read_changes(changes).ok_or_else(|| call.malformed())?;
    if changes == [0.0; 3] {
        return Ok(Action::Nothing);
    }
    Ok(Action::tone(Tone::per_pixel(
        #[inline(always)]
        move |colour| adjusted(clipped(colour), band, changes),
    )))
}

fn band(name: &str) -> Result<[f32; 4]> {
    let found = BANDS.iter().find(|(names, _)| names.contains(&name.trim_end_matches('s')));
    found.map(|&(_, hues)| hues).ok_or_else(|| {
        let known = BANDS.map(|(names, _)| names[0]).join(", ");
        Error::invalid(format!("--hsl has no colour {}. It takes one of {known}.", values::quoted(name)))
    })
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
fn adjusted(colour: [f32; 3], band: [f32; 4], [turn, saturation, lightness]: [f32; 3]) -> [f32; 3] {
    let wheel = Wheel::of(colour);
    let hue = band[1] + wrapped(wheel.hue - band[1]);
    let inside = ease(hue, band[0], band[1]) - ease(hue, band[2], band[3]);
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
