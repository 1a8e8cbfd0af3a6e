//! Writes checked options for ImageMagick 6 or 7, so that they mean the same in both.

use super::table::Effect;
use super::words::lists;
use super::{Operator, drawing};
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;

/// Old spellings, and the ones that both versions know.
const RENAMED: &[(&str, &str)] = &[
    ("-radial-blur", "-rotational-blur"),
    ("-gaussian", "-gaussian-blur"),
    ("-recolor", "-color-matrix"),
    ("-median", "-statistic Median"),
    ("-mode", "-statistic Mode"),
    ("-noise", "-statistic NonPeak"),
    ("-average", "-evaluate-sequence Mean"),
    ("-matte", "-alpha Set"),
    ("+matte", "-alpha Off"),
    ("-respect-parenthesis", "-respect-parentheses"),
];

pub fn arguments(operators: &[Operator], six: bool, alpha: bool) -> Vec<String> {
    let mut words = Vec::new();
    // Whether a `-channel` is in force, in each open bracket.
    let mut chosen = vec![false];
    let mut restores = false;
    let mut plain_alpha = alpha;
    for operator in operators.iter().filter(|operator| operator.effect != Effect::Saving) {
        let depth = chosen.len() - 1;
        match operator.name.as_str() {
            "-channel" | "+channel" => chosen[depth] = operator.name == "-channel",
            "(" => chosen.push(chosen[depth]),
            ")" if restores => chosen.truncate(depth),
            ")" => chosen[depth - 1] = chosen.remove(depth),
            "-respect-parentheses" | "-respect-parenthesis" => restores = true,
            // After these there may be no alpha, and switching it on again would add one.
            "-alpha" | "+matte" | "-separate" | "-combine" => plain_alpha = false,
            _ => {}
        }
        let spelt = spelling(operator, six);
        words.extend(match operator.effect {
            _ if six || chosen[chosen.len() - 1] => spelt,
            Effect::Tone => {
                each_gamma(operator).unwrap_or_else(|| between("-channel RGBK", spelt, "+channel"))
            }
            Effect::LinkedTone if plain_alpha => between("-alpha Deactivate", spelt, "-alpha Activate"),
            _ if operator.name == "-fx" => between("-channel RGBK", spelt, "+channel"),
            _ => spelt,
        });
    }
    // Whatever was left selected must not narrow the final conversion to sRGB.
    let region = operators.iter().rfind(|operator| operator.name.ends_with("region"));
    words.extend(region.filter(|operator| operator.name == "-region").map(|_| "+region".into()));
    words.push("+channel".into());
    words
}

fn between(before: &str, words: Vec<String>, after: &str) -> Vec<String> {
    before.split(' ').map(String::from).chain(words).chain(after.split(' ').map(String::from)).collect()
}

fn spelling(operator: &Operator, six: bool) -> Vec<String> {
    let name =
        RENAMED.iter().find(|(old, _)| *old == operator.name).map_or(operator.name.as_str(), |(_, new)| new);
    let argument = |argument: &String| match name {
        "-draw" if six => drawing::renamed(argument, "alpha", "matte"),
        "-draw" => drawing::renamed(argument, "matte", "alpha"),
        "-compose" if lists("copyalpha copyopacity", &argument.replace(['-', '_'], "")) => {
            if six { "CopyOpacity" } else { "CopyAlpha" }.into()
        }
        _ => argument.clone(),
    };
    name.split(' ').map(String::from).chain(operator.arguments.iter().map(argument)).collect()
}

/// Version 7 takes the first of `-gamma R,G,B` for all three.
fn each_gamma(operator: &Operator) -> Option<Vec<String>> {
    let values = operator.arguments.first().filter(|_| operator.name == "-gamma")?;
    let values: [&str; 3] = values.split([',', '/']).collect::<Vec<_>>().try_into().ok()?;
    let each = ["R", "G", "B"]
        .into_iter()
        .zip(values)
        .flat_map(|(channel, value)| ["-channel", channel, "-gamma", value]);
    // A piece that is not a number has not been checked as a word of its own.
    values
        .iter()
        .all(|value| value.parse::<f64>().is_ok_and(f64::is_finite))
        .then(|| each.chain(["+channel"]).map(String::from).collect())
}

/// Whether this is a `-channel` that takes in alpha.
pub fn selects_alpha(operator: &Operator) -> bool {
    let has_alpha = |part: &str| {
        let letters = part.chars().all(|c| "rgbacmyko".contains(c));
        lists("alpha opacity matte all default 3 4", part) || letters && part.contains(['a', 'o'])
    };
    operator.name == "-channel" && operator.arguments[0].to_lowercase().split([',', ' ']).any(has_alpha)
}

/// `-channel L` is the third channel, as in HSL, even when the picture is in Lab.
pub fn lightness_trap(operators: &[Operator]) -> Option<Notice> {
    let mut in_lab = false;
    let trapped = operators.iter().any(|operator| {
        let first = operator.arguments.first().map_or("", String::as_str);
        if operator.name == "-colorspace" {
            in_lab = lists("lab cielab lch lchab luv oklab oklch", first);
        }
        in_lab && operator.name == "-channel" && lists("l lightness", first)
    });
    let message =
        "In Lab, ImageMagick's -channel L is the third channel, not lightness. Lightness is -channel 0.";
    trapped.then(|| Notice::warning(NoticeCode::WrongChannel, message))
}
