//! `edit`: adds one step.

use std::path::PathBuf;

use super::{outcome, prompt};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::shell;
use crate::base::suggestion::Suggestion;
use crate::commands::request::join_os;
use crate::commands::steps::{self, RecipeFlags};
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::step::StepSpec;

pub const COMMAND: Command = Command {
    name: "edit",
    group: Group::Change,
    usage: "OPS… | \"PROMPT\" | --recipe FILE",
    summary: "Change the picture: one step, its operations in the order typed",
    details: "All of a step happens or none of it. The answer gives the stats beside those before it, and warns \
              if the step clipped tones, enlarged the picture or changed nothing. Values compound from step to \
              step; to change one, use revise. List the operations with: image help ops",
    examples: &[
        "image edit --brightness 10 --contrast 5",
        "image edit --crop 1:1 --resize 400 --sharpen",
        "image edit --blur 8 --in 50%x50%+0+0",
    ],
    takes_operations: true,
    on_session: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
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

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { recipe, output } = request.arguments()?;
    if let Some(output) = output {
        let commands =
            format!("image edit {} && image save -o {}", join_os(&request.words), shell::quote_path(&output));
        return Err(Error::usage("edit changes the session and writes no file.")
            .hint(format!("Edit, then save: {commands}")));
    }

    let typed = if recipe.recipe.is_some() && request.words.is_empty() {
        StepSpec::default()
    } else {
        prompt::spec(request, &request.words)?
    };
    let specs = steps::joined(recipe.steps(context, request, typed)?);
    recipe.check_one(context, &specs)?;
    let mut session = context.session()?;
    let before = session.stats();
    let outcome = session.edit(specs.clone())?;
    let headline = match &outcome.steps[..] {
        [] => format!("No step added on {}", session.name()),
        [step] => format!("Step {} on {}: {}", step.number, session.name(), state::brief(&step.typed)),
        [first, .., last] => format!("Steps {} to {} on {}", first.number, last.number, session.name()),
    };
    let mut report = outcome::report(context, headline, &session, &before, &outcome);
    if outcome.steps.is_empty() {
        let explained = report.notices.iter().any(Notice::is_warning);
        let warning = nothing_to_do(&specs);
        report.notices.push(Notice { fix: warning.fix.clone().filter(|_| !explained), ..warning });
        report.next.retain(|command| command != "image undo");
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
