//! The forms in which commands take operations.

use std::ffi::OsString;

use super::context::Context;
use super::phrase;
use crate::api::Steps;
use crate::base::error::{Error, Result};
use crate::base::shell;
use crate::step::{self, StepSpec};

/// What a command makes of the words that are not its own flags.
pub trait Operations: Sized {
    fn read(context: &Context, words: &[OsString]) -> Result<Self>;
}

/// Steps, and the words among them that belong to no flag.
pub struct StepsAndFiles {
    pub steps: Steps,
    pub files: Vec<OsString>,
}

impl StepsAndFiles {
    /// The same, for some of a command's words.
    pub fn parse(context: &Context, words: &[OsString]) -> Result<Self> {
        let step::ParsedSteps { steps, bare, notices } = step::parse_steps(words)?;
        context.notify_all(notices);
        let steps = steps.into_iter().filter(|spec| *spec != StepSpec::default());
        Ok(Self { steps: Steps(steps.collect()), files: bare })
    }
}

impl Operations for StepsAndFiles {
    fn read(context: &Context, words: &[OsString]) -> Result<Self> {
        let read = Self::parse(context, words)?;
        let files = read.files.iter().map(|file| shell::path_word(file.as_ref()));
        context.respell(files.chain(read.steps.words().into_iter().map(Into::into)).collect());
        Ok(read)
    }
}

/// Steps for the session's picture. There are none only if no word was typed.
pub struct EditSteps(pub Steps);

impl EditSteps {
    pub fn parse(context: &Context, words: &[OsString]) -> Result<Steps> {
        let read = match StepsAndFiles::parse(context, words) {
            Ok(read) => read,
            Err(error) => return phrase::with_settings(context, words).unwrap_or(Err(error)),
        };
        if !read.files.is_empty() {
            return phrase::as_prompt(context, words, read.steps, &read.files, Default::default());
        }
        if read.steps.0.is_empty() || read.steps.0.iter().any(|step| step.calls.is_empty()) {
            return Err(no_operation(context));
        }
        Ok(read.steps)
    }
}

impl Operations for EditSteps {
    fn read(context: &Context, words: &[OsString]) -> Result<Self> {
        let steps = if words.is_empty() { Steps::default() } else { Self::parse(context, words)? };
        context.respell(steps.words().into_iter().map(Into::into).collect());
        Ok(Self(steps))
    }
}

pub fn no_operation(context: &Context) -> Error {
    context.misuse("No operation was given. List them with image help ops.")
}
