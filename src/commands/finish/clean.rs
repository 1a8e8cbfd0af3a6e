//! `clean`: gives back disk space without losing work.

use std::fs;

use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::commands::{Command, Context, Group, Report, Request, state};

/// Folders of the data folder that hold things that cannot be made again, and what those are.
const KEEPSAKES: [(&str, &str); 2] =
    [("set-aside", "frames that other programs changed"), ("paid", "paid results of apply and batch")];

pub const COMMAND: Command = Command {
    name: "clean",
    aliases: &["gc", "prune"],
    group: Group::Finish,
    usage: "[--all]",
    summary: "Free disk space: drop cached frames, which are rebuilt when needed",
    details: "It also removes views that belong to no session. Every session and its history stays, unless you pass --all.",
    examples: &["image clean", "image clean --all --confirm"],
    consent: "with --all, closing sessions that have unsaved steps",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Also close every session; asks first if any has unsaved work
    #[arg(long)]
    all: bool,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let (Arguments { all }, home) = (request.arguments()?, &context.home);
    let before = bytes_under(home.folder());
    let mut report = Report::default();
    home.sweep();
    let closed = if all { close_all(context, &mut report)? } else { Vec::new() };
    home.evict(0);
    let _ = fs::remove_dir_all(home.folder().join("views"));
    let after = bytes_under(home.folder());
    let freed = before.saturating_sub(after);
    let left = state::count(home.names().len(), "session");
    report.headline =
        format!("Freed {}; kept {left}, and {} in all", describe_bytes(freed), describe_bytes(after));
    report.set("freed_bytes", freed);
    report.set("bytes", after);
    report.set("closed", closed);
    report.next = vec!["image sessions".into()];
    Ok(report)
}

fn close_all(context: &Context, report: &mut Report) -> Result<Vec<String>> {
    let home = &context.home;
    let confirm = context.globals.confirm;
    let loss = |name: &String| match home.record(name) {
        Ok(record) => record.unsaved().map(|unsaved| format!("{unsaved} in {name}")),
        Err(error) => (error.code != Code::NewerFormat).then(|| format!("the damaged session {name}")),
    };
    let keepsakes = KEEPSAKES
        .iter()
        .filter(|(folder, _)| bytes_under(&home.folder().join(folder)) > 0)
        .map(|(_, what)| what.to_string());
    let losses: Vec<String> = home.names().iter().filter_map(loss).chain(keepsakes).collect();
    if !losses.is_empty() && !confirm {
        return Err(Error::consent(format!("That would discard {}.", state::brief(losses.join("; "))))
            .suggest("To free space and lose nothing", Suggestion::command("clean")));
    }
    let mut closed = Vec::new();
    for name in home.names() {
        let turn = home.lock(&name)?;
        // It may have gained a step since the look above.
        let newer = home.record(&name).is_err_and(|error| error.code == Code::NewerFormat);
        if newer || (!confirm && loss(&name).is_some()) {
            report.notices.push(Notice::note(NoticeCode::SessionKept, format!("Left {name} untouched.")));
        } else if home.has(&name) {
            home.close(&name, &turn)?;
            closed.push(name);
        }
    }
    for (folder, _) in KEEPSAKES.iter().filter(|_| confirm) {
        let _ = fs::remove_dir_all(home.folder().join(folder));
    }
    Ok(closed)
}
