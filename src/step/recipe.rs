//! The recipe file: a versioned list of steps, each written as it is typed after `image edit`.

use std::ffi::OsString;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::json;

use super::parse::{ParsedSteps, parse_steps};
use super::spec::StepSpec;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::{limits, plain_text, shell, values};

/// Raise this for any change that an older release would misread. A recipe is written in the oldest format that
/// holds its steps.
pub const FORMAT: u64 = 3;
const SHAPE: &str = r#"A recipe looks like: {"format": 1, "steps": ["--resize 1600", "--sharpen"]}"#;

/// Gives the path to use for a file that a step names, or refuses it.
pub type Locate<'a> = &'a mut dyn FnMut(&str) -> Result<String>;

pub fn write(steps: &[StepSpec]) -> String {
    // JSON has its own escapes for control characters, which `shell::quote` would write in a form of bash's.
    let word = |word: &String| {
        if word.contains(shell::is_unprintable) {
            format!("'{}'", word.replace('\'', r"'\''"))
        } else {
            shell::quote(word)
        }
    };
    let is_read_differently =
        |step: &StepSpec| step.feathers_faces() || step.calls.iter().any(|call| call.op == "match");
    let oldest = |step: &StepSpec| step.oldest_format().max(if is_read_differently(step) { 2 } else { 1 });
    let format = steps.iter().map(oldest).max().unwrap_or(1);
    let steps: Vec<String> =
        steps.iter().map(|step| step.words().iter().map(word).collect::<Vec<_>>().join(" ")).collect();
    format!("{:#}\n", json!({ "format": format, "steps": steps }))
}

/// Reads and checks a recipe, however an editor saved it. A mistake is named with its line.
pub fn read(bytes: &[u8], locate: Locate) -> Result<Vec<StepSpec>> {
    let text = plain_text::decode(bytes)?;
    let format = serde_json::from_str::<serde_json::Value>(&text)
        .map_err(|error| mistake(&error, None))?
        .get("format")
        .and_then(serde_json::Value::as_u64);
    if let Some(format) = format.filter(|&format| format > FORMAT) {
        let message =
            format!("The recipe is in format {format}, and this version reads formats up to {FORMAT}.");
        return Err(Error::new(Code::NewerFormat, message).hint("Install the newest version of image."));
    }
    let mut reader = Reader { locate, steps: Vec::new(), failure: None };
    let outcome =
        serde_json::Deserializer::from_str(&text).deserialize_map(Part(&mut reader, Expect::Recipe));
    outcome.map_err(|error| mistake(&error, reader.failure.take()))?;
    if format == Some(1) {
        // Format 1 gave faces no feather unless one was named.
        reader
            .steps
            .iter_mut()
            .filter(|step| step.feathers_faces())
            .for_each(|step| step.feather = Some(0.0));
        // It took all of a reference's look, too.
        let calls = reader.steps.iter_mut().flat_map(|step| &mut step.calls);
        calls.filter(|call| call.op == "match").for_each(|call| *call = call.clone().with("full", ""));
    }
    Ok(reader.steps)
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidRecipe, message).hint(SHAPE)
}

fn mistake(error: &serde_json::Error, cause: Option<Error>) -> Error {
    let text = error.to_string();
    let complaint = text.rsplit_once(" at line ").map_or(&*text, |(complaint, _)| complaint);
    let malformed = || invalid(format!("{}.", values::shortened(complaint, 200)));
    cause.unwrap_or_else(malformed).within(format!("line {}", error.line().max(1)))
}

/// Steps are checked while the JSON is being read, which is how a mistake in one gets its line.
struct Reader<'a> {
    locate: Locate<'a>,
    steps: Vec<StepSpec>,
    failure: Option<Error>,
}

impl Reader<'_> {
    fn step(&mut self, text: &str) -> Result<()> {
        let words = shell::split(text).ok_or_else(|| invalid("A quote is not closed."))?;
        let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        let ParsedSteps { steps, bare, .. } = parse_steps(&words)?;
        if let Some(stray) = bare.first() {
            return Err(invalid(format!(
                "{} is not an operation; an AI edit is written --prompt 'TEXT'.",
                values::quoted(&stray.to_string_lossy())
            )));
        }
        for mut spec in steps {
            if self.steps.len() >= limits::RECIPE_STEPS {
                return Err(Error::limit(format!("A recipe has at most {} steps.", limits::RECIPE_STEPS))
                    .hint("Split it in two."));
            }
            if spec.calls.is_empty() {
                return Err(invalid("The step has no operation."));
            }
            spec.rename_files(self.locate)?;
            self.steps.push(spec);
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Recipe,
    Format,
    Steps,
    Step,
}

struct Part<'r, 'a>(&'r mut Reader<'a>, Expect);

impl<'de> DeserializeSeed<'de> for Part<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        match self.1 {
            Expect::Recipe => json.deserialize_map(self),
            Expect::Format => json.deserialize_u64(self),
            Expect::Steps => json.deserialize_seq(self),
            Expect::Step => json.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for Part<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.1 {
            Expect::Recipe => "an object with \"format\" and \"steps\"",
            Expect::Format => "the format 1 or 2",
            Expect::Steps => "a list of steps",
            Expect::Step => "a step in quotes",
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut missing = vec![("format", Expect::Format), ("steps", Expect::Steps)];
        while let Some(name) = fields.next_key::<String>()? {
            match missing.iter().position(|(wanted, _)| *wanted == name) {
                Some(at) => fields.next_value_seed(Part(self.0, missing.remove(at).1))?,
                None if ["name", "description", "comment"].contains(&name.as_str()) => {
                    fields.next_value::<IgnoredAny>().map(drop)?
                }
                None => {
                    return Err(de::Error::custom(format!(
                        "the field {} is unknown or repeated",
                        values::quoted(&name)
                    )));
                }
            }
        }
        missing.first().map_or(Ok(()), |(name, _)| Err(de::Error::missing_field(name)))
    }

    fn visit_u64<E: de::Error>(self, format: u64) -> Result<(), E> {
        if (1..=FORMAT).contains(&format) {
            Ok(())
        } else {
            Err(E::invalid_value(de::Unexpected::Unsigned(format), &self))
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut steps: A) -> Result<(), A::Error> {
        while steps.next_element_seed(Part(self.0, Expect::Step))?.is_some() {}
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.0.step(text).map_err(|error| E::custom(self.0.failure.insert(error)))
    }
}
