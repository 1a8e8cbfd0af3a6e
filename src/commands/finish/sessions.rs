//! `sessions`: lists every session and the disk that it uses.

use serde_json::{Value, json};

use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::Result;
use crate::base::shell;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::session::{Home, Record};

pub const COMMAND: Command = Command {
    name: "sessions",
    aliases: &["list", "ls"],
    group: Group::Finish,
    summary: "List the sessions, the most recently used first, with their disk use",
    examples: &["image sessions"],
    run,
    ..Command::BASE
};

/// What else the data folder holds is worth a line from this size on.
const NOTABLE_BYTES: u64 = 1_000_000;

fn run(context: &Context, _: &Request) -> Result<Report> {
    let home = &context.home;
    home.sweep();
    let current = context.named_session().or_else(|| Some(home.current(&context.here).ok()?.0));
    let mut report = Report::default();
    let mut sessions = Vec::new();
    let mut total = 0;
    for name in home.names() {
        let bytes = bytes_under(&home.session_folder(&name));
        let is_current = current.as_ref() == Some(&name);
        let mut entry = json!({ "name": name, "current": is_current, "bytes": bytes });
        let mark = if is_current { '*' } else { ' ' };
        let standing = standing(home.record(&name), &mut entry);
        report.line(format!("{mark} {name} ({}): {standing}", describe_bytes(bytes)));
        if !is_current && report.next.is_empty() && entry["problem"].is_null() {
            report.next.push(format!("image use {}", shell::quote(&name)));
        }
        sessions.push(entry);
        total += bytes;
    }
    let count = state::count(sessions.len(), "session");
    report.headline = format!("{count} using {} in {}", describe_bytes(total), home.folder().display());
    report.lines.extend(besides(home));
    if sessions.is_empty() {
        report.line("Start with: image open <path>");
    } else {
        report.next.push("image clean".into());
    }
    report.set("sessions", sessions);
    report.set("bytes", total);
    Ok(report)
}

/// Where a session stands, in words and as further fields of its `entry`.
fn standing(record: Result<Record>, entry: &mut Value) -> String {
    let record = match record {
        Ok(record) => record,
        Err(error) => {
            entry["problem"] = json!(error.message);
            return error.message;
        }
    };
    let step = record.history.number();
    let unsaved = record.unsaved();
    let source = &record.origin.source;
    entry["source"] = json!(source);
    entry["step"] = json!(step);
    entry["unsaved"] = json!(unsaved.is_some());
    let stats = record.stats();
    let unsaved = unsaved.unwrap_or("nothing unsaved".into());
    format!("step {step}, {}x{}, {unsaved}, from {source}", stats.width, stats.height)
}

/// The line on the large things in the data folder that belong to no session.
fn besides(home: &Home) -> Option<String> {
    let sizes =
        ["models", "paid", "set-aside", "views"].map(|name| (bytes_under(&home.folder().join(name)), name));
    let notable = sizes.iter().filter(|(bytes, _)| *bytes >= NOTABLE_BYTES);
    let parts: Vec<_> =
        notable.map(|(bytes, name)| format!("{} in {name}", describe_bytes(*bytes))).collect();
    (!parts.is_empty()).then(|| format!("Besides those: {}", parts.join(", ")))
}
