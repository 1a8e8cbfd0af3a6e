//! `edit`: adds one step.

use std::path::PathBuf;

use super::shared::change::Changed;
use super::shared::context::Context;
use super::shared::operations::{self, EditSteps};
use super::shared::recipe_flags::RecipeFlags;
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{shell, values};
use crate::step::StepSpec;

pub const COMMAND: Command = Command {
    name: "edit",
    group: Group::Change,
    usage: "OPS… | \"PROMPT\" | --recipe FILE",
    summary: "Change the picture: one step, its operations in the order typed",
    details: "All of a step happens or none of it. The answer gives the stats beside those before it, and warns \
              if the step clipped tones, enlarged the picture or changed nothing. Values compound from step to \
              step; to change one, use revise. --then starts another step: all of them happen or none, and one undo \
              takes them back. List the operations with: image help ops",
    examples: &[
        "image edit --brightness 10 --contrast 5",
        "image edit --crop 1:1 --resize 400 --sharpen",
        "image edit --blur 8 --in 50%x50%+0+0",
        "image edit --resize 80% --then --exposure -1 --in gradient:bottom",
    ],
    scope: Scope::Session,
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    #[command(flatten)]
    recipe: RecipeFlags,
    /// Taken only to explain that `save` and `apply` write files.
    #[arg(short, long, hide = true)]
    output: Option<PathBuf>,
}

fn run(
    context: &Context,
    Arguments { recipe, output }: Arguments,
    EditSteps(typed): EditSteps,
) -> Result<Changed> {
    if typed.0.is_empty() && recipe.recipe.is_none() {
        return Err(operations::no_operation(context));
    }
    if let Some(output) = output {
        let from_recipe = recipe.recipe.iter().flat_map(|path| ["--recipe".into(), shell::path_word(path)]);
        let edit = Suggestion::edit(from_recipe).args(typed.words());
        return Err(Error::usage("edit changes the session and writes no file.")
            .suggest("Edit, then save", edit.then(Suggestion::command("save").arg("-o").path(output))));
    }
    let steps = recipe.steps(context, typed)?;
    // A recipe is one step where it can be.
    let steps = if recipe.recipe.is_some() { steps.merged() } else { steps };
    recipe.check_paid_calls(context, &steps)?;

    let mut session = context.session()?;
    let before = session.stats();
    let outcome = session.change(&steps)?;
    let headline = match &outcome.steps[..] {
        [] => format!("No step added on {}", session.name()),
        [step] => format!("Step {} on {}: {}", step.number, session.name(), values::brief(&step.typed)),
        [first, .., last] => format!("Steps {} to {} on {}", first.number, last.number, session.name()),
    };
    let mut report =
        Changed::new(context, headline, &session.stored, before).with_steps(&session.stored, &outcome);
    if outcome.steps.is_empty() {
        let explained = context.notices().iter().any(Notice::is_warning);
        let warning = nothing_to_do(&steps.0);
        context.notify(Notice { fix: warning.fix.clone().filter(|_| !explained), ..warning });
        report.next = vec![report.state.save.clone()];
    }
    Ok(report)
}

fn nothing_to_do(specs: &[StepSpec]) -> Notice {
    let warning = |advice: &str| Notice::warning(NoticeCode::NoChange, format!("Nothing changed: {advice}"));
    let first = specs.iter().flat_map(|spec| &spec.calls).next();
    match first.and_then(|call| Some((call, call.operation().ok()?))) {
        Some((call, op)) if op.name == "saturation" => {
            warning("0 is neutral, and -100 is grey.").fix(call.suggest(-100))
        }
        Some((call, op)) if call.words() != op.example_words() => {
            warning("these values leave the picture as it is.").fix(op.example_command())
        }
        _ => warning("there was nothing for this step to do.").fix(Suggestion::command("analyze")),
    }
}
