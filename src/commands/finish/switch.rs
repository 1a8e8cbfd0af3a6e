//! `use`: makes another session this folder's.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::commands::look::show;
use crate::commands::{Command, Context, Group, Report, Request};
use crate::session::Session;

pub const COMMAND: Command = Command {
    name: "use",
    aliases: &["switch"],
    group: Group::Finish,
    usage: "NAME",
    summary: "Work on another session from this folder",
    details: "Without --session, a command works on the session last opened or used from its working folder, or \
              else on the last one anywhere.",
    examples: &["image use photo"],
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The session, as `image sessions` lists it
    name: String,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { name } = request.arguments()?;
    let session = Session::load(&context.home, &name, context)?;
    context.home.choose(&name, &context.here)?;
    let mut report = show::report(context, &session);
    report.headline = format!("Using {name}. {}", report.headline);
    if let Some(other) = context.named_session().filter(|other| *other != name) {
        report.notices.push(Notice::warning(
            NoticeCode::SessionOverridden,
            format!("--session or IMAGE_SESSION names {other}, which wins wherever it is set."),
        ));
    }
    Ok(report)
}
