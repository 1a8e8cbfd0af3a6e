//! `revise`: replaces or drops one step and replays the later ones.

use super::{outcome, prompt};
use crate::base::error::Result;
use crate::commands::{Command, Context, Group, Report, Request, state};

pub const COMMAND: Command = Command {
    name: "revise",
    group: Group::Change,
    usage: "STEP (OPS… | --drop)",
    summary: "Replace or drop one step, and replay the later ones",
    details: "The step keeps its number, and later steps keep the values they resolved to. It is refused before \
              a step that called a service, or if it would move the pixels under a later step's coordinates. \
              Undo takes a revision back.",
    examples: &["image revise 1 --brightness 5", "image revise 1 --drop"],
    takes_operations: true,
    on_session: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Remove the step instead of replacing it
    #[arg(long, aliases = ["delete", "remove"])]
    drop: bool,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { drop } = request.arguments()?;
    let number = request.words.first().and_then(|word| word.to_str()?.parse::<u32>().ok());
    let number = number
        .ok_or_else(|| request.misuse("revise takes a step's number first; image history lists them."))?;
    let spec = match (&request.words[1..], drop) {
        ([], true) => None,
        (_, true) => return Err(request.misuse("revise takes operations or --drop, not both.")),
        (words, false) => Some(prompt::spec(request, words)?),
    };
    let mut session = context.session()?;
    let index = session.index_of(number)?;
    let before = session.stats();
    let later = session.steps().len() - index - 1;
    let mut headline = match &spec {
        Some(spec) => format!("Revised step {number} on {}: {}", session.name(), state::brief(spec)),
        None => format!("Dropped step {number} on {}", session.name()),
    };
    if later > 0 {
        headline += &format!("; replayed {}", state::count(later, "later step"));
    }
    let outcome = session.revise(number, spec)?;
    Ok(outcome::report(context, headline, &session, &before, &outcome))
}
