//! `read`: prints a guide, or lists them.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::pages::GuideEntry;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Handler};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::guides::{self, Guide};
use crate::{commands, ops};

pub const COMMAND: Command = Command {
    name: "read",
    aliases: &["guide", "guides"],
    usage: "[GUIDE]",
    summary: "Print a guide, or list them all",
    examples: &["image read quick-fix", "image read"],
    featured: true,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The guide's name, or enough of it to tell which
    #[arg(value_name = "GUIDE")]
    words: Vec<String>,
}

/// One guide, or the list of all.
#[derive(Serialize, JsonSchema)]
struct Guides {
    #[serde(flatten)]
    guide: Option<GuideText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    guides: Vec<GuideEntry>,
}

#[derive(Serialize, JsonSchema)]
struct GuideText {
    text: String,
    #[serde(flatten)]
    entry: GuideEntry,
}

fn run(_: &Context, Arguments { words }: Arguments) -> Result<Guides> {
    let name = words.join("-").to_lowercase().replace([' ', '_'], "-").replace("colour", "color");
    if name.is_empty() {
        return Ok(Guides { guide: None, guides: guides::ALL.iter().map(Into::into).collect() });
    }
    let name = name.trim_end_matches(".md");
    let guide = find(name).ok_or_else(|| unknown(name))?;
    Ok(Guides {
        guide: Some(GuideText { text: guide.body().into(), entry: guide.into() }),
        guides: Vec::new(),
    })
}

impl Report for Guides {
    fn present(&self) -> Presentation {
        if let Some(guide) = &self.guide {
            return Presentation::page(&guide.text);
        }
        let lines =
            self.guides.iter().map(|guide| format!("{}  {}", guide.name, guide.description)).collect();
        let next =
            self.guides.iter().take(1).map(|guide| Suggestion::command("read").arg(guide.name)).collect();
        Presentation { lines, next, ..Presentation::default() }
    }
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
    let error = Error::new(Code::UnknownGuide, format!("There is no guide {}.", values::quoted(name)));
    match values::nearest(name, guides::ALL.iter().map(|guide| guide.name)) {
        _ if ops::find(name).is_some() || commands::find(name).is_some() => {
            error.suggest("That has a page of help", Suggestion::help(name))
        }
        Some(meant) => error.suggest("Did you mean", Suggestion::command("read").arg(meant)),
        None => error.suggest("List them with image read, or try", Suggestion::command("search").arg(name)),
    }
}
