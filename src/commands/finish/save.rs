//! `save`: writes the session's picture to a file.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::codecs::read;
use crate::commands::export::{Flags, Subject, Target, usual_format};
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::session::{Content, Session};
use crate::step::StepSpec;

pub const COMMAND: Command = Command {
    name: "save",
    aliases: &["export", "write"],
    group: Group::Finish,
    usage: "-o PATH",
    summary: "Write the picture to a file, in the format of its ending",
    details: "The colour profile and the metadata are carried, except for the location and any thumbnail. A JPEG \
              that is unedited, or only turned or flipped, keeps its compressed data where its blocks allow. An \
              animation saved as GIF or WebP gets the steps on every frame.",
    examples: &[
        "image save -o photo-edited.jpg",
        "image save -o web.webp --max-bytes 200KB --profile srgb",
        "image save -o web/photo.jpg --sizes 200,400",
        "image save -o favicon.ico --sizes 16,32,48",
    ],
    featured: true,
    on_session: true,
    consent: "replacing a file that this session did not write, its source above all",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The file to write, a folder for it, or - for standard output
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
            .hint(format!("For example: {}", state::suggested_save(context, &session)))
    })?;
    let origin = &session.record().origin;
    let usual = usual_format(origin.format, session.stats().transparency > 0.0);
    let target = Target::typed(context, &typed, &format!("{}-edited", session.name()), usual, &flags)?;
    target.paths().try_for_each(|path| check_consent(context, &session, path))?;
    let source = session.source()?;
    let info = read::inspect(&source, &session.read_options())?;
    let steps: Vec<StepSpec> = session.steps().iter().map(|step| step.resolved.clone()).collect();
    let subject = Subject {
        pixels: session.picture()?,
        info: &info,
        source: &source,
        steps: &steps,
        op_context: &session.op_context(),
    };
    let mut saved = target.encode(&subject, origin.frame, |edit| format!("image edit {edit}"))?;
    let announced = session.announce(Content::Picture, &saved.on_disk());
    saved.store()?;
    session.record_written(announced);
    let mut report = saved.into_report();
    report.set("stats", session.stats());
    state::identify(&mut report, &session);
    Ok(report)
}

/// Replacing a file needs consent unless this session wrote it and it has not changed since.
fn check_consent(context: &Context, session: &Session, path: &Path) -> Result<()> {
    if session.wrote(path) {
        return Ok(());
    }
    context.check_overwrite(path).map_err(|mut error| {
        let source = session.record().source_path().and_then(|source| source.canonicalize().ok());
        if source.is_some() && source == path.canonicalize().ok() {
            error.message += " It is the original that this session opened.";
        }
        error
    })
}
