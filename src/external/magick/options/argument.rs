//! Checks that an argument cannot name a file or a coder.

use super::table::lists;
use super::{drawing, is_option, refusal, saving};
use crate::base::error::Result;
use crate::base::suggestion::Suggestion;
use crate::base::values::quoted;

/// The families of `-define` that tune an operator. Others can name files or change the policy.
const TUNING: &str = "auto-threshold color compose connected-components convolve deskew distort dither filter kmeans \
                      modulate morphology sample shepards trim white-balance";
const COLOUR_FUNCTIONS: &str =
    "rgb rgba srgb srgba hsl hsla hsb hsba hsv hwb gray graya cmyk cmyka lab cielab";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number, a geometry, a kernel or a keyword, none of which is ever opened as a file.
    Plain,
    /// The same, but it may begin with a minus and a letter.
    Formula,
    /// ImageMagick opens a colour that it does not know as a picture.
    Colour,
    /// Two colours, or one.
    Colours,
    /// Coordinates, each with a colour.
    Points,
    Text,
    Font,
    Drawing,
    /// What follows `-define`.
    Key,
    /// What follows `-set`.
    Property,
}

impl Kind {
    /// Whether `word` looks like the next option, and so cannot be this argument.
    pub fn rejects_as_option(self, word: &str) -> bool {
        let whole_word = || word.len() > 2 && word[1..].chars().all(|c| c.is_ascii_alphabetic() || c == '-');
        is_option(word) && (word.len() == 1 || !matches!(self, Self::Formula | Self::Text) || whole_word())
    }

    pub fn check(self, word: &str) -> Result<()> {
        check_indirection(word, matches!(self, Self::Text | Self::Drawing))?;
        let require = |holds: bool, wanted: &str| {
            if holds {
                Ok(())
            } else {
                Err(refusal(format!("{} is refused: it takes only {wanted}.", quoted(word))))
            }
        };
        match self {
            Self::Plain | Self::Formula | Self::Text => Ok(()),
            Self::Colour => require(is_colour(word), "a colour, not a file or a pattern"),
            Self::Colours | Self::Points => require(
                word.chars().all(|c| c.is_ascii_alphanumeric() || " \n#,.%()+-".contains(c)),
                "colours and numbers",
            ),
            Self::Font => require(
                word.chars().all(|c| c.is_alphanumeric() || " -_".contains(c)),
                "the name of an installed font, not a file",
            ),
            Self::Drawing => drawing::check(word),
            Self::Key => {
                require(is_tuning(word) || saving::is_format_key(word), "keys that tune an operator")
            }
            Self::Property => require(
                lists("colorspace page", word) || word.strip_prefix("option:").is_some_and(is_tuning),
                "colorspace, page or an option: that tunes an operator",
            ),
        }
    }
}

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

fn is_tuning(key: &str) -> bool {
    let prints = ["verbose", "show", "debug"].iter().any(|word| key.to_lowercase().contains(word));
    !prints && key.split_once(':').is_some_and(|(family, _)| lists(TUNING, family))
}
