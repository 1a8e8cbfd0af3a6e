//! Sorts typed words into operations, their settings and the options of their steps.

use std::ffi::OsString;

use super::blending::{Draft, TypedRegion};
use super::words::{is_flag, is_value_of};
use super::{mistakes, options};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{limits, values};
use crate::external::services::Provider;
use crate::ops::{self, Call, Op, Value, ValueKind};
use crate::pixels::Point;
use crate::region::{Flag, Region};
use crate::step::spec::STEP_OPTIONS;

/// Flags that stand for an operation and part of its value: flag, operation, value.
const SHORTHANDS: &[(&str, &str, &str)] =
    &[("width", "resize", "{}"), ("height", "resize", "x{}"), ("flop", "flip", "h"), ("mirror", "flip", "h")];

pub struct Read {
    /// One more than there are `--then`.
    pub drafts: Vec<Draft>,
    pub bare: Vec<OsString>,
    pub notices: Vec<Notice>,
}

pub fn read(words: &[OsString]) -> Result<Read> {
    let text: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut reader = Reader { words: &text, ..Reader::default() };
    let mut drafts = Vec::new();
    let mut bare = Vec::new();
    while let Some(word) = text.get(reader.next) {
        reader.next += 1;
        if word == "--" {
            bare.extend_from_slice(&words[reader.next..]);
            break;
        } else if word.eq_ignore_ascii_case("--then") {
            drafts.push(std::mem::take(&mut reader.draft));
        } else if is_flag(word) {
            reader.flag(word)?;
        } else {
            bare.push(words[reader.next - 1].clone());
        }
    }
    drafts.push(reader.draft);
    Ok(Read { drafts, bare, notices: reader.notices })
}

#[derive(Default)]
struct Reader<'a> {
    words: &'a [String],
    next: usize,
    /// The step that is being read.
    draft: Draft,
    notices: Vec<Notice>,
    /// Where the last `--width` or `--height` ended, and its pattern, while the other may still follow.
    lone_side: Option<(usize, &'static str)>,
}

impl Reader<'_> {
    fn flag(&mut self, word: &str) -> Result<()> {
        let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let name = flag.trim_start_matches('-').to_lowercase().replace('_', "-").replace("colour", "color");
        let at = self.next - 1;
        let last = self.draft.spec.calls.last().and_then(|call| call.operation().ok());
        if let Some(setting) = last.and_then(|op| op.setting(&name)) {
            let value =
                if setting.is_switch() { String::new() } else { self.value(flag, attached, setting.help)? };
            if let Some(call) = self.draft.spec.calls.last_mut() {
                call.settings.insert(name, value);
            }
        } else if let Some(option) = STEP_OPTIONS.iter().find(|option| option.name == name) {
            let value = self.value(flag, attached, option.help)?;
            self.option(option.name, value)?;
        } else if let Some(modifier) = Flag::named(&name).filter(|_| !self.draft.regions.is_empty()) {
            self.modifier(modifier, flag, attached)?;
        } else if let Some(op) = ops::find(&name) {
            let call = self.call(op, attached)?;
            self.push(call, flag)?;
            if op.needs_region
                && let Some(region) =
                    self.peek_value().filter(|word| word.parse::<Region>().is_ok()).map(String::from)
            {
                self.next += 1;
                self.option("in", region)?;
            }
        } else if let Some(&(_, op, pattern)) = SHORTHANDS.iter().find(|(short, ..)| *short == name) {
            let value = self.shorthand_value(pattern, flag, attached, at)?;
            self.push(Call::new(op, value), flag)?;
        } else {
            return Err(mistakes::unknown_flag(
                &name,
                attached,
                self.words,
                at,
                self.draft.spec.calls.last(),
            ));
        }
        Ok(())
    }

    /// Adds a flag such as `--grow` to the last `--in`.
    fn modifier(&mut self, modifier: &Flag, flag: &str, attached: Option<&str>) -> Result<()> {
        let value = match (modifier.value, attached) {
            (Some(_), _) => self.value(flag, attached, modifier.help)?,
            (None, None) => String::new(),
            (None, Some(_)) => {
                return Err(
                    Error::usage(format!("{flag} takes no value.")).suggest("See", Suggestion::help("in"))
                );
            }
        };
        let value = self.with_loose_points(value);
        self.draft.regions.last_mut().map_or(Ok(()), |typed| typed.region.push(modifier, &value))
    }

    /// `value` with the points that follow it, if it is a polygon or a stroke that was typed without quotes.
    fn with_loose_points(&mut self, mut value: String) -> String {
        if value.contains("polygon:") || value.contains("brush:") {
            while let Some(point) = self.words.get(self.next).filter(|word| Point::parse(word).is_some()) {
                value.extend([" ", point]);
                self.next += 1;
            }
        }
        value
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
        let Some(earlier) = other_side.and_then(|_| self.draft.spec.calls.pop()) else {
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
                if attached.is_none() && !self.peek_value().is_some_and(|word| is_value_of(op, word)) =>
            {
                None
            }
            _ => Some(self.take_value(attached).ok_or_else(|| {
                Error::usage(format!("--{} needs a value: {}.", op.name, op.range))
                    .suggest("Example", op.example_command())
            })?),
        };
        let value = value
            .map(|value| if op.kind == ValueKind::Region { self.with_loose_points(value) } else { value });
        if let Some(value) = &value {
            mistakes::check_split_value(op, value, self.words, start..self.next)?;
        }
        Ok(Call { value, ..Call::bare(op.name) })
    }

    fn push(&mut self, mut call: Call, typed_flag: &str) -> Result<()> {
        if self.draft.spec.calls.len() >= limits::OPERATIONS {
            let message = format!("A step takes at most {} operations.", limits::OPERATIONS);
            return Err(Error::limit(message).hint("Split them over several edits."));
        }
        if let Some(usual) = call.value.as_deref().and_then(call.operation()?.usual) {
            call.value = Some(usual);
        }
        if typed_flag.strip_prefix("--") != Some(&call.op) {
            self.notices
                .push(Notice::note(NoticeCode::Respelled, format!("Read {typed_flag} as --{}.", call.op)));
        }
        self.draft.spec.calls.push(call);
        Ok(())
    }

    fn option(&mut self, name: &str, value: String) -> Result<()> {
        let example =
            |error: Error| error.hint("Example: --blur 4 --in 50%x50%+0+0 --feather 20 --strength 80");
        let value = if name == "in" { self.with_loose_points(value) } else { value };
        let spec = &mut self.draft.spec;
        match name {
            "in" => self
                .draft
                .regions
                .push(TypedRegion { region: value.parse()?, calls_before: spec.calls.len() }),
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
}
