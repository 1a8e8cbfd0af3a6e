//! Reads typed words into a step, accepting other spellings that have one clear meaning.

mod mistakes;
mod options;

use std::ffi::OsString;

use super::{STEP_OPTIONS, StepSpec};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{limits, values};
use crate::external::services::Provider;
use crate::ops::{self, Call, Op, Value};
use crate::region::Region;

/// Flags that stand for an operation and part of its value: flag, operation, value.
const SHORTHANDS: &[(&str, &str, &str)] =
    &[("width", "resize", "{}"), ("height", "resize", "x{}"), ("flop", "flip", "h"), ("mirror", "flip", "h")];

pub struct Parsed {
    pub spec: StepSpec,
    /// Words that belong to no flag: files, a step's number or a prompt, as the command sees fit.
    pub bare: Vec<OsString>,
    pub notices: Vec<Notice>,
}

/// Whether a word is a flag and not a value, such as a negative number, that starts with a dash.
pub fn is_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| rest.trim_start_matches('-').starts_with(char::is_alphabetic))
}

/// Reads and checks every operation, setting and step option in `words`.
pub fn parse(words: &[OsString]) -> Result<Parsed> {
    let text: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let parsed = Parsed { spec: StepSpec::default(), bare: Vec::new(), notices: Vec::new() };
    let mut reader = Reader { words: &text, next: 0, parsed, regions: Vec::new(), lone_side: None };
    while let Some(word) = text.get(reader.next) {
        reader.next += 1;
        if word == "--" {
            reader.parsed.bare.extend_from_slice(&words[reader.next..]);
            break;
        } else if is_flag(word) {
            reader.flag(word)?;
        } else {
            reader.parsed.bare.push(words[reader.next - 1].clone());
        }
    }
    reader.finish()
}

struct Reader<'a> {
    words: &'a [String],
    next: usize,

    parsed: Parsed,
    /// Each `--in`, with the number of operations before it.
    regions: Vec<(usize, String)>,
    /// Where the last `--width` or `--height` ended, and its pattern, while the other may still follow.
    lone_side: Option<(usize, &'static str)>,
}

impl Reader<'_> {
    fn flag(&mut self, word: &str) -> Result<()> {
        let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let name = flag.trim_start_matches('-').to_lowercase().replace('_', "-").replace("colour", "color");
        let at = self.next - 1;
        let last = self.parsed.spec.calls.last().and_then(|call| call.operation().ok());
        if let Some(setting) = last.and_then(|op| op.setting(&name)) {
            let value =
                if setting.is_switch() { String::new() } else { self.value(flag, attached, setting.help)? };
            if let Some(call) = self.parsed.spec.calls.last_mut() {
                call.settings.insert(name, value);
            }
        } else if let Some(option) = STEP_OPTIONS.iter().find(|option| option.name == name) {
            let value = self.value(flag, attached, option.help)?;
            self.option(option.name, value)?;
        } else if let Some(op) = ops::find(&name) {
            let call = self.call(op, attached)?;
            self.push(call, flag)?;
        } else if let Some(&(_, op, pattern)) = SHORTHANDS.iter().find(|(short, ..)| *short == name) {
            let value = self.shorthand_value(pattern, flag, attached, at)?;
            self.push(Call::new(op, value), flag)?;
        } else {
            return Err(mistakes::unknown_flag(&name, attached, self.words, at));
        }
        Ok(())
    }

    /// The value of the operation that the shorthand at `at` stands for.
    fn shorthand_value(
        &mut self,
        pattern: &'static str,
        flag: &str,
        attached: Option<&str>,
        at: usize,
    ) -> Result<String> {
        if !pattern.contains("{}") {
            return Ok(pattern.into());
        }
        let value = pattern.replace("{}", &self.value(flag, attached, "a size in pixels")?);
        // `--width 800 --height 600` is one box, not two changes of size.
        let other_side = self.lone_side.take().filter(|&(end, earlier)| end == at && earlier != pattern);
        let Some(earlier) = other_side.and_then(|_| self.parsed.spec.calls.pop()) else {
            self.lone_side = Some((self.next, pattern));
            return Ok(value);
        };
        let earlier = earlier.text();
        Ok(if value.starts_with('x') { format!("{earlier}{value}") } else { format!("{value}{earlier}") })
    }

    /// The next word, unless it is a long flag: `--raw -blur` has a value and `--blur --crop` has none.
    fn peek_value(&self) -> Option<&str> {
        self.words
            .get(self.next)
            .map(String::as_str)
            .filter(|word| !(word.starts_with("--") && is_flag(word)))
    }

    fn take_value(&mut self, attached: Option<&str>) -> Option<String> {
        attached.map(String::from).or_else(|| self.peek_value().map(String::from).inspect(|_| self.next += 1))
    }

    fn value(&mut self, flag: &str, attached: Option<&str>, meaning: &str) -> Result<String> {
        self.take_value(attached).ok_or_else(|| {
            Error::usage(format!("{flag} needs a value: {meaning}."))
                .suggest("See the forms with", Suggestion::help("ops"))
        })
    }

    fn call(&mut self, op: &Op, attached: Option<&str>) -> Result<Call> {
        let start = self.next - 1;
        let value = match op.value {
            Value::None
                if attached.is_some()
                    || self.peek_value().is_some_and(|word| values::number(word).is_some()) =>
            {
                return Err(Error::usage(format!("--{} takes no value.", op.name))
                    .suggest("Example", op.example_command()));
            }
            Value::None => None,
            Value::Optional(_)
                if attached.is_none() && !self.peek_value().is_some_and(|word| fits(op, word)) =>
            {
                None
            }
            _ => Some(self.take_value(attached).ok_or_else(|| {
                Error::usage(format!("--{} needs a value: {}.", op.name, op.range))
                    .suggest("Example", op.example_command())
            })?),
        };
        if let Some(value) = &value {
            mistakes::check_split_value(op, value, self.words, start..self.next)?;
        }
        Ok(Call { value, ..Call::bare(op.name) })
    }

    fn push(&mut self, mut call: Call, typed_flag: &str) -> Result<()> {
        if self.parsed.spec.calls.len() >= limits::OPERATIONS {
            let message = format!("A step takes at most {} operations.", limits::OPERATIONS);
            return Err(Error::limit(message).hint("Split them over several edits."));
        }
        if let Some(usual) = call.value.as_deref().and_then(call.operation()?.usual) {
            call.value = Some(usual);
        }
        if typed_flag.strip_prefix("--") != Some(&call.op) {
            self.parsed
                .notices
                .push(Notice::note(NoticeCode::Respelled, format!("Read {typed_flag} as --{}.", call.op)));
        }
        self.parsed.notices.extend((call.operation()?.remark)(&call));
        self.parsed.spec.calls.push(call);
        Ok(())
    }

    fn option(&mut self, name: &str, value: String) -> Result<()> {
        let spec = &mut self.parsed.spec;
        let example = |error: Error| {
            error.suggest(
                "Example",
                Suggestion::edit([
                    "--blur",
                    "4",
                    "--in",
                    "50%x50%+0+0",
                    "--feather",
                    "20",
                    "--strength",
                    "80",
                ]),
            )
        };
        match name {
            "in" => {
                value.parse::<Region>()?;
                self.regions.push((spec.calls.len(), value.clone()));
                spec.region = Some(value);
            }
            "feather" => {
                spec.feather =
                    Some(values::bounded(name, &value, &["px"], 0.0..=limits::RADIUS).map_err(example)?);
            }
            "strength" => spec.strength = Some(options::strength(&value).map_err(example)?),
            "provider" => spec.ai.provider = Some(value.parse::<Provider>().map(|_| value)?),
            "model" => spec.ai.model = Some(value),
            _ => spec.ai.references.push(value),
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Parsed> {
        let region = self.parsed.spec.parsed_region()?;
        for call in &mut self.parsed.spec.calls {
            if let Some(region) = &region {
                *call = (call.operation()?.in_region)(call.clone(), region);
            }
            call.action()?;
        }
        options::check_options(&self.parsed.spec)?;
        options::check_blending(&self.parsed.spec, &self.regions)?;
        Ok(self.parsed)
    }
}

/// Whether the word after an operation with an optional value is that value. A number is, even
/// out of range, so that the error is about the range; a file's name is not.
fn fits(op: &Op, word: &str) -> bool {
    let numeric = word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) && !is_flag(word);
    let file = word == "-"
        || word.contains('/')
        || word.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let valid = || Call::new(op.name, word).action().is_ok();
    // A region such as `mask:m.png` names a file without being one.
    if file { word.contains(':') && valid() } else { numeric || valid() }
}
