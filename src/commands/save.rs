//! `save`: writes the session's picture to a file.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::save_flags::SaveFlags;
use super::shared::saved::SavedFiles;
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::{self, Position};
use crate::analysis::stats::Stats;
use crate::api::SaveOptions;
use crate::base::error::{Error, Result};

pub const COMMAND: Command = Command {
    name: "save",
    aliases: &["export", "write"],
    group: Group::Finish,
    usage: "-o PATH",
    summary: "Write the picture to a file, in the format of its ending",
    details: "The colour profile and the metadata are carried, except for the location and any thumbnail. A JPEG \
              that is unedited, or only turned or flipped, keeps its compressed data where its blocks allow. An \
              animation saved as GIF, WebP or PNG gets the steps on every frame, and a TIFF on every page.",
    keywords: "export, compress, smaller file, file size, under kb, optimize, strip metadata, remove gps, \
               remove exif, set copyright, dpi",
    examples: &[
        "image save -o photo-edited.jpg",
        "image save -o web.webp --max-bytes 200KB --profile srgb",
        "image save -o web/photo.jpg --sizes 200,400",
        "image save -o credited.jpg --set 'copyright=Example Studio' --quality auto",
        "image save -o favicon.ico --sizes 16,32,48",
    ],
    featured: true,
    scope: Scope::Session,
    consent: "replacing a file that this session did not write, its source above all",
    handler: &Handler(run),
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
    flags: SaveFlags,
}

#[derive(Serialize, JsonSchema)]
struct SaveReport {
    #[serde(flatten)]
    files: SavedFiles,
    stats: Stats,
    #[serde(flatten)]
    position: Position,
}

fn run(context: &Context, Arguments { output, path, flags }: Arguments) -> Result<SaveReport> {
    let mut session = context.session()?;
    let output = output.or(path).ok_or_else(|| {
        Error::usage("save needs a file's name.")
            .suggest("For example", state::suggested_save(context, &session.stored))
    })?;
    let saved = session.export(&output, &SaveOptions(flags.settings()))?;
    Ok(SaveReport {
        files: SavedFiles::of(saved)?,
        stats: session.stats(),
        position: Position::of(&session.stored),
    })
}

impl Report for SaveReport {
    fn present(&self) -> Presentation {
        self.files.present()
    }
}
