//! Errors for words that do not make a step, each with the command that was meant.

use std::ops::Range;

use super::words::is_flag;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::ops::{self, Call, Op, Value, ValueKind};
use crate::pixels::Length;
use crate::region::{FLAGS, Flag};
use crate::step::spec::STEP_OPTIONS;

/// Verbs that say what an operation does: the verb, the operation, and the sign of its value.
const VERBS: &[(&str, &str, f64)] = &[
    ("brighten", "brightness", 1.0),
    ("brighter", "brightness", 1.0),
    ("lighten", "brightness", 1.0),
    ("darken", "brightness", -1.0),
    ("darker", "brightness", -1.0),
    ("saturate", "saturation", 1.0),
    ("desaturate", "saturation", -1.0),
    ("warm", "temperature", 1.0),
    ("warmer", "temperature", 1.0),
    ("cool", "temperature", -1.0),
    ("cooler", "temperature", -1.0),
];

/// Flags of `save` that people give to `edit`.
const SAVE_FLAGS: &[&str] =
    &["quality", "max-bytes", "optimize", "progressive", "lossless", "dpi", "metadata", "set"];

/// Flags that name a field of the file's metadata, with that field.
const FIELDS: &[(&str, &str)] = &[
    ("copyright", "copyright"),
    ("artist", "artist"),
    ("author", "artist"),
    ("creator", "artist"),
    ("title", "title"),
    ("description", "caption"),
    ("keywords", "keywords"),
    ("rating", "rating"),
    ("date", "date"),
];

/// The error for the flag at `at`, which is no operation, setting or option. `last` is the call before it.
///
/// The user's value goes into a corrected command only where the flag is surely a slip for another. An operation
/// that is merely related may do something else with it, so only its help is offered.
pub fn unknown_flag(
    name: &str,
    attached: Option<&str>,
    words: &[String],
    at: usize,
    last: Option<&Call>,
) -> Error {
    let last_op = last.and_then(|call| call.operation().ok());
    if let Some(flag) = Flag::named(name) {
        return without_region(flag, last, last_op);
    }
    if let Some(error) = misplaced_setting(name, words, last_op) {
        return error;
    }
    let error =
        Error::new(Code::UnknownOption, format!("There is no option {}.", values::quoted(&words[at])));
    let next = words.get(at + 1).map(String::as_str).filter(|word| !is_flag(word));
    let value = attached.or(next);
    if let Some((_, field)) = FIELDS.iter().find(|(flag, _)| *flag == name) {
        let lead = format!("To write it in the file, give save, apply or batch --set {field}=TEXT. See");
        return error.suggest(lead, Suggestion::help("save"));
    }
    if SAVE_FLAGS.contains(&name) {
        let lead = "It is about the file, so give it to save, apply or batch. See";
        return error.suggest(lead, Suggestion::help("save"));
    }
    let fixed = match (VERBS.iter().find(|(verb, ..)| *verb == name), misspelt(name, last_op)) {
        (Some(&(_, op, sign)), _) => Call {
            value: value.and_then(values::number).map(|amount| (sign * amount).to_string()),
            ..Call::bare(op)
        },
        (_, Some(meant)) => Call { value: value.map(String::from), ..Call::bare(meant) },
        _ => return with_pointers(error, name),
    };
    if let Some(op) = ops::find(&fixed.op).filter(|op| fixed.action().is_err() || op.value == Value::None) {
        return error
            .suggest(format!("Did you mean --{} ({})? Example", op.name, op.summary), op.example_command());
    }
    let span = at..at + 1 + usize::from(attached.is_none() && next.is_some());
    error.suggest("Did you mean", Suggestion::correction(&words[span], fixed.words()))
}

/// The error for a flag such as `--grow` with no `--in` before it.
fn without_region(flag: &Flag, last: Option<&Call>, last_op: Option<&Op>) -> Error {
    let error = flag.without_region();
    let takes_either = |op: &&Op| op.kind == ValueKind::Region && matches!(op.value, Value::Optional(_));
    match last_op.filter(takes_either).zip(last.and_then(|call| call.value.as_deref())) {
        Some((op, region)) => {
            let flag = format!("--{}", op.name);
            error.suggest("Did you mean", Suggestion::correction([&flag, region], [&flag, "--in", region]))
        }
        None if flag.name == "shrink" => {
            error.suggest("To make the picture smaller, see", Suggestion::help("resize"))
        }
        None => error,
    }
}

/// The error for a setting of some operation that is not the one before it.
fn misplaced_setting(name: &str, words: &[String], last_op: Option<&Op>) -> Option<Error> {
    let owners: Vec<&Op> = ops::all().filter(|op| op.setting(name).is_some()).collect();
    let typed = owners.iter().find(|op| words.contains(&format!("--{}", op.name)));
    let topic = typed.copied().or(last_op).unwrap_or(owners.first()?);
    let names: Vec<String> = owners.iter().take(6).map(|op| format!("--{}", op.name)).collect();
    let message = match last_op {
        Some(op) if typed.is_none() => {
            format!("--{} has no setting --{name}, which goes with {}.", op.name, names.join(" or "))
        }
        _ => format!("--{name} is a setting: it goes straight after {}.", names.join(" or ")),
    };
    Some(Error::usage(message).suggest("See", Suggestion::help(topic.name)))
}

/// Every flag that may come next.
fn known_flags(last_op: Option<&Op>) -> impl Iterator<Item = &'static str> {
    let settings =
        last_op.into_iter().flat_map(|op| op.settings).chain(STEP_OPTIONS).map(|setting| setting.name);
    let operations = ops::all().flat_map(|op| op.aliases.iter().copied().chain([op.name]));
    operations.chain(settings).chain(FLAGS.iter().map(|flag| flag.name)).chain(["then"])
}

/// The flag that `name` is a letter or two from, or the start of.
fn misspelt(name: &str, last_op: Option<&Op>) -> Option<&'static str> {
    let slips = if name.len() > 7 { 2 } else { 1 };
    let near = values::nearest(name, known_flags(last_op))?;
    let is_slip =
        strsim::damerau_levenshtein(name, near) <= slips || (name.len() > 3 && near.starts_with(name));
    is_slip.then(|| ops::find(near).map_or(near, |op| op.name))
}

/// Points to the help of an operation that is related to `name`, and to the search.
fn with_pointers(error: Error, name: &str) -> Error {
    let by_keyword = ops::all().find(|op| op.keywords.split([',', ' ']).any(|word| word == name));
    let error = match by_keyword.or_else(|| values::nearest(name, known_flags(None)).and_then(ops::find)) {
        Some(op) => error.suggest(
            format!("The nearest is --{} ({}). See", op.name, op.summary),
            Suggestion::help(op.name),
        ),
        None => error.suggest("List the operations with", Suggestion::help("ops")),
    };
    error.or_suggest("Or try", Suggestion::command("search").arg(name))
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
