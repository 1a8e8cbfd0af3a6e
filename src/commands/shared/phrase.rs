//! Decides whether a bare word beside `edit` is a prompt. A prompt is uploaded and paid for, so
//! anything that could be a slip is an error instead.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use super::context::Context;
use crate::api::Steps;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::codecs::Format;
use crate::ops::{self, Call, ValueKind};
use crate::step::{self, StepSpec};

/// Words that carry no meaning of their own in `resize it to 800 px`.
const FILLERS: &[&str] = &[
    "a", "an", "and", "by", "convert", "degrees", "image", "it", "make", "of", "photo", "picture", "pixels",
    "please", "px", "set", "the", "then", "this", "to", "wide",
];

/// Whether a bare word is meant as a picture's path: it is named like one.
pub fn is_picture_path(word: &OsString) -> bool {
    word == "-" || Format::from_path(Path::new(word)).is_some()
}

/// The step for `bare`, which stood beside `steps` in `words`, if it is plainly a prompt.
pub fn as_prompt(
    context: &Context,
    words: &[OsString],
    mut steps: Steps,
    bare: &[OsString],
    settings: BTreeMap<String, String>,
) -> Result<Steps> {
    let phrase = bare.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let is_phrase = phrase.split_whitespace().count() > 1;
    let has_operations = steps.0.iter().any(|step| !step.calls.is_empty());
    let or_send = |error: Error| {
        error.or_suggest("To send it to an AI service", Suggestion::correction(words, ["--prompt", &phrase]))
    };
    if let Some(path) = bare.iter().find(|word| is_path(word)) {
        let open = Suggestion::command("open").path(path);
        let commands = if has_operations { open.then(Suggestion::edit(steps.words())) } else { open };
        let command = context.site().command;
        return Err(Error::usage(format!(
            "{command} works on the open session and takes no file; nothing was changed."
        ))
        .suggest("Open it first", commands)
        .or_hint("Text that only looks like a path goes after --prompt."));
    }
    if steps.0.is_empty() {
        steps.0.push(StepSpec::default());
    }
    // Offline background removal is the one operation whose name is also the usual way to ask for it.
    if let Some(local) = as_operations(&phrase).filter(|local| !(is_phrase && local.iter().all(is_ai))) {
        steps.0[0].calls.splice(..0, local);
        let message =
            format!("{} is an ordinary operation, so nothing was sent anywhere.", values::quoted(&phrase));
        return Err(or_send(
            Error::usage(message).suggest("Did you mean", Suggestion::correction(words, steps.words())),
        ));
    }
    if bare.len() > 1 || !is_phrase || has_operations || step::is_flag(&phrase) {
        let message =
            format!("{} is not an operation or a value.", values::quoted(&bare[0].to_string_lossy()));
        return Err(or_send(
            Error::usage(message).suggest("To find an operation", Suggestion::command("search").args(bare)),
        ));
    }
    let call = Call { settings, ..Call::new("prompt", phrase) };
    call.action()?;
    steps.0[0].calls.push(call);
    Ok(steps)
}

/// Reads a bare phrase that is followed by settings of `--prompt`, which have no operation to bind to.
/// None if the words are not that.
pub fn with_settings(context: &Context, words: &[OsString]) -> Option<Result<Steps>> {
    let phrase = words.first().filter(|word| !step::is_flag(&word.to_string_lossy()))?;
    let mut parsed = step::parse(&[&["--prompt".into()], words].concat()).ok()?;
    let settings = parsed.spec.calls.remove(0).settings;
    parsed.bare.insert(0, phrase.clone());
    (!settings.is_empty())
        .then(|| as_prompt(context, words, Steps(vec![parsed.spec]), &parsed.bare, settings))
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
                    || op.kind != ValueKind::Text) =>
        {
            Some(parsed.spec.calls)
        }
        // A name with a missing or wrong number is still not a prompt: show the example.
        Err(_) if flags[1..].iter().all(numeric) => {
            let example: Vec<OsString> = op.example_words().into_iter().map(Into::into).collect();
            Some(step::parse(&example).ok()?.spec.calls)
        }
        _ => None,
    }
}
