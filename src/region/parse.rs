//! Reads a region as it is typed.

use std::str::FromStr;

use super::{FORMS, Form, Outline, Region, Side, Tones};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};
use crate::base::{limits, shell};
use crate::pixels::{Area, Length};

const USUAL_TOLERANCE: f64 = 15.0;

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rest = text.trim();
        let mut inverted = false;
        while let Some((_, inner)) = rest.split_once(':').filter(|(name, _)| name.eq_ignore_ascii_case("not"))
        {
            (rest, inverted) = (inner.trim_start(), !inverted);
        }
        let (name, value) = rest.split_once(':').map_or((rest, None), |(name, value)| (name, Some(value)));
        let form = match (name.to_lowercase().as_str(), value) {
            ("ellipse", _) => Form::Area(Outline::Ellipse, ellipse(value.unwrap_or("100%x100%"))?),
            ("gradient", _) => gradient(value.unwrap_or_default())?,
            ("color" | "colour", _) => colour(value.unwrap_or_default())?,
            ("mask", Some(path)) if !path.is_empty() => Form::File(path.into()),
            ("find", _) => Form::Find(description(value.unwrap_or_default())?),
            ("shadows", None) => Form::Tones(Tones::Shadows),
            ("midtones", None) => Form::Tones(Tones::Midtones),
            ("highlights", None) => Form::Tones(Tones::Highlights),
            ("faces" | "face", None) => Form::Faces,
            ("subject" | "foreground", None) => Form::Subject,
            ("background", None) => {
                inverted = !inverted;
                Form::Subject
            }
            _ => Form::Area(Outline::Box, Area::parse(rest).ok_or_else(|| unknown(rest, name))?),
        };
        Ok(Self { form, inverted, confined: false })
    }
}

fn ellipse(text: &str) -> Result<Area> {
    Area::parse(text).ok_or_else(|| {
        Error::invalid(format!("ellipse: takes WxH+X+Y, not {}.", quoted(text)))
            .hint("Example: --in ellipse:60%x60%+20%+20%")
    })
}

fn gradient(text: &str) -> Result<Form> {
    let (side, length) = text.split_once(',').unwrap_or((text, "100%"));
    let length = Length::parse(length).filter(|length| length.amount() > 0.0);
    Side::named(side).zip(length).map(|(side, length)| Form::Gradient(side, length)).ok_or_else(|| {
        Error::invalid(format!(
            "gradient: takes top, bottom, left or right and an optional length, not {}.",
            quoted(text)
        ))
        .hint("Example: --in gradient:top,50%")
    })
}

fn colour(text: &str) -> Result<Form> {
    // The commas of `rgb(1,2,3)` belong to the colour.
    let (colour, tolerance) = match text.rsplit_once(',').filter(|(_, last)| !last.contains(')')) {
        Some((colour, tolerance)) => (colour, values::number_in(tolerance, &["%"])),
        None => (text, Some(USUAL_TOLERANCE)),
    };
    let tolerance = tolerance.filter(|percent| (0.0..=100.0).contains(percent)).ok_or_else(|| {
        Error::invalid("The tolerance of color: must be between 0 and 100.")
            .hint("Example: --in color:3a7bd5,20")
    })?;
    Ok(Form::Colour(colour.parse()?, tolerance as f32 / 100.0))
}

fn description(text: &str) -> Result<String> {
    if text.trim().is_empty() || text.chars().count() > limits::PROMPT_CHARS {
        return Err(Error::invalid(format!(
            "find: takes a description of 1 to {} characters.",
            limits::PROMPT_CHARS
        ))
        .hint("Example: --in 'find:the red car'"));
    }
    Ok(text.trim().into())
}

fn unknown(text: &str, name: &str) -> Error {
    let names = FORMS.iter().filter_map(|(form, _)| form.split(':').next());
    let numbers: Option<Vec<f64>> = text.split(',').map(values::number).collect();
    let guess = match (numbers.as_deref(), values::nearest(name, names).filter(|&near| near != name)) {
        (Some(&[x, y, right, bottom]), _) if right > x && bottom > y => format!(
            "For x,y,width,height use --in {right}x{bottom}+{x}+{y}, and for two corners --in {}x{}+{x}+{y}. ",
            right - x,
            bottom - y
        ),
        (Some(&[x, y, width, height]), _) => format!("Did you mean --in {width}x{height}+{x}+{y}? "),
        (_, Some(near)) => format!("Did you mean --in {}? ", shell::quote(&text.replacen(name, near, 1))),
        _ if Side::named(text).is_some() => format!("Did you mean --in gradient:{text}? "),
        _ if text.len() < 60
            && text.contains(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphabetic() || c == ' ') =>
        {
            format!("To have Gemini look for it, use --in {}. ", shell::quote(&format!("find:{text}")))
        }
        _ => String::new(),
    };
    Error::invalid(format!("{} is not a region.", quoted(text)))
        .suggest(format!("{guess}See the forms with"), Suggestion::help("in"))
}
