//! `search`: finds guides, operations and commands from a user's own words.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::pages::{self, CommandEntry, GuideEntry, OperationEntry};
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Handler};
use crate::base::error::Result;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::commands;
use crate::guides::search::{Document, rank};
use crate::guides::{self, Guide};
use crate::ops::{self, Op};

pub const COMMAND: Command = Command {
    name: "search",
    aliases: &["find"],
    usage: "\"TOPIC\"",
    summary: "Find guides and operations for a problem, in your own words",
    examples: &["image search 'too dark'", "image search smaller file"],
    featured: true,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// What you want to do, or what is wrong
    #[arg(required = true, allow_hyphen_values = true, value_name = "TOPIC")]
    words: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    #[serde(skip)]
    query: String,
    guides: Vec<GuideEntry>,
    operations: Vec<OperationEntry>,
    commands: Vec<CommandEntry>,
}

fn run(_: &Context, Arguments { words }: Arguments) -> Result<Found> {
    let query = words.join(" ");
    let Matches { guides, operations, commands } = Matches::of(&query)?;
    Ok(Found {
        query,
        guides: guides.into_iter().map(Into::into).collect(),
        operations: operations.into_iter().map(Into::into).collect(),
        commands: commands.into_iter().map(Into::into).collect(),
    })
}

impl Report for Found {
    fn present(&self) -> Presentation {
        let nothing = self.guides.is_empty() && self.operations.is_empty() && self.commands.is_empty();
        let verdict = if nothing { "Nothing found" } else { "Best matches" };
        let mut text = Presentation::done(format!("{verdict} for {}", values::quoted(&self.query)));
        let row = |command: &Suggestion, summary: &str| (command.to_string(), format!("# {summary}"));
        let reading = |guide: &GuideEntry| Suggestion::command("read").arg(guide.name);
        let guides = self.guides.iter().map(|guide| row(&reading(guide), &guide.description));
        let operations = self.operations.iter().map(|op| row(&op.example, op.summary));
        let commands =
            self.commands.iter().map(|command| row(&Suggestion::help(command.name), command.summary));
        text.lines.extend(pages::section("Guides", guides.collect()));
        text.lines.extend(pages::section("Operations", operations.collect()));
        text.lines.extend(pages::section("Commands", commands.collect()));
        text.next = match self.guides.first() {
            Some(guide) => vec![reading(guide)],
            None => vec![Suggestion::command("read"), Suggestion::help("ops")],
        };
        text
    }
}

/// The best of each kind, best first.
struct Matches {
    guides: Vec<&'static Guide>,
    operations: Vec<&'static Op>,
    commands: Vec<&'static Command>,
}

impl Matches {
    fn of(query: &str) -> Result<Self> {
        let guides: Vec<_> = guides::ALL.iter().collect();
        let (operations, commands): (Vec<_>, Vec<_>) = (ops::all().collect(), commands::all().collect());
        let flags = |command| pages::argument_rows(command).into_iter().map(|(flag, _)| flag + " ").collect();
        let flags: Vec<String> = commands.iter().copied().map(flags).collect();
        let document = |name, keywords, summary, body| Document { name, keywords, summary, body };
        let mut documents: Vec<_> = guides
            .iter()
            .map(|guide| document(guide.name, guide.keywords(), guide.description(), guide.body()))
            .collect();
        documents.extend(operations.iter().map(|op| document(op.name, op.keywords, op.summary, "")));
        documents.extend(
            commands
                .iter()
                .zip(&flags)
                .map(|(command, flags)| document(command.name, "", command.summary, flags)),
        );
        let ranked = rank(query, &documents)?;
        Ok(Self {
            commands: best(&ranked, &commands, guides.len() + operations.len(), 2, 0.35),
            operations: best(&ranked, &operations, guides.len(), 5, 0.2),
            guides: best(&ranked, &guides, 0, 3, 0.0),
        })
    }
}

/// At `most` the best few of `kind`, whose documents begin at `start`. It leaves out what is far
/// behind the first of them, or has less than `share` of the best score of all.
fn best<T: Copy>(ranked: &[(usize, f32)], kind: &[T], start: usize, most: usize, share: f32) -> Vec<T> {
    let matches =
        ranked.iter().filter_map(|&(place, score)| Some((*kind.get(place.checked_sub(start)?)?, score)));
    let floor = matches.clone().next().map_or(0.0, |(_, score)| (score * 0.3).max(ranked[0].1 * share));
    matches.filter(|&(_, score)| score >= floor).take(most).map(|(item, _)| item).collect()
}
