//! `open`: starts a session on a picture, or resumes the one that holds it.

use std::path::PathBuf;

use super::menu;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::shell;
use crate::base::suggestion::Suggestion;
use crate::commands::input::Input;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::session::{Naming, Opening, Picked, Session};

pub const COMMAND: Command = Command {
    name: "open",
    aliases: &["load"],
    group: Group::Start,
    usage: "PATH [--fresh]",
    summary: "Start editing a picture, and list the commands",
    details: "The file itself is never changed: edits go to a session named after it, until you save. Opening \
              the same unchanged file again resumes that session. A PATH of - reads standard input.",
    examples: &[
        "image open photo.jpg",
        "image open photo.jpg --fresh",
        "image open photo.jpg --session second-try",
    ],
    consent: "replacing a session, named with --session, that has unsaved steps",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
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
    /// Make a still of this frame or page, counted from 1
    #[arg(long, alias = "page", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frame: Option<u32>,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { path, fresh, frame } = request.arguments()?;
    let input = Input::read(context, &path)?;
    let opening = Opening {
        naming: context.named_session().map_or_else(|| Naming::After(input.stem()), Naming::Exactly),
        description: input.describe(),
        bytes: input.bytes,
        path: input.path,
        frame,
        fresh,
        confirm: context.globals.confirm,
    };
    start(context, &opening, input.notices)
}

/// Opens the session, makes it this folder's, and answers with its state and the commands.
pub fn start(context: &Context, opening: &Opening, notices: Vec<Notice>) -> Result<Report> {
    let (session, picked) = Session::open(&context.home, opening, context)?;
    context.home.choose(session.name(), &context.here)?;
    let mut report = state::report(format!("Opened {}", session.name()), &session, None);
    report.notices.splice(..0, notices);
    let origin = &session.record().origin;
    report.set("source", &origin.source);
    report.set("format", origin.format);
    report.set("resumed", picked == Picked::Resumed);
    report.line(format!("  format: {}, {}", origin.format, session.space().name()));
    if picked == Picked::Resumed {
        report.notices.extend(origin.warnings.clone());
        report.notices.push(resumed(context, &session, opening));
    }
    menu::append(&mut report, context, &session);
    Ok(report)
}

fn resumed(context: &Context, session: &Session, opening: &Opening) -> Notice {
    let steps = session.steps();
    if steps.is_empty() {
        return Notice::note(NoticeCode::Resumed, "This file was already open, with no steps in effect.");
    }
    let list =
        steps.iter().map(|step| format!("{}: {}", step.number, step.typed)).collect::<Vec<_>>().join("; ");
    let mut fresh =
        format!("image open {} --fresh", opening.path.as_deref().map_or("-".into(), shell::quote_path));
    fresh.extend(opening.frame.map(|frame| format!(" --frame {frame}")));
    fresh.extend(context.globals.session.as_ref().map(|name| format!(" --session {}", shell::quote(name))));
    let message = format!(
        "Resumed with {} in effect ({}). To start from the file instead, use --fresh.",
        state::count(steps.len(), "step"),
        state::brief(list)
    );
    Notice::warning(NoticeCode::Resumed, message)
        .fix(Suggestion::parse(&fresh).unwrap_or(Suggestion::help("open")))
}
