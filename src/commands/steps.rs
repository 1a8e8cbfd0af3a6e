//! The steps that `edit`, `apply` and `batch` are given: a recipe's, typed ones, or both.

use std::path::{Path, PathBuf};

use super::{Context, GO_AHEAD, Request, paths, state};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{disk, limits, values};
use crate::host::{Host, Permission};
use crate::step::{StepSpec, recipe};

#[derive(clap::Args)]
pub struct RecipeFlags {
    /// Run the steps of this file, as `image recipe` wrote it, before any typed ones
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// Allow a recipe or a batch up to this many paid calls to an AI service
    #[arg(long, value_name = "N")]
    max_calls: Option<usize>,
}

impl RecipeFlags {
    /// The recipe's steps, then `typed` if it has any operation.
    pub fn steps(&self, context: &Context, request: &Request, typed: StepSpec) -> Result<Vec<StepSpec>> {
        let mut steps = self.recipe.as_ref().map(|path| load(context, path)).transpose()?.unwrap_or_default();
        if self.recipe.is_some() && !typed.calls.is_empty() {
            request.notices.notify(Notice::note(
                NoticeCode::RecipeFirst,
                "The recipe's steps ran first, then the typed operations.",
            ));
        }
        if typed.calls.is_empty() && typed != StepSpec::default() {
            return Err(request.misuse(format!(
                "{typed} needs an operation beside it; it does not apply to a recipe's steps."
            )));
        }
        steps.extend(Some(typed).filter(|typed| !typed.calls.is_empty()));
        Ok(steps)
    }

    /// For one picture: a typed prompt is its own consent, and one in a recipe is not.
    pub fn check_one(&self, context: &Context, steps: &[StepSpec]) -> Result<()> {
        if self.recipe.is_some() || self.max_calls.is_some() {
            self.check_calls(context, calls(steps))
        } else {
            Ok(())
        }
    }

    /// Refuses to go on if `needed` paid calls are more than `--max-calls` allows.
    pub fn check_calls(&self, context: &Context, needed: usize) -> Result<()> {
        if needed <= self.max_calls.unwrap_or(0) {
            return Ok(());
        }
        context.permit(Permission::Service)?;
        let allowed =
            self.max_calls.map(|most| format!(", and --max-calls allows {most}")).unwrap_or_default();
        let message = format!(
            "This would make {} to an AI service{allowed}. Nothing was sent.",
            state::count(needed, "paid call")
        );
        Err(Error::consent(message).hint(format!("{GO_AHEAD}, run it again with --max-calls {needed}")))
    }
}

/// How many paid calls `steps` make for one picture.
pub fn calls(steps: &[StepSpec]) -> usize {
    steps.iter().map(StepSpec::service_calls).sum()
}

/// The same operations in as few steps as can hold them, so that a recipe is one step where it can be.
pub fn joined(steps: Vec<StepSpec>) -> Vec<StepSpec> {
    let plain = |step: &StepSpec| *step == StepSpec::of(step.calls.clone());
    steps.into_iter().fold(Vec::new(), |mut joined: Vec<StepSpec>, step| {
        match joined.last_mut().filter(|last| {
            plain(last) && plain(&step) && last.calls.len() + step.calls.len() <= limits::OPERATIONS
        }) {
            Some(last) => last.calls.extend(step.calls),
            None => joined.push(step),
        }
        joined
    })
}

/// A recipe is data: every file that it names has to lie in or under its own folder.
fn load(context: &Context, typed: &Path) -> Result<Vec<StepSpec>> {
    let path = context.input_path(typed)?;
    let folder = paths::real(disk::folder_of(&path))?;
    let mut locate = |name: &str| {
        let file = paths::real(&folder.join(name))?;
        if !file.starts_with(&folder) {
            return Err(Error::new(
                Code::InvalidRecipe,
                format!("{} lies outside the recipe's folder.", values::quoted(name)),
            )
            .hint("Copy the file beside the recipe, and name it from there."));
        }
        file.metadata().map_err(|cause| Error::io("read", &file, &cause))?;
        Ok(file.to_string_lossy().into_owned())
    };
    recipe::read(&disk::read(&path, limits::RECIPE_BYTES)?, &mut locate)
        .map_err(|error| error.within(typed.display()))
}
