//! Checks that an argument cannot name a file or a coder.

use super::checks::{check_indirection, is_colour};
use super::kind::Kind;
use super::words::lists;
use super::{drawing, is_option, refusal, saving};
use crate::base::error::Result;
use crate::base::values::quoted;

/// The families of `-define` that tune an operator. Others can name files or change the policy.
const TUNING: &str = "auto-threshold color compose connected-components convolve deskew distort dither filter kmeans \
                      modulate morphology sample shepards trim white-balance";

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

fn is_tuning(key: &str) -> bool {
    let prints = ["verbose", "show", "debug"].iter().any(|word| key.to_lowercase().contains(word));
    !prints && key.split_once(':').is_some_and(|(family, _)| lists(TUNING, family))
}
