//! `clean`: gives back disk space without losing work.

use std::fs;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler};
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;

/// Folders of the data folder that hold things that cannot be made again, and what those are.
const IRREPLACEABLE: [(&str, &str); 2] =
    [("set-aside", "frames that other programs changed"), ("paid", "paid results of apply and batch")];

pub const COMMAND: Command = Command {
    name: "clean",
    aliases: &["gc", "prune"],
    group: Group::Finish,
    usage: "[--all]",
    summary: "Free disk space: drop cached frames, which are rebuilt when needed",
    details: "It also removes views that belong to no session, and the cache of text that was read. Every session and its history stays, unless you pass --all.",
    examples: &["image clean", "image clean --all --confirm"],
    consent: "with --all, closing sessions that have unsaved steps",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Also close every session; asks first if any has unsaved work
    #[arg(long)]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
struct Cleaned {
    freed_bytes: u64,
    /// What the data folder still holds.
    bytes: u64,
    closed: Vec<String>,
    #[serde(skip)]
    kept: usize,
}

fn run(context: &Context, Arguments { all }: Arguments) -> Result<Cleaned> {
    let home = &context.home;
    let before = bytes_under(home.folder());
    home.sweep();
    let closed = if all { close_all(context)? } else { Vec::new() };
    home.evict(0);
    for folder in ["views", "cache"] {
        let _ = fs::remove_dir_all(home.folder().join(folder));
    }
    let bytes = bytes_under(home.folder());
    Ok(Cleaned { freed_bytes: before.saturating_sub(bytes), bytes, closed, kept: home.names().len() })
}

impl Report for Cleaned {
    fn present(&self) -> Presentation {
        let [freed, left] = [self.freed_bytes, self.bytes].map(describe_bytes);
        let headline =
            format!("Freed {freed}; kept {}, and {left} in all", values::count(self.kept, "session"));
        Presentation { next: vec![Suggestion::command("sessions")], ..Presentation::done(headline) }
    }
}

fn close_all(context: &Context) -> Result<Vec<String>> {
    let home = &context.home;
    let confirm = context.confirm;
    let loss = |name: &String| match home.record(name) {
        Ok(record) => record.unsaved().map(|unsaved| format!("{unsaved} in {name}")),
        Err(error) => (error.code != Code::NewerFormat).then(|| format!("the damaged session {name}")),
    };
    let irreplaceable = IRREPLACEABLE
        .iter()
        .filter(|(folder, _)| bytes_under(&home.folder().join(folder)) > 0)
        .map(|(_, what)| what.to_string());
    let losses: Vec<String> = home.names().iter().filter_map(loss).chain(irreplaceable).collect();
    if !losses.is_empty() && !confirm {
        return Err(Error::consent(format!("That would discard {}.", values::brief(losses.join("; "))))
            .suggest("To free space and lose nothing", Suggestion::command("clean")));
    }
    let mut closed = Vec::new();
    for name in home.names() {
        let lock = home.lock(&name)?;
        // It may have gained a step since the look above.
        let newer = home.record(&name).is_err_and(|error| error.code == Code::NewerFormat);
        if newer || (!confirm && loss(&name).is_some()) {
            context.notify(Notice::note(NoticeCode::SessionKept, format!("Left {name} untouched.")));
        } else if home.has(&name) {
            home.close(&name, &lock)?;
            closed.push(name);
        }
    }
    for (folder, _) in IRREPLACEABLE.iter().filter(|_| confirm) {
        let _ = fs::remove_dir_all(home.folder().join(folder));
    }
    Ok(closed)
}
