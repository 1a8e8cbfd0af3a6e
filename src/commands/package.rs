//! `package`: writes the program out as an Agent Application and a Statespace app.

use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler};
use super::shared::{answer, package, reference};
use crate::base::disk::{self, Durability};
use crate::base::error::{AtPath, Result};
use crate::base::shown_path::ShownPath;
use crate::base::{limits, values};
use crate::{commands, guides};

pub const COMMAND: Command = Command {
    name: "package",
    group: Group::Connect,
    usage: "DIR",
    summary: "Write an Agent Application with its skill and schemas, and a Statespace app",
    details: "DIR gets APP.md, app/ (this binary and its man page), skills/ and schemas/; and for Statespace, README.md, \
              guides/ and work/, the one folder that callers can reach.",
    examples: &["image package image-app"],
    consent: "replacing files in DIR that differ",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The folder to write; it is created if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Serialize, JsonSchema)]
struct Packaged {
    path: ShownPath,
    /// From that folder.
    files: Vec<String>,
}

impl Report for Packaged {
    fn present(&self) -> Presentation {
        let mut text = Presentation::done(format!(
            "Packaged {} in {}",
            values::count(self.files.len(), "file"),
            self.path
        ));
        text.line("APP.md is for Agent Application hosts, skills/image for hosts that take skills, and README.md for a Statespace server.");
        text
    }
}

fn run(context: &Context, Arguments { folder }: Arguments) -> Result<Packaged> {
    context.refuse_if_confined("Writing a package")?;
    let folder = context.input_path(&folder)?;
    let program = std::env::current_exe().at("find", Path::new("this program"))?;
    let binary = format!("app/image{}", std::env::consts::EXE_SUFFIX);
    let mut files: Vec<(String, Vec<u8>)> =
        texts().into_iter().map(|(name, text)| (name, text.into())).collect();
    files.push((binary.clone(), disk::read(&program, limits::FILE_BYTES)?));
    let differs = |(name, bytes): &&(String, Vec<u8>)| {
        !disk::read(&folder.join(name), bytes.len() as u64).is_ok_and(|old| old == *bytes)
    };
    let changed: Vec<_> =
        files.iter().filter(differs).map(|(name, bytes)| (folder.join(name), bytes)).collect();
    changed.iter().try_for_each(|(path, _)| context.check_overwrite(path))?;
    fs::create_dir_all(folder.join(package::WORK)).at("create", &folder)?;
    for (path, bytes) in &changed {
        fs::create_dir_all(disk::folder_of(path)).at("create the folder of", path)?;
        disk::write(path, bytes, Durability::Cached)?;
    }
    let copy = folder.join(binary);
    fs::metadata(&program)
        .and_then(|own| fs::set_permissions(&copy, own.permissions()))
        .at("write", &copy)?;
    Ok(Packaged { path: folder.into(), files: files.into_iter().map(|(name, _)| name).collect() })
}

/// Each text file of the package, by its path.
fn texts() -> Vec<(String, String)> {
    let pages = [
        ("APP.md", package::application()),
        ("README.md", package::statespace()),
        ("skills/image/SKILL.md", package::skill()),
        ("skills/image/references/reference.md", reference::markdown()),
        ("app/image.1", reference::roff()),
    ];
    let guides = guides::ALL.iter().flat_map(|guide| {
        ["guides", "skills/image/references"]
            .map(|folder| (format!("{folder}/{}.md", guide.name), format!("{}\n", guide.body())))
    });
    let schemas = commands::all()
        .map(|command| (format!("schemas/{}.json", command.name), command.handler.schema(command.name)));
    let schemas = schemas
        .chain([("schemas/error.json".into(), answer::error_schema())])
        .map(|(name, schema)| (name, format!("{schema:#}\n")));
    pages.into_iter().map(|(name, text)| (name.into(), text)).chain(guides).chain(schemas).collect()
}
