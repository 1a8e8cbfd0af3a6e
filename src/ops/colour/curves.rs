//! `--curves`: a tone curve through points, for all channels or for each.

use super::spline::Spline;
use crate::base::error::{Error, Result};
use crate::base::values::{self, quoted, rounded};
use crate::ops::{Action, Call, Clipping, Group, Op, Tone, Value};

pub const OP: Op = Op {
    name: "curves",
    aliases: &["curve"],
    group: Group::Advanced,
    summary: "Bend the tones along a smooth curve through points, or one channel's",
    details: "Each point is IN,OUT: in percent with a percent sign, or on 0-255, or as fractions of 1. The curve \
              passes through them without overshooting; black and white stay put unless you give points for \
              them. Put red:, green: or blue: before points for one channel, which come after the common \
              curve: 'red:50%,55% blue:50%,45%' is warmer. A shape's name can stand for points: contrast, \
              strong-contrast, soft, lighten, darken, matte or cross-process.",
    keywords: "tone curve, s-curve, colour grade, color grade, split toning, film look, matte, faded, channel",
    value: Value::Required("'IN,OUT …'"),
    range: "points such as '25%,20% 75%,80%', after red:, green: or blue: for one channel, or a shape's name",
    example: "'25%,20% 75%,80%'",
    extremes: &["'0%,100% 1%,0% 99%,100% 100%,0%'", "'red:0,255 blue:255,0'", "cross-process"],
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

const SHAPES: [(&[&str], &str); 7] = [
    (&["contrast", "s", "s-curve"], "25%,20% 75%,80%"),
    (&["strong-contrast"], "25%,15% 75%,85%"),
    (&["soft"], "25%,29% 75%,71%"),
    (&["lighten", "brighten"], "45%,56%"),
    (&["darken"], "56%,45%"),
    (&["matte", "fade"], "0%,10% 25%,25% 75%,77% 100%,96%"),
    (&["cross-process"], "red:25%,19% 75%,83% green:25%,22% 75%,80% blue:0%,12% 100%,86%"),
];

/// The common curve comes last.
const CHANNELS: [&[&str]; 4] = [&["red", "r"], &["green", "g"], &["blue", "b"], &["rgb", "all"]];
const COMMON: usize = 3;

fn parse(call: &Call) -> Result<Action> {
    let typed = call.text().trim().to_lowercase();
    let shape = SHAPES.iter().find(|(names, _)| names.contains(&typed.as_str()));
    let text = shape.map_or(typed.as_str(), |(_, points)| points);
    let numbers = read_numbers(text, call)?;
    let top = if text.contains('%') { 100.0 } else { scale(&numbers, call)? };
    let [red, green, blue, common] = numbers.map(|numbers| spline(&numbers, top));
    let channels = [red?, green?, blue?];
    let common = common?;
    if common.is_none() && channels.iter().all(Option::is_none) {
        return Ok(Action::Nothing);
    }
    Ok(Action::tone(Tone::curve(move |channel, value| {
        common.iter().chain(&channels[channel]).fold(value.clamp(0.0, 1.0), |value, curve| curve.at(value))
    })))
}

/// The numbers typed for each of [`CHANNELS`], two to a point.
fn read_numbers(text: &str, call: &Call) -> Result<[Vec<f64>; 4]> {
    let mut numbers: [Vec<f64>; 4] = Default::default();
    let mut channel = COMMON;
    for word in
        text.split(|c: char| c.is_whitespace() || ",;:/=()".contains(c)).filter(|word| !word.is_empty())
    {
        if let Some(number) = values::number_in(word, &["%"]) {
            numbers[channel].push(number);
        } else if numbers[channel].len().is_multiple_of(2) {
            channel = CHANNELS.iter().position(|names| names.contains(&word)).ok_or_else(|| unknown(word))?;
        } else {
            return Err(call.malformed());
        }
    }
    let paired = numbers.iter().all(|list| list.len().is_multiple_of(2)) && !numbers[channel].is_empty();
    if paired { Ok(numbers) } else { Err(call.malformed()) }
}

fn unknown(word: &str) -> Error {
    let shapes = SHAPES.map(|(names, _)| names[0]).join(", ");
    Error::invalid(format!(
        "--curves does not know {}. It takes points, red:, green: or blue: before them, or one shape: {shapes}.",
        quoted(word)
    ))
}

/// The number that stands for white among numbers with no percent sign, if they show it.
fn scale(numbers: &[Vec<f64>; 4], call: &Call) -> Result<f64> {
    let largest = numbers.iter().flatten().copied().fold(0.0, f64::max);
    if largest <= 1.0 {
        return Ok(1.0);
    }
    if largest > 100.0 {
        return Ok(255.0);
    }
    let [percent, levels] = [100.0, 255.0].map(|top| call.suggest(in_percent(numbers, top)));
    Err(Error::invalid(
        "--curves needs percent signs on these points, which could be on either of two scales.",
    )
    .suggest("Read as percent", percent)
    .or_suggest("Read on 0-255", levels))
}

fn in_percent(numbers: &[Vec<f64>; 4], top: f64) -> String {
    let mut words = Vec::new();
    for channel in [COMMON, 0, 1, 2] {
        for (index, point) in numbers[channel].chunks(2).enumerate() {
            let name = if index == 0 && channel != COMMON {
                format!("{}:", CHANNELS[channel][0])
            } else {
                String::new()
            };
            let [input, output] = [point[0], point[1]].map(|number| rounded(number / top * 100.0, 1));
            words.push(format!("{name}{input}%,{output}%"));
        }
    }
    words.join(" ")
}

/// The curve through one channel's points; none if it would change nothing.
fn spline(numbers: &[f64], top: f64) -> Result<Option<Spline>> {
    if let Some(stray) = numbers.iter().find(|number| !(0.0..=top).contains(*number)) {
        return Err(Error::invalid(format!(
            "--curves: these points run from 0 to {top}, and {stray} does not."
        )));
    }
    let mut points: Vec<[f32; 2]> =
        numbers.as_chunks().0.iter().map(|point| point.map(|number| (number / top) as f32)).collect();
    for end in [0.0, 1.0] {
        if points.iter().all(|point| point[0] != end) {
            points.push([end; 2]);
        }
    }
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    points.dedup();
    if let Some(pair) = points.windows(2).find(|pair| pair[1][0] - pair[0][0] < 1e-5) {
        let input = rounded(f64::from(pair[0][0]) * top, 2);
        return Err(Error::invalid(format!(
            "--curves: two points give the input {input} different outputs."
        )));
    }
    Ok(points.iter().any(|[input, output]| input != output).then(|| Spline::through(points)))
}
