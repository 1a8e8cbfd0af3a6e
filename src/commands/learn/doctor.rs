//! `doctor`: what this installation can do, and how to get what it lacks.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::code::NoticeCode;
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::codecs::read::{self, system};
use crate::commands::{Command, Context, Report, Request};
use crate::external::magick;
use crate::external::models::{Library, Presence};
use crate::external::services::Provider;
use crate::host::Host;

pub const COMMAND: Command = Command {
    name: "doctor",
    summary: "Say which formats, programs, models and keys are at hand, and how to get the rest",
    details: "Everything that it lists as missing is optional. It uses no network and never shows a key.",
    examples: &["image doctor"],
    run,
    ..Command::BASE
};

const CONFINED: &str = "Not used under --root.";

/// One optional thing.
#[derive(Serialize)]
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

fn run(context: &Context, _: &Request) -> Result<Report> {
    let version = env!("CARGO_PKG_VERSION");
    let mut report = Report::done(format!("image {version}"));
    report.set("version", version);
    formats(context, &mut report);
    for (title, parts) in
        [("Programs", programs(context)), ("Models", models(context)), ("Keys", keys(context))]
    {
        report.line(format!("{title}:"));
        report.lines.extend(parts.iter().map(Part::line));
        report.set(&title.to_lowercase(), parts);
    }
    data_folder(context, &mut report);
    Ok(report)
}

fn formats(context: &Context, report: &mut Report) {
    let develops = !context.is_confined() && system::LIBRAW.find().is_some();
    let built = |format: &Format| read::missing_feature(*format).is_none();
    let all = Format::WRITABLE.into_iter().chain(Format::READ_ONLY);
    let reads: Vec<_> =
        all.clone().filter(|format| built(format) && (develops || *format != Format::Raw)).collect();
    let writes: Vec<_> = Format::WRITABLE.into_iter().filter(built).collect();
    let names = |formats: &[Format]| formats.iter().map(Format::to_string).collect::<Vec<_>>().join(", ");
    report.line(format!("Opens: {}", names(&reads)));
    report.line(format!("Saves: {}", names(&writes)));
    report.set("formats", serde_json::json!({ "read": reads, "write": writes }));
    let left_out: Vec<_> = all.filter_map(read::missing_feature).collect();
    if !left_out.is_empty() {
        report
            .line(format!("Left out of this build: cargo build --release --features {}", left_out.join(",")));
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

fn data_folder(context: &Context, report: &mut Report) {
    let folder = context.home.folder();
    let sessions = context.home.names().len();
    let bytes = bytes_under(folder);
    let writable = is_writable(folder);
    report.line(format!(
        "Data folder: {} (sessions: {sessions}, {})",
        folder.display(),
        describe_bytes(bytes)
    ));
    report.set_path("data_folder", folder);
    report.set("data", serde_json::json!({ "sessions": sessions, "bytes": bytes, "writable": writable }));
    if !writable {
        let message =
            "The data folder cannot be written, so nothing can be opened. Set IMAGE_HOME to one that can.";
        report.notices.push(Notice::warning(NoticeCode::DataFolderUnwritable, message));
    }
}

/// A folder that does not exist yet is judged by the nearest one that does.
fn is_writable(folder: &Path) -> bool {
    folder.ancestors().find(|place| place.exists()).is_some_and(|place| tempfile::tempfile_in(place).is_ok())
}
