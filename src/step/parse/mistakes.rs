//! Errors for words that do not make a step, each with the command that was meant.

use std::ops::Range;

use super::is_flag;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::ops::{self, Call, Op, Value};
use crate::pixels::Length;
use crate::step::STEP_OPTIONS;

/// How flags begin, such as `--darken 20`, that mean a negative value of the real operation.
const LOWERING: [&str; 3] = ["dark", "desat", "cool"];

/// The error for the flag at `at`, which is no operation, setting or option.
pub fn unknown_flag(name: &str, attached: Option<&str>, words: &[String], at: usize) -> Error {
    let owners: Vec<&Op> = ops::all().filter(|op| op.setting(name).is_some()).collect();
    if !owners.is_empty() {
        let typed = owners.iter().find(|op| words.contains(&format!("--{}", op.name))).unwrap_or(&owners[0]);
        let names: Vec<String> = owners.iter().take(6).map(|op| format!("--{}", op.name)).collect();
        return Error::usage(format!(
            "--{name} is a setting: it goes straight after {}.",
            names.join(" or ")
        ))
        .suggest("See", Suggestion::help(typed.name));
    }
    let error =
        Error::new(Code::UnknownOption, format!("There is no option {}.", values::quoted(&words[at])));
    let Some(meant) = meant_flag(name, &words[..at]) else {
        return error.suggest(
            "List the operations with image help ops, or try",
            Suggestion::command("search").arg(name),
        );
    };
    let next = words.get(at + 1).map(String::as_str).filter(|word| !is_flag(word));
    let mut fixed = Call { value: attached.or(next).map(String::from), ..Call::bare(meant) };
    if let Some(op) = ops::find(meant) {
        if LOWERING.iter().any(|start| name.starts_with(start)) {
            fixed.value = values::number(fixed.text()).map(|amount| (-amount.abs()).to_string());
        }
        if fixed.action().is_err() || op.value == Value::None {
            return error
                .suggest(format!("Did you mean --{meant} ({})? Example", op.summary), op.example_command());
        }
    }
    let span = at..at + 1 + usize::from(attached.is_none() && next.is_some());
    error.suggest("Did you mean", Suggestion::correction(&words[span], fixed.words()))
}

/// The flag nearest in spelling, or else the operation that lists `name` among its keywords.
fn meant_flag(name: &str, earlier: &[String]) -> Option<&'static str> {
    let last = earlier.iter().rev().find_map(|word| ops::find(word.strip_prefix("--")?));
    let settings =
        last.into_iter().flat_map(|op| op.settings).chain(STEP_OPTIONS).map(|setting| setting.name);
    let spellings = ops::all().flat_map(|op| op.aliases.iter().copied().chain([op.name]));
    let by_keyword =
        || ops::all().find(|op| op.keywords.split([',', ' ']).any(|word| word == name)).map(|op| op.name);
    let near = values::nearest(name, spellings.chain(settings))
        .map(|near| ops::find(near).map_or(near, |op| op.name));
    near.filter(|near| strsim::damerau_levenshtein(name, near) <= 2).or_else(by_keyword).or(near)
}

/// Catches a value typed as several words, such as `--resize 800 600`. `span` is the flag and its value.
pub fn check_split_value(op: &Op, value: &str, words: &[String], span: Range<usize>) -> Result<()> {
    let quoted = matches!(op.value, Value::Quoted(_));
    let belongs = |word: &&String| {
        if quoted {
            value.starts_with(['-', '+', '(']) && !value.contains(' ') && !word.starts_with("--")
        } else {
            Length::parse(word).is_some()
        }
    };
    let extra: Vec<&str> = words[span.end..].iter().take_while(belongs).map(String::as_str).collect();
    if extra.is_empty() {
        return Ok(());
    }
    let error = Error::usage(format!(
        "--{} takes its value as one word, but {} follows it.",
        op.name,
        values::quoted(extra[0])
    ));
    let dividers: &[&str] = if quoted { &[" "] } else { &[",", "x", "%,"] };
    let joined =
        dividers.iter().map(|divider| Call::new(op.name, [&[value], &extra[..]].concat().join(divider)));
    Err(match joined.into_iter().find(|call| quoted || call.action().is_ok()) {
        Some(call) => error.suggest(
            "Did you mean",
            Suggestion::correction(&words[span.start..span.end + extra.len()], call.words()),
        ),
        None => error.suggest("Example", op.example_command()),
    })
}
