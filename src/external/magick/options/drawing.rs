//! Checks the vector graphics language (MVG) of `-draw`, some of whose words open files.

use super::checks::{check_indirection, is_colour};
use super::refusal;
use super::words::lists;
use crate::base::error::Result;
use crate::base::suggestion::Suggestion;
use crate::base::values;

/// Shapes, transforms and styles, and their keywords. `image`, `font`, `push` and `use` are not here.
const WORDS: &str = "point line rectangle roundrectangle arc ellipse circle polyline polygon bezier path text color \
                     matte alpha replace floodfill filltoborder reset affine rotate translate scale skewx skewy \
                     fill stroke text-undercolor fill-opacity stroke-opacity opacity fill-rule evenodd nonzero \
                     stroke-width stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin \
                     stroke-miterlimit stroke-antialias text-antialias none butt round square miter bevel \
                     font-size font-weight font-style normal bold italic oblique kerning text-anchor start middle \
                     end gravity center north south east west northeast northwest southeast southwest";

pub fn check(drawing: &str) -> Result<()> {
    let mut keyword = "";
    let mut wants_colour = false;
    for token in tokens(drawing) {
        let quoted = ['\'', '"'].into_iter().find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote));
        let allowed = match quoted {
            _ if std::mem::take(&mut wants_colour) => is_colour(quoted.unwrap_or(token)),
            // ImageMagick reads a quoted word as a keyword too, so one may stand only where text is due.
            Some(text) => {
                check_indirection(text, true)?;
                let escapes_quote = text.ends_with('\\') || text.contains('%') && text.contains(['[', '\\']);
                lists("text path", std::mem::take(&mut keyword)) && !escapes_quote
            }
            None if is_number(token) => true,
            None => {
                (keyword, wants_colour) = (token, lists("fill stroke text-undercolor", token));
                lists(WORDS, token)
            }
        };
        if !allowed {
            return Err(refusal(format!(
                "{} is refused: it takes only shapes, quoted text and colours, with no picture, font file or URL.",
                values::quoted(token)
            ))
            .suggest("To lay one picture on another, see", Suggestion::help("overlay")));
        }
    }
    Ok(())
}

/// `drawing`, which has been checked, with the primitive `from` renamed.
pub fn renamed(drawing: &str, from: &str, to: &str) -> String {
    let words = tokens(drawing).map(|token| if token.eq_ignore_ascii_case(from) { to } else { token });
    words.collect::<Vec<_>>().join(" ")
}

fn is_number(token: &str) -> bool {
    token.strip_suffix('%').unwrap_or(token).parse::<f64>().is_ok_and(f64::is_finite)
}

/// The words between spaces and commas, where quotes and brackets hold a word together.
fn tokens(drawing: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_ascii_whitespace() || c == ',';
    let mut rest = drawing;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_gap);
        let past = |close: char| rest[1..].find(close).map(|at| at + 2);
        let end = match rest.chars().next()? {
            quote @ ('\'' | '"') => past(quote),
            _ => match rest.find(|c| is_gap(c) || c == '(') {
                Some(at) if rest[at..].starts_with('(') => rest.find(')').map(|at| at + 1),
                gap => gap,
            },
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(token)
    })
}
