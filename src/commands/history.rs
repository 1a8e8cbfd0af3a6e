//! `history`: the steps in effect, and what can be redone.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::Position;
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::disk::{Durability, describe_bytes};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::session::workspace::paths;
use crate::session::{Change, Session, Step};

const LISTED: usize = 20;

pub const COMMAND: Command = Command {
    name: "history",
    aliases: &["log", "steps"],
    group: Group::Look,
    usage: "[--all] [--html FILE]",
    summary: "List the steps, ready to paste, with the stats after each",
    details: "--html also writes one self-contained web page with each step's picture and a slider between before \
              and after. The page shows the original, so take care after a crop or a redaction.",
    keywords: "steps so far, log",
    examples: &["image history", "image history --all", "image history --html steps.html"],
    consent: "overwrite the file that --html names",
    scope: Scope::Session,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// List every step, not only the last 20
    #[arg(long)]
    all: bool,
    /// Also write the steps, with their pictures, as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct History {
    #[serde(flatten)]
    position: Position,
    original: Stats,
    steps: Vec<StepEntry>,
    redo: Vec<Undone>,
    #[serde(flatten)]
    page: Option<WebPage>,
    /// How many steps the text lists.
    #[serde(skip)]
    listed: usize,
}

#[derive(Serialize, JsonSchema)]
struct StepEntry {
    step: u32,
    operations: String,
    resolved: String,
    stats: Stats,
}

#[derive(Serialize, JsonSchema)]
struct Undone {
    change: String,
    steps: Vec<StepEntry>,
}

#[derive(Serialize, JsonSchema)]
struct WebPage {
    path: ShownPath,
    bytes: u64,
    #[serde(skip)]
    standard_output: Option<Vec<u8>>,
}

fn run(context: &Context, Arguments { all, html }: Arguments) -> Result<History> {
    let session = context.session()?.stored;
    let undone = |change: &Change| Undone {
        change: change.describe(),
        steps: change.steps.iter().map(entry).collect(),
    };
    Ok(History {
        position: Position::of(&session),
        original: session.record().origin.stats,
        steps: session.steps().into_iter().map(entry).collect(),
        redo: session.record().history.redoable().iter().map(undone).collect(),
        page: html.map(|typed| write_page(context, &session, &typed)).transpose()?,
        listed: if all { usize::MAX } else { LISTED },
    })
}

fn entry(step: &Step) -> StepEntry {
    StepEntry {
        step: step.number,
        operations: step.typed.to_string(),
        resolved: step.resolved.to_string(),
        stats: step.stats,
    }
}

/// `typed` may be `-`.
fn write_page(context: &Context, session: &Session, typed: &Path) -> Result<WebPage> {
    let path = (typed != "-").then(|| context.output_path(typed)).transpose()?;
    path.iter().try_for_each(|path| context.check_overwrite(path))?;
    let html = session.web_page()?.into_bytes();
    if let Some(path) = &path {
        context.notify_all(paths::store(path, &html, Durability::Synced)?);
    }
    let message =
        "The page shows the original, with anything that a step cropped or redacted. Share it with care.";
    context.notify(Notice::warning(NoticeCode::ShowsOriginal, message));
    Ok(WebPage {
        path: path.as_deref().unwrap_or(typed).into(),
        bytes: html.len() as u64,
        standard_output: path.is_none().then_some(html),
    })
}

impl Report for History {
    fn present(&self) -> Presentation {
        let steps = values::count(self.steps.len(), "step");
        let mut text = Presentation::done(format!("{} has {steps} in effect", self.position.session));
        text.line(format!("0  original  # {}", self.original.summary()));
        let hidden = self.steps.len().saturating_sub(self.listed);
        if hidden > 0 {
            text.line(format!("…  {} left out; list them with --all", values::count(hidden, "earlier step")));
        }
        for StepEntry { step, operations, resolved, stats } in &self.steps[hidden..] {
            let same = resolved == operations || resolved.is_empty();
            let chosen = if same { String::new() } else { format!("; resolved to {resolved}") };
            text.line(format!("{step}  {operations}  # {}{chosen}", stats.summary()));
        }
        if !self.redo.is_empty() {
            text.line(format!("Can be redone ({}):", self.redo.len()));
            text.lines
                .extend(self.redo.iter().take(self.listed).map(|undone| format!("  {}", undone.change)));
            text.next.push(Suggestion::command("redo"));
        }
        text.next
            .extend(self.steps.last().map(|last| Suggestion::command("revise").arg(last.step).arg("--drop")));
        text.next.push(Suggestion::command("show"));
        if let Some(page) = &self.page {
            text.line(format!("Page: {} ({})", page.path, describe_bytes(page.bytes)));
            text.output = page.standard_output.clone();
        }
        text
    }
}
