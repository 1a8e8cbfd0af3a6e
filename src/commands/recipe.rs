//! `recipe`: writes a session's steps as a file that `edit`, `apply` and `batch` can run.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::Position;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, Durability};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::{limits, values};
use crate::pixels::Placement;
use crate::session::workspace::paths;
use crate::session::{Content, Session, Step};
use crate::step::{StepSpec, recipe};

pub const COMMAND: Command = Command {
    name: "recipe",
    group: Group::OneShot,
    usage: "-o FILE",
    summary: "Write the session's steps as a small file for --recipe",
    details: "The file is JSON with one line for each step, as typed, and can be edited by hand. Percent regions, \
              --auto, --target and model regions adapt to each picture. Files that the steps use are copied beside it.",
    examples: &["image recipe -o look.json && image batch photos --recipe look.json -o out"],
    scope: Scope::Session,
    consent: "replacing a file that this session did not write",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(hide = true, conflicts_with = "output")]
    path: Option<PathBuf>,
}

/// A file that a step uses, to be copied beside the recipe.
struct RecipeAsset {
    path: PathBuf,
    bytes: Vec<u8>,
}

#[derive(Serialize, JsonSchema)]
struct Written {
    #[serde(flatten)]
    position: Position,
    path: ShownPath,
    bytes: usize,
    steps: Vec<String>,
}

impl Report for Written {
    fn present(&self) -> Presentation {
        let steps = values::count(self.steps.len(), "step");
        let trial = Suggestion::command("batch").args([".", "--recipe"]).path(&self.path.0).args([
            "-o",
            "edited",
            "--dry-run",
        ]);
        Presentation {
            next: vec![trial],
            ..Presentation::done(format!("Wrote {steps} of {} to {}", self.position.session, self.path))
        }
    }
}

fn run(context: &Context, Arguments { output, path }: Arguments) -> Result<Written> {
    let path = context.output_path(
        &output.or(path).ok_or_else(|| context.misuse("recipe needs a file's name after -o."))?,
    )?;
    let mut session = context.session()?.stored;
    if session.steps().is_empty() {
        return Err(Error::new(Code::NoSteps, format!("{} has no steps to write.", session.name()))
            .suggest("Make an edit first, such as", Suggestion::edit(["--auto"])));
    }
    let mut assets = Vec::new();
    let specs = session.steps().into_iter().map(|step| portable(context, &session, step, &path, &mut assets));
    let specs: Vec<StepSpec> = specs.collect::<Result<_>>()?;
    if !session.wrote(&path) {
        context.check_overwrite(&path)?;
    }
    let text = recipe::write(&specs);
    check_readable(&specs, &text)?;
    let announced = session.announce(Content::Recipe, &[(&path, text.as_bytes())]);
    let files = assets.iter().map(|file| (&file.path, &file.bytes[..]));
    // The recipe comes last, so that it never names a file that is not there.
    for (path, bytes) in files.chain([(&path, text.as_bytes())]) {
        paths::store(path, bytes, Durability::Cached)?.into_iter().for_each(|note| session.notify(note));
    }
    session.record_written(announced);
    context.notify_all(assets.iter().map(|file| {
        Notice::note(
            NoticeCode::FileCopied,
            format!("Copied {}; keep it with the recipe.", file.path.display()),
        )
    }));
    context.notify_all(remarks(&session, &specs));
    let steps = specs.iter().map(StepSpec::to_string).collect();
    Ok(Written { position: Position::of(&session), path: path.into(), bytes: text.len(), steps })
}

/// Refuses to write what `--recipe` would refuse to read.
fn check_readable(specs: &[StepSpec], text: &str) -> Result<()> {
    let steps = limits::RECIPE_STEPS;
    let bytes = limits::RECIPE_BYTES;
    if specs.len() <= steps && text.len() as u64 <= bytes {
        return Ok(());
    }
    Err(Error::limit(format!("A recipe has at most {steps} steps and {}.", disk::describe_bytes(bytes)))
        .suggest("Write a shorter one by hand from", Suggestion::command("history").arg("--all")))
}

/// The step as typed, with each file named from the recipe's folder.
fn portable(
    context: &Context,
    session: &Session,
    step: &Step,
    recipe: &Path,
    assets: &mut Vec<RecipeAsset>,
) -> Result<StepSpec> {
    let folder = disk::folder_of(recipe);
    let mut spec = step.typed.clone();
    spec.rename_files(&mut |typed| {
        let Some(kept) = step.files.get(typed) else { return Ok(typed.into()) };
        let bytes = session.op_context().load_asset(kept)?;
        let holds_it = |path: &Path| {
            !path.is_symlink() && disk::read(path, bytes.len() as u64).is_ok_and(|found| found == bytes)
        };
        let name = Path::new(typed).file_name().unwrap_or_default().to_string_lossy();
        let beside = recipe.with_extension("files");
        let places = [
            context.input_path(typed.as_ref()).unwrap_or_default(),
            beside.join(&*name),
            beside.join(format!("{}-{name}", &kept[..8.min(kept.len())])),
        ];
        let taken = |path: &Path| {
            assets.iter().any(|file| file.path == path && file.bytes != bytes)
                || path.symlink_metadata().is_ok()
        };
        let existing = places.iter().find(|path| path.starts_with(folder) && holds_it(path));
        let place = existing.or(places[1..].iter().find(|path| !taken(path))).unwrap_or(&places[2]);
        if existing.is_none() && assets.iter().all(|file| file.path != *place) {
            context.check_overwrite(place)?;
            assets.push(RecipeAsset { path: context.output_path(place)?, bytes });
        }
        let parts: Vec<_> =
            place.strip_prefix(folder).unwrap_or(place).iter().map(|part| part.to_string_lossy()).collect();
        Ok(parts.join("/"))
    })?;
    Ok(spec)
}

fn remarks(session: &Session, specs: &[StepSpec]) -> Vec<Notice> {
    let mut notices = Vec::new();
    let in_pixels =
        |step: &&Step| step.resolved.placement() == Placement::Absolute && step.typed == step.resolved;
    let fixed: Vec<String> =
        session.steps().into_iter().filter(in_pixels).map(|step| step.number.to_string()).collect();
    if !fixed.is_empty() {
        let message = format!(
            "Step {} names pixels, which will not adapt to pictures of another size; percent would.",
            fixed.join(", ")
        );
        notices.push(Notice::note(NoticeCode::PixelCoordinates, message));
    }
    if let calls @ 1.. = specs.iter().map(StepSpec::service_calls).sum() {
        let message = format!(
            "It makes {} for each picture, so running it needs --max-calls N.",
            values::count(calls, "paid call")
        );
        notices.push(Notice::note(NoticeCode::PaidSteps, message));
    }
    notices
}
