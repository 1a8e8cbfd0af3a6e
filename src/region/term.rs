//! One region as it is typed in one word: a leaf, under any number of `not:` and `inside:`.

use std::str::FromStr;

use super::leaf::{Input, Leaf};
use super::selection::Partial;
use super::{morphology, parse};
use crate::base::error::{Error, Result};

/// How many times `inside:` may stand in one term. Each is a pass over the picture.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Leaf(Leaf),
    Not(Box<Term>),
    Inside(Box<Term>),
}

impl Term {
    pub fn leaf(&self) -> &Leaf {
        match self {
            Self::Leaf(leaf) => leaf,
            Self::Not(inner) | Self::Inside(inner) => inner.leaf(),
        }
    }

    fn inverted(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(self.into()) }
    }

    /// See [`Leaf::evaluate`].
    pub fn evaluate(&self, asset: &mut Option<String>, input: Input) -> Result<Partial> {
        Ok(match self {
            Self::Leaf(leaf) if input.hard => leaf.evaluate(asset, input)?.hardened(),
            Self::Leaf(leaf) => leaf.evaluate(asset, input)?,
            Self::Not(inner) => inner.evaluate(asset, input)?.mask.inverted().into(),
            Self::Inside(inner) => morphology::enclosed(&inner.evaluate(asset, input)?.mask).into(),
        })
    }
}

impl FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rest = text.trim();
        let mut prefixes: Vec<fn(Self) -> Self> = Vec::new();
        let mut depth = 0;
        while let Some((name, inner)) = rest.split_once(':') {
            prefixes.push(match name.to_lowercase().as_str() {
                "not" => Self::inverted,
                "inside" => {
                    depth += 1;
                    |term| Self::Inside(term.into())
                }
                _ => break,
            });
            rest = inner.trim_start();
            if depth > MAX_DEPTH {
                return Err(Error::limit(format!(
                    "A region takes inside: at most {MAX_DEPTH} times in a row."
                ))
                .hint("Use fewer."));
            }
        }
        let innermost = if rest.eq_ignore_ascii_case("background") {
            Self::Leaf(Leaf::Subject).inverted()
        } else {
            Self::Leaf(parse::leaf(rest)?)
        };
        Ok(prefixes.into_iter().rev().fold(innermost, |term, prefix| prefix(term)))
    }
}
