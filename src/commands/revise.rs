//! `revise`: replaces or drops one step and replays the later ones.

use std::ffi::OsString;

use super::shared::change::Changed;
use super::shared::context::Context;
use super::shared::operations::{self, EditSteps, Operations};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::error::Result;
use crate::base::values;
use crate::step::StepSpec;

pub const COMMAND: Command = Command {
    name: "revise",
    group: Group::Change,
    usage: "STEP (OPS… | --drop)",
    summary: "Replace or drop one step, and replay the later ones",
    details: "The step keeps its number, and later steps keep the values they resolved to. It is refused before \
              a step that called a service, or if it would move the pixels under a later step's coordinates. \
              Undo takes a revision back.",
    examples: &["image revise 1 --brightness 5", "image revise 1 --drop"],
    scope: Scope::Session,
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Remove the step instead of replacing it
    #[arg(long, alias = "delete")]
    drop: bool,
}

struct Revision {
    number: u32,
    replacement: Option<StepSpec>,
    /// `--remove` stood alone, where it is no operation but another word for `--drop`.
    removed: bool,
}

impl Operations for Revision {
    fn read(context: &Context, words: &[OsString]) -> Result<Self> {
        let removed = words.len() == 2 && words.iter().any(|word| word == "--remove");
        let words: Vec<OsString> =
            words.iter().filter(|word| !(removed && *word == "--remove")).cloned().collect();
        let number = words.first().and_then(|word| word.to_str()?.parse().ok());
        let number = number
            .ok_or_else(|| context.misuse("revise takes a step's number first; image history lists them."))?;
        let mut steps = if words.len() > 1 { EditSteps::parse(context, &words[1..])?.0 } else { Vec::new() };
        if steps.len() > 1 {
            return Err(context.misuse("revise replaces one step with one step, so it takes no --then."));
        }
        Ok(Self { number, replacement: steps.pop(), removed })
    }
}

fn run(context: &Context, Arguments { drop }: Arguments, revision: Revision) -> Result<Changed> {
    let Revision { number, replacement, removed } = revision;
    match (&replacement, drop || removed) {
        (Some(_), true) => return Err(context.misuse("revise takes operations or --drop, not both.")),
        (None, false) => return Err(operations::no_operation(context)),
        _ => {}
    }
    let mut session = context.session()?.stored;
    let before = session.stats();
    let later = session.steps().len() - session.index_of(number)? - 1;
    let mut headline = match &replacement {
        Some(spec) => format!("Revised step {number} on {}: {}", session.name(), values::brief(spec)),
        None => format!("Dropped step {number} on {}", session.name()),
    };
    if later > 0 {
        headline += &format!("; replayed {}", values::count(later, "later step"));
    }
    let outcome = session.revise(number, replacement)?;
    Ok(Changed::new(context, headline, &session, before).with_steps(&session, &outcome))
}
