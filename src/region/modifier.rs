//! The flags that may follow `--in`. Each acts on what is selected so far.

use super::selection::{Choice, Combination, Pick};
use super::term::Term;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::suggestion::Suggestion;
use crate::base::values::quoted;
use crate::pixels::Length;

/// A flag that follows `--in`.
pub struct Flag {
    pub name: &'static str,
    /// The value's name in help; none for a switch.
    pub value: Option<&'static str>,
    pub help: &'static str,
    parse: fn(&str) -> Result<Modifier>,
}

pub const FLAGS: &[Flag] = &[
    Flag {
        name: "and",
        value: Some("REGION"),
        help: "keep only what is also in this region",
        parse: |text| Ok(Modifier::Combine(Combination::And, text.parse()?)),
    },
    Flag {
        name: "or",
        value: Some("REGION"),
        help: "add this region",
        parse: |text| Ok(Modifier::Combine(Combination::Or, text.parse()?)),
    },
    Flag {
        name: "minus",
        value: Some("REGION"),
        help: "take this region away",
        parse: |text| Ok(Modifier::Combine(Combination::Minus, text.parse()?)),
    },
    Flag {
        name: "grow",
        value: Some("PX"),
        help: "move the edge outwards, by pixels or percent of the shorter side",
        parse: |text| distance("grow", text).map(Modifier::Grow),
    },
    Flag {
        name: "shrink",
        value: Some("PX"),
        help: "move the edge inwards",
        parse: |text| distance("shrink", text).map(Modifier::Shrink),
    },
    Flag {
        name: "pick",
        value: Some("PARTS"),
        help: "keep these parts: 1,3 by the numbers that locate gives, largest or smallest",
        parse: |text| Ok(Modifier::Choose(Choice::Pick, picks("pick", text)?)),
    },
    Flag {
        name: "skip",
        value: Some("PARTS"),
        help: "drop these parts",
        parse: |text| Ok(Modifier::Choose(Choice::Skip, picks("skip", text)?)),
    },
    Flag {
        name: "hard",
        value: None,
        help: "every pixel is in or out, by its centre: for flat art and exact work",
        parse: |_| Ok(Modifier::Hard),
    },
];

impl Flag {
    /// What to tell someone who typed `--in` twice.
    pub const SUMMARY: &str = "For one region made of several, follow --in with --and, --or or --minus REGION, \
                               --grow or --shrink PX, --pick or --skip PARTS, or --hard.";

    /// The error for this flag with no `--in` before it.
    pub fn without_region(&self) -> Error {
        Error::usage(format!("--{} acts on a region, and there is no --in before it.", self.name))
            .suggest("Put it after --in REGION. See", Suggestion::help("in"))
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        FLAGS.iter().find(|flag| flag.name == name)
    }

    pub(super) fn parse(&self, value: &str) -> Result<Modifier> {
        (self.parse)(value)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Modifier {
    Combine(Combination, Term),
    Grow(Length),
    Shrink(Length),
    Choose(Choice, Vec<Pick>),
    Hard,
}

fn distance(name: &str, text: &str) -> Result<Length> {
    let is_allowed = |length: &Length| match *length {
        Length::Pixels(pixels) => (0.0..=limits::RADIUS).contains(&pixels),
        Length::Percent(percent) => (0.0..=50.0).contains(&percent),
    };
    Length::parse(text).filter(is_allowed).ok_or_else(|| {
        Error::invalid(format!(
            "--{name} takes 0 to {} pixels, or 0% to 50%, not {}.",
            limits::RADIUS,
            quoted(text)
        ))
        .hint("Example: --in subject --grow 10, or for the other way --shrink 10")
    })
}

fn picks(name: &str, text: &str) -> Result<Vec<Pick>> {
    let pick = |word: &str| match word.trim().to_lowercase().as_str() {
        "largest" | "biggest" => Some(Pick::Largest),
        "smallest" => Some(Pick::Smallest),
        number => number.parse().ok().filter(|&number| number > 0).map(Pick::Number),
    };
    let mut picks: Vec<Pick> = text.split(',').map(pick).collect::<Option<_>>().ok_or_else(|| {
        Error::invalid(format!(
            "--{name} takes part numbers from 1, largest or smallest, not {}.",
            quoted(text)
        ))
        .hint(format!("Example: --in faces --{name} 1,3"))
    })?;
    picks.sort_unstable();
    picks.dedup();
    Ok(picks)
}
