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
use crate::guides::search::{Document, Hit, Ranking, rank};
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
    /// Whether anything here deals with most of the query. If not, the lists hold what comes nearest.
    found: bool,
    /// The words of the query that no guide, operation or command has.
    unknown_words: Vec<String>,
    guides: Vec<GuideEntry>,
    operations: Vec<OperationEntry>,
    commands: Vec<CommandEntry>,
}

fn run(_: &Context, Arguments { words }: Arguments) -> Result<Found> {
    let query = words.join(" ");
    let Matches { found, unknown_words, guides, operations, commands } = Matches::of(&query)?;
    Ok(Found {
        query,
        found,
        unknown_words,
        guides: guides.into_iter().map(Into::into).collect(),
        operations: operations.into_iter().map(Into::into).collect(),
        commands: commands.into_iter().map(Into::into).collect(),
    })
}

impl Report for Found {
    fn present(&self) -> Presentation {
        let query = values::quoted(&self.query);
        let mut text = Presentation::done(if self.found {
            format!("Best matches for {query}")
        } else {
            format!("Nothing here does {query}")
        });
        if !self.unknown_words.is_empty() {
            text.line(format!("No guide, operation or command mentions: {}", self.unknown_words.join(", ")));
        }
        if !self.found && self.guides.len() + self.operations.len() + self.commands.len() > 0 {
            text.line("These match only some of its words:");
        }
        let row = |command: &Suggestion, summary: &str| (command.to_string(), format!("# {summary}"));
        let reading = |guide: &GuideEntry| Suggestion::command("read").arg(guide.name);
        let guides = self.guides.iter().map(|guide| row(&reading(guide), &guide.description));
        let operations = self.operations.iter().map(|op| row(&op.example, op.summary));
        let commands = self.commands.iter().map(|command| {
            let example = command.examples.first().and_then(|line| line.split("  #").next());
            let example = example.and_then(Suggestion::parse).unwrap_or(Suggestion::help(command.name));
            row(&example, command.summary)
        });
        text.lines.extend(pages::section("Commands", commands.collect()));
        text.lines.extend(pages::section("Operations", operations.collect()));
        text.lines.extend(pages::section("Guides", guides.collect()));
        text.next = match self.guides.first().filter(|_| self.found) {
            Some(guide) => vec![reading(guide)],
            None => vec![Suggestion::command("read"), Suggestion::help("ops")],
        };
        text
    }
}

/// The best of each kind, best first.
struct Matches {
    found: bool,
    unknown_words: Vec<String>,
    guides: Vec<&'static Guide>,
    operations: Vec<&'static Op>,
    commands: Vec<&'static Command>,
}

impl Matches {
    fn of(query: &str) -> Result<Self> {
        let guides: Vec<_> = guides::ALL.iter().collect();
        let (operations, commands): (Vec<_>, Vec<_>) = (ops::all().collect(), commands::all().collect());
        let flags = |command: &Command| {
            let rows =
                pages::argument_rows(command).into_iter().map(|(flag, help)| format!(" {flag} {help}"));
            command.details.to_string() + &rows.collect::<String>()
        };
        let flags: Vec<String> = commands.iter().copied().map(flags).collect();
        let keywords = |command: &&Command| format!("{}, {}", command.aliases.join(", "), command.keywords);
        let keywords: Vec<String> = commands.iter().map(keywords).collect();
        let document = |name, keywords, summary, body| Document { name, keywords, summary, body };
        let mut documents: Vec<_> = guides
            .iter()
            .map(|guide| document(guide.name, guide.keywords(), guide.description(), guide.body()))
            .collect();
        documents.extend(operations.iter().map(|op| document(op.name, op.keywords, op.summary, op.details)));
        documents.extend(
            commands
                .iter()
                .zip(flags.iter().zip(&keywords))
                .map(|(command, (flags, keywords))| document(command.name, keywords, command.summary, flags)),
        );
        let Ranking { hits, is_answered: found, unknown } = rank(query, &documents)?;
        let limit = |usual: usize| if found { usual } else { 1 };
        Ok(Self {
            found,
            unknown_words: unknown,
            commands: best(&hits, &commands, guides.len() + operations.len(), limit(2), 0.35),
            operations: best(&hits, &operations, guides.len(), limit(5), 0.2),
            guides: best(&hits, &guides, 0, limit(3), 0.1),
        })
    }
}

/// Up to `limit` of the best of `kind`, whose documents begin at `start`. It leaves out what is far
/// behind the first of them, or has less than `share` of the best score of all.
fn best<T: Copy>(hits: &[Hit], kind: &[T], start: usize, limit: usize, share: f32) -> Vec<T> {
    let matches = hits.iter().filter_map(|hit| Some((*kind.get(hit.index.checked_sub(start)?)?, hit.score)));
    let floor = matches.clone().next().map_or(0.0, |(_, score)| (score * 0.3).max(hits[0].score * share));
    matches.filter(|&(_, score)| score >= floor).take(limit).map(|(item, _)| item).collect()
}
