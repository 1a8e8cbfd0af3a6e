//! `sessions`: lists every session and the disk that it uses.

use serde_json::json;

use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::disk::describe_bytes;
use crate::error::Result;
use crate::session::disk_use;
use crate::shell;

pub const COMMAND: Command = Command {
    name: "sessions",
    aliases: &["list", "ls"],
    group: Group::Finish,
    summary: "List the sessions, the most recently used first, with their disk use",
    examples: &["image sessions"],
    run,
    ..Command::BASE
};

fn run(context: &Context, _: &Request) -> Result<Report> {
    let home = &context.home;
    home.sweep();
    let current = context.named_session().or_else(|| Some(home.current(&context.here).ok()?.0));
    let (mut report, mut sessions, mut total) = (Report::default(), Vec::new(), 0);
    for name in home.names() {
        let (bytes, is_current) = (disk_use(&home.session_folder(&name)), current.as_ref() == Some(&name));
        let mut entry = json!({ "name": name, "current": is_current, "bytes": bytes });
        let standing = match home.record(&name) {
            Ok(record) => {
                let (step, unsaved, stats) = (record.history.number(), record.unsaved(), record.stats());
                entry["source"] = json!(record.origin.source);
                entry["step"] = json!(step);
                entry["unsaved"] = json!(unsaved.is_some());
                format!(
                    "step {step}, {}x{}, {}, from {}",
                    stats.width,
                    stats.height,
                    unsaved.unwrap_or("nothing unsaved".into()),
                    record.origin.source
                )
            }
            Err(error) => {
                entry["problem"] = json!(error.message);
                error.message
            }
        };
        report.line(format!(
            "{} {name} ({}): {standing}",
            if is_current { '*' } else { ' ' },
            describe_bytes(bytes)
        ));
        if !is_current && report.next.is_empty() {
            report.next.push(format!("image use {}", shell::quote(&name)));
        }
        sessions.push(entry);
        total += bytes;
    }
    report.headline = format!(
        "{} using {} in {}",
        state::count(sessions.len(), "session"),
        describe_bytes(total),
        home.folder().display()
    );
    if sessions.is_empty() {
        report.line("Start with: image open <path>");
    } else {
        report.next.push("image clean".into());
    }
    report.set("sessions", sessions);
    report.set("bytes", total);
    Ok(report)
}
