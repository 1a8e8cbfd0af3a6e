//! `open`: starts a session on a picture, or resumes the one that holds it.

use std::path::PathBuf;

use super::shared::context::Context;
use super::shared::opened::Opened;
use super::shared::reading_flags::PageFlags;
use super::shared::spec::{Command, Group, Handler};
use crate::api;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::{Format, read};
use crate::session::workspace::Input;
use crate::session::{Naming, Opening};

pub const COMMAND: Command = Command {
    name: "open",
    aliases: &["load"],
    group: Group::Start,
    usage: "PATH [--fresh]",
    summary: "Start editing a picture, and list the commands",
    details: "The file itself is never changed: edits go to a session named after it, until you save. Opening \
              the same unchanged file again resumes that session. A PATH of - reads standard input. A PDF \
              opens one page at a time: choose it with --frame.",
    examples: &[
        "image open photo.jpg",
        "image open photo.jpg --fresh",
        "image open photo.jpg --session second-try",
    ],
    consent: "replacing a session, named with --session, that has unsaved steps",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The picture's file
    #[arg(allow_hyphen_values = true)]
    path: PathBuf,
    /// Start again from the file; unsaved steps are kept in a session of another name
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    page: PageFlags,
}

fn run(context: &Context, Arguments { path, fresh, page }: Arguments) -> Result<Opened> {
    let usual = api::Session::opening(context, Input::read(context, &path)?);
    if page.render.is_none() && read::sniff(&usual.bytes).is_some_and(Format::is_vector) {
        let message = "For a sharp picture of another size, make --resize the first edit, or open it with --render SIZE.";
        context.notify(Notice::note(NoticeCode::Drawn, message));
    }
    let naming = context.named_session().map_or(usual.naming, Naming::Exactly);
    Opened::start(context, &Opening { naming, frame: page.frame, render: page.render, fresh, ..usual })
}
