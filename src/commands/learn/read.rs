//! `read`: prints a guide, or lists them.

use serde_json::json;

use crate::commands::{self, Command, Context, Report, Request};
use crate::error::{Error, Result, Status};
use crate::guides::{self, Guide};
use crate::{ops, shell, values};

pub const COMMAND: Command = Command {
    name: "read",
    aliases: &["guide", "guides"],
    usage: "[GUIDE]",
    summary: "Print a guide, or list them all",
    examples: &["image read quick-fix", "image read"],
    featured: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The guide's name, or enough of it to tell which
    #[arg(value_name = "GUIDE")]
    words: Vec<String>,
}

fn run(_: &Context, request: &Request) -> Result<Report> {
    let name = request
        .arguments::<Arguments>()?
        .words
        .join("-")
        .to_lowercase()
        .replace([' ', '_'], "-")
        .replace("colour", "color");
    if name.is_empty() {
        let lines =
            guides::ALL.iter().map(|guide| format!("{}  {}", guide.name, guide.description())).collect();
        let mut report = Report { lines, ..Report::default() };
        report.set(
            "guides",
            guides::ALL
                .iter()
                .map(|guide| json!({ "name": guide.name, "description": guide.description() }))
                .collect::<Vec<_>>(),
        );
        report.next = vec![format!("image read {}", guides::ALL[0].name)];
        return Ok(report);
    }
    let guide = find(name.trim_end_matches(".md"))?;
    let mut report = Report::page(guide.body());
    report.set("name", guide.name);
    report.set("description", guide.description());

    Ok(report)
}

fn find(name: &str) -> Result<&'static Guide> {
    let stem = name.strip_suffix('s').unwrap_or(name);
    let partly: Vec<&Guide> =
        guides::ALL.iter().filter(|guide| stem.len() >= 3 && guide.name.contains(stem)).collect();
    guides::ALL
        .iter()
        .find(|guide| guide.name == name)
        .or(partly.first().copied().filter(|_| partly.len() == 1))
        .ok_or_else(|| {
            let hint = match values::nearest(name, guides::ALL.iter().map(|guide| guide.name)) {
                _ if ops::find(name).is_some() || commands::find(name).is_some() => {
                    format!("That has a page of help: image help {name}")
                }
                Some(meant) => format!("Did you mean: image read {meant}"),
                None => format!("List them with image read, or try: image search {}", shell::quote(name)),
            };
            Error::new(Status::Usage, "UNKNOWN_GUIDE", format!("There is no guide {}.", values::cite(name)))
                .hint(hint)
        })
}
