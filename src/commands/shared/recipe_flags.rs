//! The steps that `edit`, `apply` and `batch` are given: a recipe's, typed ones, or both.

use std::path::PathBuf;

use super::context::Context;
use crate::api::Steps;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;

#[derive(clap::Args)]
pub struct RecipeFlags {
    /// Run the steps of this file, as `image recipe` wrote it, before any typed ones
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// Allow a recipe or a batch up to this many paid calls to an AI service
    #[arg(long, value_name = "N")]
    pub max_calls: Option<usize>,
}

impl RecipeFlags {
    /// The recipe's steps, then those that were typed.
    pub fn steps(&self, context: &Context, typed: Steps) -> Result<Steps> {
        let recipe = self.recipe.as_ref().map(|path| Steps::from_recipe(context, path));
        let mut steps = recipe.transpose()?.unwrap_or_default();
        if let Some(options) = typed.0.iter().find(|step| step.calls.is_empty()) {
            let message =
                format!("{options} needs an operation beside it; it does not apply to a recipe's steps.");
            return Err(context.misuse(message));
        }
        if self.recipe.is_some() && !typed.0.is_empty() {
            let message = "The recipe's steps ran first, then the typed operations.";
            context.notify(Notice::note(NoticeCode::RecipeFirst, message));
        }
        steps.0.extend(typed.0);
        Ok(steps)
    }

    /// For one picture: a typed prompt is its own consent, and one in a recipe is not.
    pub fn check_paid_calls(&self, context: &Context, steps: &Steps) -> Result<()> {
        if self.recipe.is_none() && self.max_calls.is_none() {
            return Ok(());
        }
        context.check_paid_calls(steps.paid_calls(), self.max_calls)
    }
}
