//! `doctor`: what this installation can do, and how to get what it lacks.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Handler, NoArguments};
use crate::base::code::NoticeCode;
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::codecs::Format;
use crate::codecs::read::{self, system};
use crate::external::magick;
use crate::external::models::{Library, Presence};
use crate::external::services::Provider;
use crate::host::Host;

pub const COMMAND: Command = Command {
    name: "doctor",
    summary: "Say which formats, programs, models and keys are at hand, and how to get the rest",
    details: "Everything that it lists as missing is optional. It uses no network and never shows a key.",
    examples: &["image doctor"],
    handler: &Handler(run),
    ..Command::BASE
};

const CONFINED: &str = "Not used under --root.";

/// One optional thing.
#[derive(Serialize, JsonSchema)]
struct Part {
    name: &'static str,
    purpose: String,
    present: bool,
    /// Where it is, or else how to get it.
    detail: String,
}

impl Part {
    fn new(name: &'static str, purpose: impl Into<String>, found: Result<String, String>) -> Self {
        Self {
            name,
            purpose: purpose.into(),
            present: found.is_ok(),
            detail: found.unwrap_or_else(|advice| advice),
        }
    }

    fn line(&self) -> String {
        let state = if self.present { "" } else { "missing. " };
        format!("  {} ({}): {state}{}", self.name, self.purpose, self.detail)
    }
}

#[derive(Serialize, JsonSchema)]
struct Installation {
    version: &'static str,
    formats: Formats,
    programs: Vec<Part>,
    models: Vec<Part>,
    keys: Vec<Part>,
    data_folder: ShownPath,
    data: Data,
}

#[derive(Serialize, JsonSchema)]
struct Formats {
    read: Vec<Format>,
    write: Vec<Format>,
    /// The features that this build lacks.
    #[serde(skip)]
    left_out: Vec<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Data {
    sessions: usize,
    bytes: u64,
    writable: bool,
}

fn run(context: &Context, _: NoArguments) -> Result<Installation> {
    let folder = context.home.folder();
    let data = Data {
        sessions: context.home.names().len(),
        bytes: bytes_under(folder),
        writable: is_writable(folder),
    };
    if !data.writable {
        let message =
            "The data folder cannot be written, so nothing can be opened. Set IMAGE_HOME to one that can.";
        context.notify(Notice::warning(NoticeCode::DataFolderUnwritable, message));
    }
    Ok(Installation {
        version: env!("CARGO_PKG_VERSION"),
        formats: formats(context),
        programs: programs(context),
        models: models(context),
        keys: keys(context),
        data_folder: folder.into(),
        data,
    })
}

impl Report for Installation {
    fn present(&self) -> Presentation {
        let mut text = Presentation::done(format!("image {}", self.version));
        let names = |formats: &[Format]| formats.iter().map(Format::to_string).collect::<Vec<_>>().join(", ");
        text.line(format!("Opens: {}", names(&self.formats.read)));
        text.line(format!("Saves: {}", names(&self.formats.write)));
        if !self.formats.left_out.is_empty() {
            let features = self.formats.left_out.join(",");
            text.line(format!("Left out of this build: cargo build --release --features {features}"));
        }
        for (title, parts) in [("Programs", &self.programs), ("Models", &self.models), ("Keys", &self.keys)] {
            text.line(format!("{title}:"));
            text.lines.extend(parts.iter().map(Part::line));
        }
        let Data { sessions, bytes, .. } = self.data;
        text.line(format!(
            "Data folder: {} (sessions: {sessions}, {})",
            self.data_folder,
            describe_bytes(bytes)
        ));
        text
    }
}

fn formats(context: &Context) -> Formats {
    let develops = !context.is_confined() && system::LIBRAW.find().is_some();
    let built = |format: &Format| read::missing_feature(*format).is_none();
    let all = Format::WRITABLE.into_iter().chain(Format::READ_ONLY);
    Formats {
        read: all.clone().filter(|format| built(format) && (develops || *format != Format::Raw)).collect(),
        write: Format::WRITABLE.into_iter().filter(built).collect(),
        left_out: all.filter_map(read::missing_feature).collect(),
    }
}

fn programs(context: &Context) -> Vec<Part> {
    let permitted = |look: &dyn Fn() -> Result<String, String>| {
        if context.is_confined() { Err(CONFINED.into()) } else { look() }
    };
    let decoder = |decoder: &system::SystemDecoder, purpose: &str| {
        let look = || decoder.find().map(shown).ok_or_else(|| decoder.how_to_install());
        Part::new(decoder.library, purpose, permitted(&look))
    };
    let look = || {
        let program = magick::find().ok_or(magick::INSTALL)?;
        Ok(format!("{} {}", program.path.display(), program.version))
    };
    vec![
        decoder(&system::LIBRAW, "camera raw"),
        decoder(&system::LIBHEIF, "unusual HEIC, such as 4:2:2"),
        Part::new("ImageMagick", "--raw", permitted(&look)),
    ]
}

fn shown(path: PathBuf) -> String {
    path.display().to_string()
}

fn models(context: &Context) -> Vec<Part> {
    let library = Library::new(context.models_folder(), &|name| context.variable(name), false);
    let parts = library.status().into_iter().map(|(model, presence)| {
        let size = describe_bytes(model.bytes);
        let found = match presence {
            _ if !cfg!(feature = "models") => {
                Err("Build with: cargo build --release --features models".into())
            }
            Presence::Present(path) => Ok(shown(path)),
            Presence::Damaged(path) => {
                Err(format!("{} is damaged or another version: delete it.", shown(path)))
            }
            Presence::Missing(path) if context.is_confined() => Err(format!("Put it at {}", shown(path))),
            Presence::Missing(path) => Err(format!("First use downloads {size} to {}", shown(path))),
        };
        Part::new(model.name, format!("{}; {}", model.purpose, model.licence), found)
    });
    parts.collect()
}

fn keys(context: &Context) -> Vec<Part> {
    let part = |provider: Provider| {
        let found = match provider.key_variable(&|name| context.variable(name)) {
            Some(variable) => Ok(format!("{variable} is set")),
            None if context.is_confined() => Err(CONFINED.into()),
            None => Err(format!("Set {}.", provider.usual_key_variable())),
        };
        Part::new(provider.name(), "prompts and generate", found)
    };
    Provider::ALL.into_iter().map(part).collect()
}

/// A folder that does not exist yet is judged by the nearest one that does.
fn is_writable(folder: &Path) -> bool {
    folder.ancestors().find(|place| place.exists()).is_some_and(|place| tempfile::tempfile_in(place).is_ok())
}
