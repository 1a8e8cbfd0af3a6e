//! A whole region: the term after `--in`, and the modifiers that follow it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::feather::Direction;
use super::leaf::{Input, Leaf};
use super::modifier::{Flag, Modifier};
use super::selection::{Partial, Selection};
use super::stored::Stored;
use super::term::Term;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{limits, shell};
use crate::host::OpContext;
use crate::pixels::{Length, Placement, Source};

/// An expression tree that leans left: each modifier takes all that comes before it as its first operand.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Typed", into = "Typed")]
pub struct Region {
    first: Term,
    modifiers: Vec<Modifier>,
    /// The first term as it was typed.
    text: String,
    /// Each modifier's flag and value as they were typed.
    flags: Vec<(String, String)>,
}

/// A region as a session stores it. Format 1 has only the first form.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Typed {
    Term(String),
    Expression(String, Vec<(String, String)>),
}

impl Region {
    /// Adds a flag that follows `--in`. A switch has an empty value.
    pub fn push(&mut self, flag: &Flag, value: &str) -> Result<()> {
        if 1 + self.modifiers.len() >= limits::REGION_TERMS {
            return Err(Error::limit(format!("A region has at most {} terms.", limits::REGION_TERMS))
                .hint("Split it over several steps, or draw it as one polygon: or mask:."));
        }
        self.modifiers.push(flag.parse(value)?);
        self.flags.push((flag.name.into(), value.into()));
        Ok(())
    }

    /// The first term as it was typed.
    pub fn first_term(&self) -> &str {
        &self.text
    }

    /// The words that type it, from `--in` on.
    pub fn words(&self) -> Vec<String> {
        let flags = self.flags.iter().flat_map(|(name, value)| [format!("--{name}"), value.clone()]);
        ["--in".into(), self.text.clone()].into_iter().chain(flags).filter(|word| !word.is_empty()).collect()
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        let operands = self.modifiers.iter().filter_map(|modifier| match modifier {
            Modifier::Combine(_, term) => Some(term),
            _ => None,
        });
        [&self.first].into_iter().chain(operands)
    }

    fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.terms().map(Term::leaf)
    }

    /// How many paid calls it takes to find.
    pub fn service_calls(&self) -> usize {
        self.leaves().filter(|leaf| matches!(leaf, Leaf::Find(_))).count()
    }

    pub fn calls_service(&self) -> bool {
        self.service_calls() > 0
    }

    /// Whether it holds what was seen on this machine in one picture, which does not fit another.
    pub fn uses_model(&self) -> bool {
        self.leaves().any(Leaf::uses_model)
    }

    /// Whether what it selects cannot be told from what was typed, so that it is worth a look.
    pub fn is_searched(&self) -> bool {
        self.leaves().any(Leaf::is_searched)
    }

    /// Whether it is, or starts from, everything but one thing that was cut out.
    pub fn is_background(&self) -> bool {
        matches!(&self.first, Term::Not(inner) if matches!(**inner, Term::Leaf(Leaf::Subject | Leaf::Object(_))))
    }

    /// Whether it is the ovals around faces, or some of them.
    pub fn is_faces(&self) -> bool {
        matches!(self.first, Term::Leaf(Leaf::Faces)) && self.terms().count() == 1 && !self.is_hard()
    }

    /// Whether it has `--pick` or `--skip`.
    pub fn chooses_parts(&self) -> bool {
        self.modifiers.iter().any(|modifier| matches!(modifier, Modifier::Choose(..)))
    }

    pub fn is_hard(&self) -> bool {
        self.modifiers.iter().any(|modifier| matches!(modifier, Modifier::Hard))
    }

    /// Whether format 1 of sessions and recipes can hold it.
    pub fn is_in_format_1(&self) -> bool {
        let leaf = match &self.first {
            Term::Not(inner) => inner,
            term => term,
        };
        self.modifiers.is_empty() && matches!(leaf, Term::Leaf(leaf) if leaf.is_in_format_1())
    }

    /// Whether it needs format 3 of sessions and recipes.
    pub fn needs_format_3(&self) -> bool {
        self.leaves().any(|leaf| matches!(leaf, Leaf::Hue { .. }))
    }

    pub fn placement(&self) -> Placement {
        // Parts are numbered by where they lie.
        let least = if self.chooses_parts() { Placement::Relative } else { Placement::Free };
        self.leaves().map(Leaf::placement).fold(least, Placement::max)
    }

    /// The same region with each file that it reads named by what `rename` gives for it.
    pub fn with_files_renamed(&self, rename: &mut dyn FnMut(&str) -> Result<String>) -> Result<Self> {
        // A path is always the end of its term.
        let mut renamed = |term: &Term, text: &str| match term.leaf() {
            Leaf::File(path) => {
                Ok(format!("{}{}", &text[..text.trim_end().len() - path.len()], rename(path)?))
            }
            _ => Ok::<_, Error>(text.to_string()),
        };
        let first = renamed(&self.first, &self.text)?;
        let mut flags = self.flags.clone();
        for (modifier, (_, value)) in self.modifiers.iter().zip(&mut flags) {
            if let Modifier::Combine(_, term) = modifier {
                *value = renamed(term, value)?;
            }
        }
        Typed::Expression(first, flags).try_into()
    }

    /// What it selects in `picture`; none if that is nothing. An empty `stored` is filled with what a replay
    /// needs in place of models, services and files, and a filled one is used.
    pub fn select(
        &self,
        stored: &mut Stored,
        picture: &Source,
        context: &OpContext,
    ) -> Result<Option<Selection>> {
        // Fading a found outline inwards would leave a rim round the subject, or uncover a blurred face.
        let direction =
            if self.leaves().all(Leaf::is_drawn) { Direction::Inwards } else { Direction::BothWays };
        self.select_fading(direction, stored, picture, context)
    }

    /// The same for a step that must change no pixel outside the region, even with a feather.
    pub fn select_confined(
        &self,
        stored: &mut Stored,
        picture: &Source,
        context: &OpContext,
    ) -> Result<Option<Selection>> {
        self.select_fading(Direction::Inwards, stored, picture, context)
    }

    fn select_fading(
        &self,
        direction: Direction,
        stored: &mut Stored,
        picture: &Source,
        context: &OpContext,
    ) -> Result<Option<Selection>> {
        let shape = picture.shape();
        let last_hard = self.modifiers.iter().rposition(|modifier| matches!(modifier, Modifier::Hard));
        let is_replay = !stored.is_empty();
        let mut assets = Vec::new();
        let mut evaluate = |term: &Term, hard: bool| {
            let mut asset = stored.get(assets.len());
            // One of several things to look for may be absent. Everything but an absent thing is a mistake.
            let may_be_absent = self.terms().count() > 1 && matches!(term, Term::Leaf(_));
            let was_absent = is_replay && asset.is_none() && term.leaf().is_stored();
            let result = if was_absent {
                Ok(Partial::nothing(shape))
            } else {
                term.evaluate(&mut asset, Input { picture, context, hard })
            };
            assets.push(asset);
            match result {
                Err(error) if error.code == Code::EmptyRegion && may_be_absent => {
                    context.notify(Notice::warning(NoticeCode::TermEmpty, error.message));
                    Ok(Partial::nothing(shape))
                }
                result => result,
            }
        };
        let pixels = |length: &Length| length.of(shape.width.min(shape.height));
        let mut selected = evaluate(&self.first, last_hard.is_some())?;
        for (index, modifier) in self.modifiers.iter().enumerate() {
            // Hardening each operand, and not the result, is what makes the result exact.
            let hard = last_hard.is_some_and(|last| index < last);
            selected = match modifier {
                Modifier::Combine(how, term) => selected.combined(*how, evaluate(term, hard)?)?,
                Modifier::Grow(length) => selected.grown(pixels(length), hard),
                Modifier::Shrink(length) => selected.shrunk(pixels(length), hard),
                Modifier::Choose(choice, picks) => selected.chosen(*choice, picks)?,
                Modifier::Hard => selected,
            };
        }
        if self.leaves().any(Leaf::is_stored) {
            *stored = Stored::new(assets);
        }
        Ok(selected.finish(direction))
    }
}

/// Reads one term.
impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { first: text.parse()?, modifiers: Vec::new(), text: text.into(), flags: Vec::new() })
    }
}

/// As it is typed after `--in`, quoted for a shell.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell::join(&self.words()[1..]))
    }
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.flags == other.flags
    }
}

impl TryFrom<Typed> for Region {
    type Error = Error;

    fn try_from(typed: Typed) -> Result<Self> {
        match typed {
            Typed::Term(text) => text.parse(),
            Typed::Expression(text, flags) => {
                flags.iter().try_fold(text.parse()?, |mut region: Self, (name, value)| {
                    let flag = Flag::named(name)
                        .ok_or_else(|| Error::invalid(format!("--{name} cannot follow --in.")))?;
                    region.push(flag, value).map(|()| region)
                })
            }
        }
    }
}

impl From<Region> for Typed {
    fn from(region: Region) -> Self {
        if region.flags.is_empty() {
            Self::Term(region.text)
        } else {
            Self::Expression(region.text, region.flags)
        }
    }
}
