//! `history`: the steps in effect, and what can be redone.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::base::error::Result;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::session::{Change, Step};

const LISTED: usize = 20;

pub const COMMAND: Command = Command {
    name: "history",
    aliases: &["log", "steps"],
    group: Group::Look,
    usage: "[--all] [--html FILE]",
    summary: "List the steps, ready to paste, with the stats after each",
    details: "--html also writes one self-contained web page with each step's picture and a slider between before \
              and after. The page shows the original, so take care after a crop or a redaction.",
    examples: &["image history", "image history --all", "image history --html steps.html"],
    consent: "overwrite the file that --html names",
    on_session: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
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

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { all, html } = request.arguments()?;
    let session = context.session()?;
    let record = session.record();
    let steps = session.steps();
    let mut report =
        Report::done(format!("{} has {} in effect", session.name(), state::count(steps.len(), "step")));
    state::identify(&mut report, &session);
    let most = if all { usize::MAX } else { LISTED };
    let hidden = steps.len().saturating_sub(most);
    report.line(format!("0  original  # {}", state::stats_summary(&record.origin.stats)));
    if hidden > 0 {
        report.line(format!("…  {} left out; list them with --all", state::count(hidden, "earlier step")));
    }
    for step in &steps[hidden..] {
        let typed = step.typed.to_string();
        let resolved = step.resolved.to_string();
        let chosen = if resolved == typed || resolved.is_empty() {
            String::new()
        } else {
            format!("; resolved to {resolved}")
        };
        report.line(format!("{}  {typed}  # {}{chosen}", step.number, state::stats_summary(&step.stats)));
    }
    let redoable = record.history.redoable();
    if !redoable.is_empty() {
        report.line(format!("Can be redone ({}):", redoable.len()));
        report.lines.extend(redoable.iter().take(most).map(|change| format!("  {}", change.describe())));
        report.next.push("image redo".into());
    }
    report.set("original", record.origin.stats);
    report.set("steps", steps.iter().copied().map(step_json).collect::<Vec<_>>());
    report.set("redo", redoable.iter().map(change_json).collect::<Vec<_>>());
    report.next.extend(steps.last().map(|step| format!("image revise {} --drop", step.number)));
    report.next.push("image show".into());
    if let Some(path) = html {
        super::page::write(context, &session, &path, &mut report)?;
    }
    Ok(report)
}

fn step_json(step: &Step) -> Value {
    let typed = step.typed.to_string();
    let resolved = step.resolved.to_string();
    json!({ "step": step.number, "operations": typed, "resolved": resolved, "stats": step.stats })
}

fn change_json(change: &Change) -> Value {
    json!({ "change": change.describe(), "steps": change.steps.iter().map(step_json).collect::<Vec<_>>() })
}
