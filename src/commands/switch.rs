//! `use`: makes another session this folder's.

use super::shared::context::Context;
use super::shared::spec::{Command, Group, Handler};
use super::shared::standing::Standing;
use crate::api;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;

pub const COMMAND: Command = Command {
    name: "use",
    aliases: &["switch"],
    group: Group::Finish,
    usage: "NAME",
    summary: "Work on another session from this folder",
    details: "Without --session, a command works on the session last opened or used from its working folder, or \
              else on the last one anywhere.",
    examples: &["image use photo"],
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The session, as `image sessions` lists it
    name: String,
}

fn run(context: &Context, Arguments { name }: Arguments) -> Result<Standing> {
    let session = api::Session::load(context, &name)?.stored;
    context.home.choose(&name, &context.here)?;
    let mut report = Standing::of(context, &session);
    report.headline.insert_str(0, &format!("Using {name}. "));
    if let Some(other) = context.named_session().filter(|other| *other != name) {
        let message = format!("--session or IMAGE_SESSION names {other}, which wins wherever it is set.");
        context.notify(Notice::warning(NoticeCode::SessionOverridden, message));
    }
    Ok(report)
}
