//! `save`: writes the session's picture to a file.

use std::path::PathBuf;

use crate::codecs::read;
use crate::commands::export::{self, Flags, Subject};
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::error::{Error, Result};
use crate::ops::Script;

pub const COMMAND: Command = Command {
    name: "save",
    aliases: &["export", "write"],
    group: Group::Finish,
    usage: "-o PATH",
    summary: "Write the picture to a file, in the format of its ending",
    examples: &["image save -o photo-edited.jpg"],
    featured: true,
    on_session: true,
    consent: "replacing a file that this session did not write, its source above all",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[arg(hide = true, conflicts_with = "output")]
    path: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { output, path, flags } = request.arguments()?;
    let mut session = context.session()?;
    let typed = output.or(path).ok_or_else(|| {
        Error::usage("save needs a file's name.")
            .hint(format!("For example: {}", state::save_command(&session)))
    })?;
    let path = context.output_path(&typed)?;
    if !session.wrote(&path) {
        context.check_overwrite(&path)?;
    }
    let source = session.source()?;
    let info = read::inspect(&source, &session.read_options())?;
    let steps: Vec<Script> = session.steps().iter().map(|step| step.resolved.clone()).collect();
    let subject = Subject {
        pixels: session.picture()?,
        info: &info,
        source: &source,
        steps: &steps,
        scene: &session.scene(),
    };
    let mut report = Report::default();
    let bytes = export::save(context, &subject, path.clone(), &flags, &mut report)?;
    session.record_saves(&[(&path, &bytes)])?;
    state::identify(&mut report, &session);
    Ok(report)
}
