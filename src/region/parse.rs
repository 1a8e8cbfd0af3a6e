//! Reads a leaf as it is typed.

use super::by_colour::Tones;
use super::geometry::{Outline, Side};
use super::leaf::Leaf;
use super::segmented::Pointer;
use super::text::TextQuery;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};
use crate::base::{limits, shell};
use crate::pixels::wheel::Wheel;
use crate::pixels::{Area, Colour, Length, Point};

/// Each form as it is typed, with what it selects, for help and the reference page.
pub const FORMS: &[(&str, &str)] = &[
    ("WxH+X+Y", "a box, in pixels or percent from the top left; centred without +X+Y"),
    ("ellipse:WxH+X+Y", "the ellipse that fills that box"),
    ("polygon:X,Y X,Y X,Y ...", "the inside of a polygon"),
    ("brush:WIDTH X,Y X,Y ...", "a round stroke through the points"),
    ("gradient:SIDE[,LENGTH]", "full at top, bottom, left or right, fading out over LENGTH (default 100%)"),
    ("shadows", "dark tones, fading out at middle grey"),
    ("midtones", "tones around middle grey"),
    ("highlights", "light tones, fading out at middle grey"),
    ("color:COLOR[,TOLERANCE]", "colours within TOLERANCE percent of COLOR (default 15)"),
    (
        "hue:COLOR[,DEGREES]",
        "that colour in light and in shade, within DEGREES of its hue (default 25); never white or grey",
    ),
    (
        "wand:X,Y[,TOLERANCE]",
        "the connected pixels within TOLERANCE percent of the colour at X,Y (default 10)",
    ),
    ("shapes", "in flat art, each area of one colour that is not the background"),
    ("opaque", "what is not transparent, such as the pieces of a cut-out"),
    ("mask:FILE", "where a picture is white or, if it has transparency, where it is opaque"),
    ("subject", "the main person or object, found by a local model"),
    ("background", "everything but the subject"),
    ("object:X,Y", "the thing at that point, to its edges"),
    (
        "object:WxH+X+Y",
        "the thing in that loose box; add what it misses, such as a shadow, with --or polygon:",
    ),
    ("sky", "the sky by day or at dusk"),
    ("skin", "what has the colour of the faces' skin"),
    ("faces", "an oval around each face, found by a local model"),
    ("text", "all lettering, read by a local model"),
    ("text:WORDS", "each place where those words stand, in any letter case"),
    ("pattern:REGEX", "each match of a regular expression within a line of text"),
    ("sensitive[:KIND,...]", "each email, phone, card, iban, ip and key in the text; url on request"),
    ("find:TEXT", "a box around each thing that TEXT describes; one paid call to Gemini"),
    ("not:REGION", "everything outside another region"),
    ("inside:REGION", "what another region encloses, without that region itself"),
];

/// In percent.
const COLOUR_TOLERANCE: f64 = 15.0;
const HUE_TOLERANCE: f64 = 25.0;
const WAND_TOLERANCE: f64 = 10.0;

pub(super) fn leaf(text: &str) -> Result<Leaf> {
    let (name, value) = text.split_once(':').map_or((text, None), |(name, value)| (name, Some(value)));
    let given = value.unwrap_or_default();
    Ok(match (name.to_lowercase().as_str(), value) {
        ("ellipse", _) => Leaf::Area(Outline::Ellipse, ellipse(value.unwrap_or("100%x100%"))?),
        ("polygon", _) => Leaf::Polygon(points("polygon", given, 3, "'polygon:10,10 90,20 50,80'")?),
        ("brush", _) => brush(given)?,
        ("gradient", _) => gradient(given)?,
        ("color" | "colour", _) => colour(given)?,
        ("hue", _) => hue(given)?,
        ("wand", _) => wand(given)?,
        ("mask", Some(path)) if !path.is_empty() => Leaf::File(path.into()),
        ("find", _) => Leaf::Find(description(given)?),
        ("text", None) => Leaf::Text(TextQuery::All),
        ("text", Some(words)) => Leaf::Text(TextQuery::words(words)?),
        ("pattern" | "regex", _) => Leaf::Text(TextQuery::pattern(given)?),
        ("sensitive", _) => Leaf::Text(TextQuery::sensitive(value)?),
        ("shadows", None) => Leaf::Tones(Tones::Shadows),
        ("midtones", None) => Leaf::Tones(Tones::Midtones),
        ("highlights", None) => Leaf::Tones(Tones::Highlights),
        ("object", _) => Leaf::Object(pointer(given)?),
        ("sky", None) => Leaf::Sky,
        ("skin", None) => Leaf::Skin,
        ("shapes", None) => Leaf::Shapes,
        ("opaque", None) => Leaf::Opaque,
        ("faces" | "face", None) => Leaf::Faces,
        ("subject" | "foreground", None) => Leaf::Subject,
        _ => Leaf::Area(Outline::Box, Area::parse(text).ok_or_else(|| unknown(text, name))?),
    })
}

/// At least `least` points with spaces between them, for the form `name`.
fn points(name: &str, text: &str, least: usize, example: &str) -> Result<Vec<Point>> {
    let invalid = |message: String| Error::invalid(message).hint(format!("Example: --in {example}"));
    let words: Vec<&str> = text.split([' ', '\t', '\r', '\n', ';']).filter(|word| !word.is_empty()).collect();
    if words.len() > limits::REGION_POINTS {
        return Err(Error::limit(format!(
            "{name}: takes at most {} points, not {}.",
            limits::REGION_POINTS,
            words.len()
        ))
        .hint("Use fewer, or draw the region in a picture and name it as mask:FILE."));
    }
    let is_near = |point: &Point| point.x.amount().abs().max(point.y.amount().abs()) <= limits::SIDE.into();
    let point = |word: &&str| {
        let point = Point::parse(word).filter(is_near);
        point.ok_or_else(|| {
            invalid(format!("{name}: takes points as X,Y with spaces between them, not {}.", quoted(word)))
        })
    };
    let points: Vec<Point> = words.iter().map(point).collect::<Result<_>>()?;
    if points.len() < least {
        return Err(invalid(format!("{name}: takes {least} or more points, not {}.", points.len())));
    }
    Ok(points)
}

fn brush(text: &str) -> Result<Leaf> {
    const EXAMPLE: &str = "'brush:20 10,10 90,40'";
    let (width, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text, ""));
    let width =
        Length::parse(width).filter(|width| width.amount() > 0.0 && width.amount() <= limits::SIDE.into());
    let width = width.ok_or_else(|| {
        Error::invalid("brush: takes a width, in pixels or percent of the shorter side, and then its points.")
            .hint(format!("Example: --in {EXAMPLE}"))
    })?;
    Ok(Leaf::Brush { width, points: points("brush", rest, 1, EXAMPLE)? })
}

fn wand(text: &str) -> Result<Leaf> {
    const EXAMPLE: &str = "Example: --in wand:120,80,20";
    let (point, tolerance) = match text.rsplit_once(',').filter(|(point, _)| point.contains(',')) {
        Some((point, tolerance)) => (point, Some(tolerance)),
        None => (text, None),
    };
    let point = Point::parse(point).ok_or_else(|| {
        Error::invalid(format!("wand: takes X,Y and an optional tolerance, not {}.", quoted(text)))
            .hint(EXAMPLE)
    })?;
    Ok(Leaf::Wand(point, share("wand", tolerance, WAND_TOLERANCE).map_err(|error| error.hint(EXAMPLE))?))
}

fn pointer(text: &str) -> Result<Pointer> {
    Point::parse(text).map(Pointer::At).or_else(|| Area::parse(text).map(Pointer::Around)).ok_or_else(|| {
        Error::invalid(format!("object: takes a point X,Y or a loose box WxH+X+Y, not {}.", quoted(text)))
            .hint("Example: --in object:300x400+120+80")
    })
}

/// A tolerance that is typed in percent, from 0 to 1.
fn share(name: &str, text: Option<&str>, default: f64) -> Result<f32> {
    let percent = text.map_or(Some(default), |text| values::number_in(text, &["%"]));
    let share =
        percent.filter(|percent| (0.0..=100.0).contains(percent)).map(|percent| percent as f32 / 100.0);
    share.ok_or_else(|| Error::invalid(format!("The tolerance of {name}: must be between 0 and 100.")))
}

fn ellipse(text: &str) -> Result<Area> {
    Area::parse(text).ok_or_else(|| {
        Error::invalid(format!("ellipse: takes WxH+X+Y, not {}.", quoted(text)))
            .hint("Example: --in ellipse:60%x60%+20%+20%")
    })
}

fn gradient(text: &str) -> Result<Leaf> {
    let (side, length) = text.split_once(',').unwrap_or((text, "100%"));
    let length = Length::parse(length).filter(|length| length.amount() > 0.0);
    Side::named(side).zip(length).map(|(side, length)| Leaf::Gradient(side, length)).ok_or_else(|| {
        Error::invalid(format!(
            "gradient: takes top, bottom, left or right and an optional length, not {}.",
            quoted(text)
        ))
        .hint("Example: --in gradient:top,50%")
    })
}

/// A colour, and the number after it. The commas of `rgb(1,2,3)` belong to the colour.
fn colour_and_number(text: &str) -> (&str, Option<&str>) {
    match text.rsplit_once(',').filter(|(_, last)| !last.contains(')')) {
        Some((colour, number)) => (colour, Some(number)),
        None => (text, None),
    }
}

fn hue(text: &str) -> Result<Leaf> {
    const EXAMPLE: &str = "Example: --in hue:2e8b57,25";
    let (colour, degrees) = colour_and_number(text);
    let Colour([red, green, blue, _]) = colour.parse()?;
    let wheel = Wheel::of([red, green, blue]);
    if wheel.chroma() == 0.0 {
        return Err(Error::invalid(format!("{} has no hue.", quoted(colour)))
            .hint("For white, grey or black, use color:COLOR."));
    }
    let within = degrees.map_or(Some(HUE_TOLERANCE), |degrees| values::number_in(degrees, &["deg"]));
    let within = within.filter(|degrees| (0.0..=180.0).contains(degrees));
    let within = within
        .ok_or_else(|| Error::invalid("hue: takes a colour, and then 0 to 180 degrees.").hint(EXAMPLE))?;
    Ok(Leaf::Hue { hue: wheel.hue, within: within as f32 })
}

fn colour(text: &str) -> Result<Leaf> {
    let (colour, tolerance) = colour_and_number(text);
    let tolerance = share("color", tolerance, COLOUR_TOLERANCE)
        .map_err(|error| error.hint("Example: --in color:3a7bd5,20"))?;
    Ok(Leaf::Colour(colour.parse()?, tolerance))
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
    let names = FORMS.iter().filter_map(|(form, _)| form.split([':', '[']).next());
    let numbers: Option<Vec<f64>> = text.split(',').map(values::number).collect();
    let guess = match (numbers.as_deref(), values::nearest(name, names).filter(|&near| near != name)) {
        (Some(&[x, y, right, bottom]), _) if right > x && bottom > y => format!(
            "For x,y,width,height use --in {right}x{bottom}+{x}+{y}, and for two corners --in {}x{}+{x}+{y}. ",
            right - x,
            bottom - y
        ),
        (Some(&[x, y, width, height]), _) => format!("Did you mean --in {width}x{height}+{x}+{y}? "),
        (_, Some(near)) => format!("Did you mean --in {}? ", shell::quote(&text.replacen(name, near, 1))),
        (Some(&[x, y]), _) => format!(
            "For the thing at that point use --in object:{x},{y}, and for its colour --in wand:{x},{y}. "
        ),
        _ if Side::named(text).is_some() => format!("Did you mean --in gradient:{text}? "),
        _ if text.len() < 60
            && text.contains(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphabetic() || c == ' ') =>
        {
            format!(
                "Point at it with --in object:X,Y or object:WxH+X+Y, or pay Gemini to look with --in {}. ",
                shell::quote(&format!("find:{text}"))
            )
        }
        _ => String::new(),
    };
    Error::invalid(format!("{} is not a region.", quoted(text)))
        .suggest(format!("{guess}See the forms with"), Suggestion::help("in"))
}
