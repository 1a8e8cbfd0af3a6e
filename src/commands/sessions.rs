//! `sessions`: lists every session and the disk that it uses.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler};
use crate::analysis::stats::Stats;
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::Result;
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::session::{Home, Record};

pub const COMMAND: Command = Command {
    name: "sessions",
    aliases: &["list", "ls"],
    group: Group::Finish,
    summary: "List the sessions, the most recently used first, with their disk use",
    usage: "[--all]",
    examples: &["image sessions"],
    handler: &Handler(run),
    ..Command::BASE
};

/// What else the data folder holds is worth a line from this size on.
const NOTABLE_BYTES: u64 = 1_000_000;

/// The sessions that the text lists without `--all`.
const MAX_LINES: usize = 20;

#[derive(clap::Args)]
struct Arguments {
    /// List every session, not just the 20 last used
    #[arg(long)]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
struct Sessions {
    #[serde(skip)]
    all: bool,
    sessions: Vec<Entry>,
    bytes: u64,
    #[serde(skip)]
    folder: ShownPath,
    #[serde(skip)]
    other_usage: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    name: String,
    current: bool,
    bytes: u64,
    #[serde(flatten)]
    progress: Option<Progress>,
    /// Why it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Progress {
    source: String,
    step: u32,
    unsaved: bool,
    #[serde(skip)]
    line: String,
}

fn run(context: &Context, Arguments { all }: Arguments) -> Result<Sessions> {
    let home = &context.home;
    home.sweep();
    let current = context.named_session().or_else(|| Some(home.current(&context.here).ok()?.0));
    let entry = |name: String| {
        let record = home.record(&name);
        Entry {
            current: current.as_ref() == Some(&name),
            bytes: bytes_under(&home.session_folder(&name)),
            progress: record.as_ref().ok().map(progress),
            problem: record.err().map(|error| error.message),
            name,
        }
    };
    let sessions: Vec<Entry> = home.names().into_iter().map(entry).collect();
    let bytes = sessions.iter().map(|entry| entry.bytes).sum();
    Ok(Sessions { all, sessions, bytes, folder: home.folder().into(), other_usage: other_usage_line(home) })
}

fn progress(record: &Record) -> Progress {
    let Stats { width, height, .. } = record.stats();
    let step = record.history.number();
    let source = record.origin.source.to_string();
    let unsaved = record.unsaved();
    let line = format!(
        "step {step}, {width}x{height}, {}, from {source}",
        unsaved.as_deref().unwrap_or("nothing unsaved")
    );
    Progress { source, step, unsaved: unsaved.is_some(), line }
}

impl Report for Sessions {
    fn present(&self) -> Presentation {
        let count = values::count(self.sessions.len(), "session");
        let mut text =
            Presentation::done(format!("{count} using {} in {}", describe_bytes(self.bytes), self.folder));
        let is_listed = |(index, entry): &(usize, &Entry)| self.all || *index < MAX_LINES || entry.current;
        let listed: Vec<_> = self.sessions.iter().enumerate().filter(is_listed).collect();
        for (_, Entry { name, current, bytes, progress, problem }) in &listed {
            let state = progress
                .as_ref()
                .map(|progress| &progress.line)
                .or(problem.as_ref())
                .cloned()
                .unwrap_or_default();
            text.line(format!(
                "{} {name} ({}): {state}",
                if *current { '*' } else { ' ' },
                describe_bytes(*bytes)
            ));
        }
        if listed.len() < self.sessions.len() {
            text.line(format!("  … and {} more", self.sessions.len() - listed.len()));
            text.next.push(Suggestion::command("sessions").arg("--all"));
        }
        text.lines.extend(self.other_usage.clone());
        let other = self.sessions.iter().find(|entry| !entry.current && entry.problem.is_none());
        text.next.extend(other.map(|entry| Suggestion::command("use").arg(&entry.name)));
        if self.sessions.is_empty() {
            text.line("Start with: image open <path>");
        } else {
            text.next.push(Suggestion::command("clean"));
        }
        text
    }
}

/// The line on the large things in the data folder that belong to no session.
fn other_usage_line(home: &Home) -> Option<String> {
    let sizes =
        ["models", "paid", "set-aside", "views"].map(|name| (bytes_under(&home.folder().join(name)), name));
    let notable = sizes.iter().filter(|(bytes, _)| *bytes >= NOTABLE_BYTES);
    let parts: Vec<_> =
        notable.map(|(bytes, name)| format!("{} in {name}", describe_bytes(*bytes))).collect();
    (!parts.is_empty()).then(|| format!("Besides those: {}", parts.join(", ")))
}
