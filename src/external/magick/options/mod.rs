//! The allow-list: reads typed options, admitting only known picture operators.

mod argument;
mod checks;
mod dialect;
mod drawing;
mod kind;
mod saving;
mod table;
mod words;

use std::iter::Peekable;

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};

use table::Effect;

const EXAMPLE: &str = "Example: --raw '-modulate 100,120'";

/// An operator or a setting, with its arguments.
#[derive(Clone)]
struct Operator {
    /// In lower case, with its sign.
    name: String,
    arguments: Vec<String>,
    effect: Effect,
}

/// Options that have been checked, and can reach nothing but the picture.
pub struct Options(Vec<Operator>);

impl Options {
    pub fn parse(text: &str) -> Result<Self> {
        if text.chars().count() > limits::TEXT_CHARS {
            let message = format!("--raw takes at most {} characters.", limits::TEXT_CHARS);
            return Err(Error::limit(message).hint("Split the options over several edits."));
        }
        let mut words = words::split(text)?.into_iter().peekable();
        let mut operators = vec![];
        let mut strays = vec![];
        while let Some(word) = words.next() {
            if is_option(&word) {
                operators.push(Operator::read(&word, &mut words)?);
            } else {
                strays.push(word);
            }
        }
        let options = Self(operators);
        options.check_whole(&strays)?;
        Ok(options)
    }

    fn check_whole(&self, strays: &[String]) -> Result<()> {
        if !strays.is_empty() {
            let named: Vec<String> = strays.iter().take(4).map(|word| quoted(word)).collect();
            let error = refusal(format!(
                "--raw takes only operators, with no program, file or coder, so it refuses {}.",
                named.join(", ")
            ));
            let only_operators = words::join(self.0.iter().flat_map(Operator::words));
            return Err(if self.is_empty() {
                error
            } else {
                error
                    .suggest("The picture is passed in for you", Suggestion::edit(["--raw", &only_operators]))
            });
        }
        let depth = self.0.iter().try_fold(0_u32, |depth, operator| match operator.name.as_str() {
            "(" => Some(depth + 1),
            ")" => depth.checked_sub(1),
            _ => Some(depth),
        });
        match depth {
            _ if self.0.is_empty() => Err(Error::invalid("--raw has no options.").hint(EXAMPLE)),
            Some(0) => Ok(()),
            _ => Err(Error::invalid("The brackets in --raw do not pair up.").suggest(
                "Put spaces around each one. Example",
                Suggestion::edit(["--raw", "( +clone -blur 0x3 ) -compose screen -composite"]),
            )),
        }
    }

    /// Whether there is nothing for ImageMagick to do.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|operator| operator.effect == Effect::Saving)
    }

    /// Warnings about options that will not do what they seem to.
    pub fn notices(&self) -> Vec<Notice> {
        saving::pointer(&self.0).into_iter().chain(dialect::lightness_trap(&self.0)).collect()
    }

    /// Whether an argument holds coordinates.
    pub fn name_a_place(&self) -> bool {
        let placed =
            ["-draw", "-region", "-annotate", "-floodfill", "-distort", "+distort", "-sparse-color", "-copy"];
        let offset_crop =
            |operator: &Operator| operator.name == "-crop" && operator.arguments[0].contains('+');
        self.0.iter().any(|operator| placed.contains(&operator.name.as_str()) || offset_crop(operator))
    }

    pub(super) fn name_a_font(&self) -> bool {
        self.0.iter().any(|operator| operator.name == "-font")
    }

    /// Whether nothing moves a pixel or is aimed at transparency.
    pub(super) fn change_only_tone(&self) -> bool {
        self.0.iter().all(|operator| operator.effect != Effect::Other && !dialect::selects_alpha(operator))
    }

    /// The arguments for version 6 or 7, on a picture with or without `alpha`.
    pub(super) fn arguments(&self, six: bool, alpha: bool) -> Vec<String> {
        dialect::arguments(&self.0, six, alpha)
    }
}

impl Operator {
    fn read(typed: &str, words: &mut Peekable<impl Iterator<Item = String>>) -> Result<Self> {
        let name = typed.to_lowercase();
        let (effect, kinds) = table::find(&name).ok_or_else(|| unknown(&name))?;
        let mut arguments = Vec::new();
        for kind in kinds {
            // ImageMagick looks for some options among all the words, arguments or not.
            let word = words.next_if(|word| !kind.rejects_as_option(word)).ok_or_else(|| {
                let count = if kinds.len() == 1 { "an argument" } else { "two arguments" };
                let instead = words.peek().map(|word| format!(", not {}", quoted(word))).unwrap_or_default();
                Error::invalid(format!("ImageMagick's {name} needs {count}{instead}.")).hint(EXAMPLE)
            })?;
            kind.check(&word).map_err(|error| error.within(format!("--raw {name}")))?;
            arguments.push(word);
        }
        let saves = name.ends_with("define") && saving::is_format_key(&arguments[0]);
        Ok(Self { name, arguments, effect: if saves { Effect::Saving } else { effect } })
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.arguments).map(String::as_str)
    }
}

fn is_option(word: &str) -> bool {
    let named = |rest: &str| rest.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphabetic());
    word == "(" || word == ")" || word.strip_prefix(['-', '+']).is_some_and(named)
}

/// The error for something that could reach beyond the picture.
fn refusal(message: impl Into<String>) -> Error {
    Error::new(Code::RawRefused, message).hint(EXAMPLE)
}

fn unknown(name: &str) -> Error {
    if let Some((why, instead)) = table::refused(name) {
        return refusal(format!("--raw refuses {name}, which {why}.")).hint(instead);
    }
    let error =
        refusal(format!("{} is not one of the ImageMagick picture operators that --raw runs.", quoted(name)));
    match values::nearest(name, table::names()) {
        Some(near) => error.hint(format!("Did you mean {near}?")),
        None => error,
    }
}
