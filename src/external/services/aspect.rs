//! The ratio of a picture's width to its height.

use std::fmt;
use std::str::FromStr;

use crate::base::error::Error;
use crate::base::suggestion::Suggestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aspect(pub u32, pub u32);

impl Aspect {
    pub fn ratio(self) -> f64 {
        f64::from(self.0) / f64::from(self.1)
    }

    /// How unlike the two shapes are: 0 when alike, and about 0.01 for each percent.
    pub fn distance(self, other: Self) -> f64 {
        (self.ratio() / other.ratio()).ln().abs()
    }
}

impl FromStr for Aspect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let ratio = if text.eq_ignore_ascii_case("square") { "1:1" } else { text };
        let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
        let sides = ratio.split_once([':', 'x', '/']);
        sides.and_then(|(width, height)| Some(Self(side(width)?, side(height)?))).ok_or_else(|| {
            Error::invalid(format!("--aspect takes a ratio of whole numbers, not {text:?}.")).suggest(
                "Example",
                Suggestion::command("generate").args(["a red bicycle", "--aspect", "16:9"]),
            )
        })
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}
