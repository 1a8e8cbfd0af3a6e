//! Checks that arguments and drawings share.

use super::refusal;
use super::words::lists;
use crate::base::error::Result;
use crate::base::suggestion::Suggestion;
use crate::base::values::quoted;

const COLOUR_FUNCTIONS: &str =
    "rgb rgba srgb srgba hsl hsla hsb hsba hsv hwb gray graya cmyk cmyka lab cielab";

/// `@name` stands for a file's contents, and `%[name]` for anything that ImageMagick knows.
pub fn check_indirection(word: &str, is_text: bool) -> Result<()> {
    let harmless = |at: usize| {
        let (before, after) = (&word[..at], &word[at + 1..]);
        // An escape before it could expand to nothing, and so leave it at the start.
        let anchored = !before.contains(['%', '\\']) && before.ends_with(char::is_alphanumeric);
        // Outside text, it only marks an area in pixels or a kernel to be turned.
        anchored && (is_text || after.is_empty() || after.starts_with(['<', '>', '^', '!', ':']))
    };
    if !word.match_indices('@').all(|(at, _)| harmless(at)) {
        let error = refusal(format!("{} is refused, since @ reads a file.", quoted(word)));
        return Err(if is_text {
            error.suggest("For text with an @ in it, see", Suggestion::help("text"))
        } else {
            error
        });
    }
    if word.split("%[").skip(1).any(|rest| !rest.starts_with("fx:")) {
        return Err(refusal(format!(
            "{} is refused: of the %[…] escapes only %[fx:…] is allowed.",
            quoted(word)
        )));
    }
    Ok(())
}

/// A name, hex digits or a function such as `rgb(…)`. None can hold a path or a coder's prefix.
pub fn is_colour(word: &str) -> bool {
    match word.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((function, values)) => {
            lists(COLOUR_FUNCTIONS, function)
                && values.chars().all(|c| c.is_ascii_digit() || " ,.%+-".contains(c))
        }
        None => {
            !word.is_empty()
                && word.strip_prefix('#').unwrap_or(word).chars().all(|c| c.is_ascii_alphanumeric())
        }
    }
}
