//! Decides whether a bare word beside `edit` is a prompt. A prompt is uploaded and paid for, so
//! anything that could be a slip is an error instead.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::{shell, values};
use crate::commands::Request;
use crate::commands::request::{is_picture_path, join_os};
use crate::ops::{self, Call};
use crate::step::{self, Parsed, StepSpec};

/// Words that carry no meaning of their own in `resize it to 800 px`.
const FILLERS: &[&str] = &[
    "a", "an", "and", "by", "convert", "degrees", "image", "it", "make", "of", "photo", "picture", "pixels",
    "please", "px", "set", "the", "then", "this", "to", "wide",
];

/// The step that `words` ask for.
pub fn spec(request: &Request, words: &[OsString]) -> Result<StepSpec> {
    let (Parsed { mut spec, bare, .. }, settings) = match request.operations_in(words) {
        Ok(parsed) => (parsed, BTreeMap::new()),
        Err(error) => with_settings(words).ok_or(error)?,
    };
    let Some(first) = bare.first() else {
        return if spec.calls.is_empty() {
            Err(request.misuse("No operation was given. List them with image help ops."))
        } else {
            Ok(spec)
        };
    };
    let phrase = bare.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let is_phrase = phrase.split_whitespace().count() > 1;
    let as_prompt = format!(
        "To send it to an AI service: {}",
        request.line.around(format!("--prompt {}", shell::quote(&phrase)))
    );
    if let Some(path) = bare.iter().find(|word| is_path(word)) {
        let edit = if spec.calls.is_empty() { String::new() } else { format!(" && image edit {spec}") };
        let commands = format!("image open {}{edit}", shell::quote_path(path.as_ref()));
        return Err(Error::usage(format!(
            "{} works on the open session and takes no file; nothing was changed.",
            request.command.name
        ))
        .hint(format!("Open it first: {commands}\nText that only looks like a path goes after --prompt.")));
    }
    // Offline background removal is the one operation whose name is also the usual way to ask for it.
    if let Some(local) = as_operations(&phrase).filter(|local| !(is_phrase && local.iter().all(is_ai))) {
        spec.calls.splice(..0, local);
        return Err(Error::usage(format!(
            "{} is an ordinary operation, so nothing was sent anywhere.",
            values::quoted(&phrase)
        ))
        .hint(format!("Did you mean: {}\n{as_prompt}", request.line.around(spec))));
    }
    if bare.len() > 1 || !is_phrase || !spec.calls.is_empty() || step::is_flag(&phrase) {
        return Err(Error::usage(format!(
            "{} is not an operation or a value.",
            values::quoted(&first.to_string_lossy())
        ))
        .hint(format!("To find an operation: image search {}\n{as_prompt}", join_os(&bare))));
    }
    let call = Call { settings, ..Call::new("prompt", phrase) };
    call.action()?;
    spec.calls.push(call);
    Ok(spec)
}

/// Reads a bare phrase that is followed by settings of `--prompt`, which have no operation to bind to.
fn with_settings(words: &[OsString]) -> Option<(Parsed, BTreeMap<String, String>)> {
    let phrase = words.first().filter(|word| !step::is_flag(&word.to_string_lossy()))?;
    let mut parsed = step::parse(&[&["--prompt".into()], words].concat()).ok()?;
    let settings = parsed.spec.calls.remove(0).settings;
    parsed.bare.insert(0, phrase.clone());
    (!settings.is_empty()).then_some((parsed, settings))
}

fn is_ai(call: &Call) -> bool {
    call.operation().is_ok_and(|op| op.group == ops::Group::Ai)
}

fn is_path(word: &OsString) -> bool {
    let text = word.to_string_lossy();
    let rooted = ["/", "./", "../", "~/"].iter().any(|start| text.starts_with(start));
    is_picture_path(word)
        || rooted
        || (text.contains(['/', '\\']) && !text.contains(' '))
        || Path::new(word).is_file()
}

/// The calls that `phrase` spells, if it is only operations' names and values.
fn as_operations(phrase: &str) -> Option<Vec<Call>> {
    let phrase = phrase.to_lowercase();
    let words: Vec<&str> = phrase
        .split_whitespace()
        .map(|word| word.trim_end_matches([',', '.']))
        .filter(|word| !FILLERS.contains(word))
        .collect();
    let (mut flags, mut rest): (Vec<OsString>, _) = (Vec::new(), &words[..]);
    while !rest.is_empty() {
        let named = (1..=rest.len().min(3))
            .rev()
            .find_map(|count| Some((count, ops::find(rest[..count].join("-").trim_start_matches('-'))?)));
        flags.push(named.map_or(rest[0].into(), |(_, op)| format!("--{}", op.name).into()));
        rest = &rest[named.map_or(1, |(count, _)| count)..];
    }
    let op = ops::find(flags.first()?.to_str()?.strip_prefix("--")?)?;
    let numeric = |word: &OsString| {
        word.to_string_lossy().starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c))
    };
    match step::parse(&flags) {
        Ok(parsed)
            if parsed.bare.is_empty()
                && (matches!(op.value, ops::Value::None | ops::Value::Optional(_))
                    || !op.syntax().contains("TEXT")) =>
        {
            Some(parsed.spec.calls)
        }
        // A name with a missing or wrong number is still not a prompt: show the example.
        Err(_) if flags[1..].iter().all(numeric) => {
            let example: Vec<OsString> = shell::split(&op.example_command().to_string())?
                .into_iter()
                .skip(2)
                .map(Into::into)
                .collect();
            Some(step::parse(&example).ok()?.spec.calls)
        }
        _ => None,
    }
}
