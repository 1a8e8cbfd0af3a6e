//! Errors for words that do not make a step, each with the command that was meant.

use std::ops::Range;

use super::{Line, is_flag};
use crate::error::{Error, Result};
use crate::ops::{self, Call, Motion, Op, STEP_OPTIONS, Script, Value};
use crate::{shell, values};

/// The whole line with the words in `span` replaced.
fn corrected(words: &[String], span: Range<usize>, replacement: Vec<String>, line: &Line) -> String {
    let mut words = words.to_vec();
    words.splice(span, replacement);
    line.around(shell::join(words))
}

/// The error for the flag at `at`, which is no operation, setting or option.
pub fn unknown_flag(name: &str, attached: Option<&str>, words: &[String], at: usize, line: &Line) -> Error {
    let owners: Vec<&Op> = ops::all().filter(|op| op.setting(name).is_some()).collect();
    if !owners.is_empty() {
        let typed = owners.iter().find(|op| words.contains(&format!("--{}", op.name))).unwrap_or(&owners[0]);
        let names: Vec<String> = owners.iter().take(6).map(|op| format!("--{}", op.name)).collect();
        return Error::usage(format!(
            "--{name} is a setting: it goes straight after {}.",
            names.join(" or ")
        ))
        .hint(format!("See: image help {}", typed.name));
    }
    let error = Error::new(
        crate::error::Status::Usage,
        "UNKNOWN_OPTION",
        format!("There is no option {}.", values::cite(&words[at])),
    );
    let Some(meant) = meant_flag(name, &words[..at]) else {
        return error.hint(format!(
            "List the operations with image help ops, or try: image search {}",
            shell::quote(name)
        ));
    };
    let next = words.get(at + 1).map(String::as_str).filter(|word| !is_flag(word));
    let mut fixed = Call { value: attached.or(next).map(String::from), ..Call::bare(meant) };
    if let Some(op) = ops::find(meant) {
        if name.starts_with("dark") || name.starts_with("desat") || name.starts_with("cool") {
            fixed.value = values::number(fixed.text()).map(|amount| (-amount.abs()).to_string());
        }
        if fixed.action().is_err() || op.value == Value::None {
            return error.hint(format!(
                "Did you mean --{meant} ({})? Example: {}",
                op.summary,
                op.example_command()
            ));
        }
    }
    let span = at..at + 1 + usize::from(attached.is_none() && next.is_some());
    error.hint(format!("Did you mean: {}", corrected(words, span, fixed.words(), line)))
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
pub fn check_split_value(
    op: &Op,
    value: &str,
    words: &[String],
    span: Range<usize>,
    line: &Line,
) -> Result<()> {
    let quoted = matches!(op.value, Value::Quoted(_));
    let belongs = |word: &&String| {
        if quoted {
            value.starts_with(['-', '+', '(']) && !value.contains(' ') && !word.starts_with("--")
        } else {
            values::Length::parse(word).is_some()
        }
    };
    let extra: Vec<&str> = words[span.end..].iter().take_while(belongs).map(String::as_str).collect();
    if extra.is_empty() {
        return Ok(());
    }
    let error = Error::usage(format!(
        "--{} takes its value as one word, but {} follows it.",
        op.name,
        values::cite(extra[0])
    ));
    let dividers: &[&str] = if quoted { &[" "] } else { &[",", "x", "%,"] };
    let joined =
        dividers.iter().map(|divider| Call::new(op.name, [&[value], &extra[..]].concat().join(divider)));
    Err(match joined.into_iter().find(|call| quoted || call.action().is_ok()) {
        Some(call) => error.hint(format!(
            "Did you mean: {}",
            corrected(words, span.start..span.end + extra.len(), call.words(), line)
        )),
        None => error.hint(format!("Example: {}", op.example_command())),
    })
}

/// `--strength` in percent. A bare fraction is far more often a factor than half a percent.
pub fn strength(text: &str) -> Result<f64> {
    let percent = values::bounded("strength", text, &["%"], 0.0..=100.0)?;
    if percent > 0.0 && percent < 1.0 && !text.ends_with('%') {
        let meant = values::rounded(percent * 100.0, 2);
        return Err(Error::invalid(format!("--strength is in percent, 0 to 100: for {text} use {meant}.")));
    }
    Ok(percent)
}

/// Refuses step options that the step's operations cannot honour.
pub fn check_options(script: &Script) -> Result<()> {
    for call in &script.calls {
        let op = call.spec()?;
        let message = match (&call.value, &script.region) {
            _ if !op.solid => continue,
            _ if script.strength.is_some_and(|strength| strength < 100.0) => {
                "is always solid, so it cannot take --strength"
            }
            (None, None) => "needs a region",
            (Some(_), Some(_)) => "takes its region as a value or from --in, not both",
            _ => continue,
        };
        return Err(Error::usage(format!("--{} {message}.", op.name))
            .hint(format!("Example: {}", op.example_command())));
    }
    // With no operation yet, the command may still have a bare prompt to add.
    let prompted = script.calls.is_empty() || script.calls.iter().any(|call| call.op == "prompt");
    if !prompted
        && (!script.ai.references.is_empty() || (script.ai.provider.is_some() && script.service_calls() == 0))
    {
        return Err(Error::usage("--provider and --ref go with a prompt, and this step has none.")
            .hint("Leave them out, or see: image help prompt"));
    }
    Ok(())
}

/// A step has one region, and blends only operations that leave pixels in place.
pub fn check_blending(script: &Script, regions: &[(usize, String)]) -> Result<()> {
    let moving = script.moving(Motion::Scales).next();
    let message = match moving {
        _ if regions.len() > 1 => "A step takes one --in.".into(),
        Some(call) if script.is_blended() => {
            let option = if script.region.is_some() { "--in" } else { "--strength" };
            format!("--{} moves pixels, so it cannot share a step with {option}.", call.op)
        }
        _ if script.feather.is_some() && script.region.is_none() => {
            return Err(Error::usage("--feather softens the edge of a region, and there is no --in.")
                .hint("Example: image edit --blur 4 --in 50%x50%+0+0 --feather 20"));
        }
        _ => return Ok(()),
    };
    let commands: Vec<String> =
        separate(script, regions).iter().map(|step| format!("image edit {step}")).collect();
    Err(Error::usage(message).hint(format!("Run them as separate steps: {}", commands.join(" && "))))
}

/// The steps that say the same, each with one region or none.
fn separate(script: &Script, regions: &[(usize, String)]) -> Vec<Script> {
    // People put each --in either in front of its operations or behind them.
    let leading = regions.first().is_some_and(|&(before, _)| before == 0);
    let region_of = |index: usize| {
        let found = if leading {
            regions.iter().rfind(|&&(before, _)| before <= index)
        } else {
            regions.iter().find(|&&(before, _)| before > index).or(regions.last())
        };
        found.map(|(_, region)| region.clone())
    };
    let mut steps: Vec<Script> = Vec::new();
    for (index, call) in script.calls.iter().enumerate() {
        let still = call.spec().is_ok_and(|op| op.motion == Motion::Still);
        let blank = Script { calls: Vec::new(), region: region_of(index), ..script.clone() };
        let blank = if still { blank } else { Script::default() };
        if steps.last().is_none_or(|last| (&last.region, last.strength) != (&blank.region, blank.strength)) {
            steps.push(blank);
        }
        steps.last_mut().into_iter().for_each(|step| step.calls.push(call.clone()));
    }
    // Regions left over, as in `--blur 9 --in A --in B`, each get the last operations again.
    let unused: Vec<_> = regions
        .iter()
        .filter(|(_, region)| steps.iter().all(|step| step.region.as_ref() != Some(region)))
        .collect();
    if let Some(model) = steps.iter().rfind(|step| step.region.is_some()).cloned() {
        steps.extend(
            unused.into_iter().map(|(_, region)| Script { region: Some(region.clone()), ..model.clone() }),
        );
    }
    steps
}
