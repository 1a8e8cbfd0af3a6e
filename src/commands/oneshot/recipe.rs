//! `recipe`: writes a session's steps as a file that `edit`, `apply` and `batch` can run.

use std::path::{Path, PathBuf};

use crate::commands::{Command, Context, Group, Report, Request, paths, state, steps};
use crate::disk::{self, Durability};
use crate::error::{Error, Result};
use crate::notice::Notice;
use crate::ops::Script;
use crate::session::{Content, Session, Step};
use crate::values::Placement;
use crate::{limits, recipe, shell};

pub const COMMAND: Command = Command {
    name: "recipe",
    group: Group::OneShot,
    usage: "-o FILE",
    summary: "Write the session's steps as a small file for --recipe",
    details: "The file is JSON with one line for each step, as typed, and can be edited by hand. Percent regions, \
              --auto, --target and model regions adapt to each picture. Files that the steps use are copied beside it.",
    examples: &["image recipe -o look.json && image batch photos --recipe look.json -o out"],
    on_session: true,
    consent: "replacing a file that this session did not write",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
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
struct Companion {
    path: PathBuf,
    bytes: Vec<u8>,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { output, path } = request.arguments()?;
    let path = context.output_path(
        &output.or(path).ok_or_else(|| request.misuse("recipe needs a file's name after -o."))?,
    )?;
    let mut session = context.session()?;
    if session.steps().is_empty() {
        return Err(Error::failed("NO_STEPS", format!("{} has no steps to write.", session.name()))
            .hint("Make an edit first, such as: image edit --auto"));
    }
    let mut companions = Vec::new();
    let scripts =
        session.steps().into_iter().map(|step| portable(context, &session, step, &path, &mut companions));
    let scripts: Vec<Script> = scripts.collect::<Result<_>>()?;
    if !session.wrote(&path) {
        context.check_overwrite(&path)?;
    }
    let text = recipe::write(&scripts);
    check_readable(&scripts, &text)?;
    let announced = session.announce(Content::Recipe, &[(&path, text.as_bytes())]);
    let files = companions.iter().map(|file| (&file.path, &file.bytes[..]));
    // The recipe comes last, so that it never names a file that is not there.
    for (path, bytes) in files.chain([(&path, text.as_bytes())]) {
        paths::store(path, bytes, Durability::Cached)?.into_iter().for_each(|note| session.tell(note));
    }
    session.record_written(announced);
    let mut report = Report::done(format!(
        "Wrote {} of {} to {}",
        state::count(scripts.len(), "step"),
        session.name(),
        path.display()
    ));
    state::identify(&mut report, &session);
    report.set_path("path", &path);
    report.set("bytes", text.len());
    report.set("steps", scripts.iter().map(Script::to_string).collect::<Vec<_>>());
    report.notices.extend(companions.iter().map(|file| {
        Notice::note("FILE_COPIED", format!("Copied {}; keep it with the recipe.", file.path.display()))
    }));
    report.notices.extend(remarks(&session, &scripts));
    let trial = format!("image batch . --recipe {} -o edited --dry-run", shell::quote_path(&path));
    report.next = vec![trial];
    Ok(report)
}

/// Refuses to write what `--recipe` would refuse to read.
fn check_readable(scripts: &[Script], text: &str) -> Result<()> {
    let (steps, bytes) = (limits::RECIPE_STEPS, limits::RECIPE_BYTES);
    if scripts.len() <= steps && text.len() as u64 <= bytes {
        return Ok(());
    }
    Err(Error::limit(format!("A recipe has at most {steps} steps and {}.", disk::describe_bytes(bytes)))
        .hint("Write a shorter one by hand from: image history --all"))
}

/// The step as typed, with each file named from the recipe's folder.
fn portable(
    context: &Context,
    session: &Session,
    step: &Step,
    recipe: &Path,
    companions: &mut Vec<Companion>,
) -> Result<Script> {
    let (folder, mut script) = (disk::folder_of(recipe), step.typed.clone());
    script.rename_files(&mut |typed| {
        let Some(kept) = step.files.get(typed) else { return Ok(typed.into()) };
        let bytes = session.scene().kept(kept)?;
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
            companions.iter().any(|file| file.path == path && file.bytes != bytes)
                || path.symlink_metadata().is_ok()
        };
        let existing = places.iter().find(|path| path.starts_with(folder) && holds_it(path));
        let place = existing.or(places[1..].iter().find(|path| !taken(path))).unwrap_or(&places[2]);
        if existing.is_none() && companions.iter().all(|file| file.path != *place) {
            context.check_overwrite(place)?;
            companions.push(Companion { path: context.output_path(place)?, bytes });
        }
        let parts: Vec<_> =
            place.strip_prefix(folder).unwrap_or(place).iter().map(|part| part.to_string_lossy()).collect();
        Ok(parts.join("/"))
    })?;
    Ok(script)
}

fn remarks(session: &Session, scripts: &[Script]) -> Vec<Notice> {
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
        notices.push(Notice::note("PIXEL_COORDINATES", message));
    }
    if let calls @ 1.. = steps::calls(scripts) {
        let message = format!(
            "It makes {} for each picture, so running it needs --max-calls N.",
            state::count(calls, "paid call")
        );
        notices.push(Notice::note("PAID_STEPS", message));
    }
    notices
}
