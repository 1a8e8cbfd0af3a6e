//! `search`: finds guides, operations and commands from a user's own words.

use serde_json::json;

use super::pages;
use crate::commands::{self, Command, Context, Report, Request};
use crate::error::Result;
use crate::guides::search::{Document, rank};
use crate::{guides, ops, values};

pub const COMMAND: Command = Command {
    name: "search",
    aliases: &["find"],
    usage: "\"TOPIC\"",
    summary: "Find guides and operations for a problem, in your own words",
    examples: &["image search 'too dark'", "image search smaller file"],
    featured: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// What you want to do, or what is wrong
    #[arg(required = true, allow_hyphen_values = true, value_name = "TOPIC")]
    words: Vec<String>,
}

fn run(_: &Context, request: &Request) -> Result<Report> {
    let query = request.arguments::<Arguments>()?.words.join(" ");
    let (operations, commands): (Vec<_>, Vec<_>) = (ops::all().collect(), commands::all().collect());
    let flags: Vec<String> = commands
        .iter()
        .map(|command| pages::argument_rows(command).into_iter().map(|(flag, _)| flag + " ").collect())
        .collect();
    let documents = [
        guides::ALL
            .iter()
            .map(|guide| Document {
                name: guide.name,
                keywords: guide.keywords(),
                summary: guide.description(),
                body: guide.body(),
            })
            .collect::<Vec<_>>(),
        operations
            .iter()
            .map(|op| Document { name: op.name, keywords: op.keywords, summary: op.summary, body: "" })
            .collect(),
        commands
            .iter()
            .zip(&flags)
            .map(|(command, flags)| Document {
                name: command.name,
                keywords: "",
                summary: command.summary,
                body: flags,
            })
            .collect(),
    ];
    let sizes = documents.each_ref().map(Vec::len);
    let ranked = rank(&query, &documents.into_iter().flatten().collect::<Vec<_>>())?;
    // The best of one kind, leaving out what is far behind it or behind the best of all.
    let best = |kind: usize, most: usize, share_of_best: f32| -> Vec<usize> {
        let start: usize = sizes[..kind].iter().sum();
        let matches = ranked.iter().filter(|(place, _)| (start..start + sizes[kind]).contains(place));
        let floor =
            matches.clone().next().map_or(0.0, |(_, score)| (score * 0.3).max(ranked[0].1 * share_of_best));
        matches.filter(|(_, score)| *score >= floor).take(most).map(|(place, _)| place - start).collect()
    };
    let guides: Vec<_> = best(0, 3, 0.0).into_iter().map(|place| &guides::ALL[place]).collect();
    let operations: Vec<_> = best(1, 5, 0.2).into_iter().map(|place| operations[place]).collect();
    let commands: Vec<_> = best(2, 2, 0.35).into_iter().map(|place| commands[place]).collect();

    let mut report = Report::done(format!(
        "{} for {}",
        if ranked.is_empty() { "Nothing found" } else { "Best matches" },
        values::cite(&query)
    ));
    report.lines = [
        pages::section(
            "Guides",
            guides
                .iter()
                .map(|guide| (format!("image read {}", guide.name), format!("# {}", guide.description())))
                .collect(),
        ),
        pages::section(
            "Operations",
            operations.iter().map(|op| (op.example_command(), format!("# {}", op.summary))).collect(),
        ),
        pages::section(
            "Commands",
            commands
                .iter()
                .map(|command| (format!("image help {}", command.name), format!("# {}", command.summary)))
                .collect(),
        ),
    ]
    .concat();
    report.set(
        "guides",
        guides
            .iter()
            .map(|guide| json!({ "name": guide.name, "description": guide.description() }))
            .collect::<Vec<_>>(),
    );
    report.set("operations", operations.iter().map(|op| pages::operation_json(op)).collect::<Vec<_>>());
    report.set("commands", commands.iter().map(|command| pages::command_json(command)).collect::<Vec<_>>());
    report.next = guides.first().map_or(vec!["image read".into(), "image help ops".into()], |guide| {
        vec![format!("image read {}", guide.name)]
    });
    Ok(report)
}
