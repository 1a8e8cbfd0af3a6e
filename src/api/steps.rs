//! Edits, read from the words that type them or from a recipe.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::{disk, limits, shell, values};
use crate::session::Workspace;
use crate::session::workspace::paths;
use crate::step::{self, StepSpec, recipe};

/// A checked list of edits, written as on the command line.
///
/// ```
/// use image_app::{Code, Steps};
///
/// let steps: Steps = "--crop 1:1 --resize 400".parse()?;
/// assert_eq!(steps.to_string(), "--crop 1:1 --resize 400");
/// assert_eq!("--blur lots".parse::<Steps>().unwrap_err().code(), Code::InvalidValue);
/// # Ok::<(), image_app::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steps(pub(crate) Vec<StepSpec>);

impl Steps {
    /// Reads words that need no quoting, such as `["--text", caption]`.
    pub fn from_words(words: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        let parsed = step::parse_steps(&words)?;
        if let Some(stray) = parsed.bare.first() {
            let stray = values::quoted(&stray.to_string_lossy());
            return Err(Error::usage(format!("{stray} is not an operation or a value."))
                .hint("Start each operation with two dashes, as in --resize 800."));
        }
        Ok(Self(parsed.steps.into_iter().filter(|step| !step.calls.is_empty()).collect()))
    }

    /// Reads a recipe. It is data: every file that it names has to lie in or under its own folder.
    pub fn from_recipe(workspace: &Workspace, path: impl AsRef<Path>) -> Result<Self> {
        let typed = path.as_ref();
        let path = workspace.input_path(typed)?;
        let folder = paths::real(disk::folder_of(&path))?;
        let mut locate = |name: &str| {
            let Some(file) = paths::real_within(&folder, &folder.join(name))? else {
                let message = format!("{} lies outside the recipe's folder.", values::quoted(name));
                return Err(Error::new(Code::InvalidRecipe, message)
                    .hint("Copy the file beside the recipe, and name it from there."));
            };
            file.metadata().map_err(|cause| Error::io("read", &file, &cause))?;
            Ok(file.to_string_lossy().into_owned())
        };
        let bytes = disk::read(&path, limits::RECIPE_BYTES)?;
        recipe::read(&bytes, &mut locate).map(Self).map_err(|error| error.within(typed.display()))
    }

    /// How many paid calls to an AI service the steps make for one picture.
    pub fn paid_calls(&self) -> usize {
        self.0.iter().map(StepSpec::service_calls).sum()
    }

    /// The words that type the steps.
    pub(crate) fn words(&self) -> Vec<String> {
        self.0.iter().map(StepSpec::words).collect::<Vec<_>>().join(&"--then".to_string())
    }

    /// The same operations in as few steps as can hold them.
    pub(crate) fn merged(self) -> Self {
        let plain = |step: &StepSpec| *step == StepSpec::of(step.calls.clone());
        let mut merged: Vec<StepSpec> = Vec::new();
        for step in self.0 {
            match merged.last_mut() {
                Some(last)
                    if plain(last)
                        && plain(&step)
                        && last.calls.len() + step.calls.len() <= limits::OPERATIONS =>
                {
                    last.calls.extend(step.calls);
                }
                _ => merged.push(step),
            }
        }
        Self(merged)
    }
}

/// Splits the text into words as a shell would. No shell runs, and nothing is expanded.
impl FromStr for Steps {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let open_quote = || Error::usage("A quote is left open.").hint("Close it, or leave it out.");
        Self::from_words(shell::split(text).ok_or_else(open_quote)?)
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell::join(self.words()))
    }
}
