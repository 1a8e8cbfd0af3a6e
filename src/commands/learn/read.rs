//! `read`: prints a guide, or lists them.

use super::pages;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::{shell, values};
use crate::commands::{self, Command, Context, Report, Request};
use crate::guides::{self, Guide};
use crate::ops;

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
    let Arguments { words } = request.arguments()?;
    let name = words.join("-").to_lowercase().replace([' ', '_'], "-").replace("colour", "color");
    if name.is_empty() {
        return Ok(list());
    }
    let name = name.trim_end_matches(".md");
    let guide = find(name).ok_or_else(|| unknown(name))?;
    let mut report = Report::page(guide.body());
    report.set("name", guide.name);
    report.set("description", guide.description());
    Ok(report)
}

fn list() -> Report {
    let lines = guides::ALL.iter().map(|guide| format!("{}  {}", guide.name, guide.description())).collect();
    let next = vec![format!("image read {}", guides::ALL[0].name)];
    let mut report = Report { lines, next, ..Report::default() };
    report.set("guides", guides::ALL.iter().map(pages::guide_json).collect::<Vec<_>>());
    report
}

/// The guide called `name`, or else the only one whose name holds it.
fn find(name: &str) -> Option<&'static Guide> {
    let stem = name.strip_suffix('s').unwrap_or(name);
    let partly: Vec<&Guide> =
        guides::ALL.iter().filter(|guide| stem.len() >= 3 && guide.name.contains(stem)).collect();
    match partly[..] {
        [only] => Some(only),
        _ => guides::ALL.iter().find(|guide| guide.name == name),
    }
}

fn unknown(name: &str) -> Error {
    let hint = match values::nearest(name, guides::ALL.iter().map(|guide| guide.name)) {
        _ if ops::find(name).is_some() || commands::find(name).is_some() => {
            format!("That has a page of help: image help {name}")
        }
        Some(meant) => format!("Did you mean: image read {meant}"),
        None => format!("List them with image read, or try: image search {}", shell::quote(name)),
    };
    Error::new(Code::UnknownGuide, format!("There is no guide {}.", values::quoted(name))).hint(hint)
}
