//! `apply`: edits one file into another, with no session.

use std::path::{Path, PathBuf};

use super::pipeline::{Reading, Rendering, store_for};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{shell, values};
use crate::codecs::{Format, read};
use crate::commands::export::{Flags, Target, is_superseded, usual_format};
use crate::commands::input::Input;
use crate::commands::request::is_picture_path;
use crate::commands::steps::RecipeFlags;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::step::{Parsed, StepSpec};

pub const COMMAND: Command = Command {
    name: "apply",
    aliases: &["convert"],
    group: Group::OneShot,
    usage: "IN [OPS…] -o OUT",
    summary: "Edit one file into another, with no session",
    details: "It gives the same pixels as open, edit and save. The one exception: when it begins by shrinking a \
              JPEG it may decode that at reduced size, within 40 dB of the full path, unless --exact is given.",
    examples: &[
        "image apply photo.jpg --resize 400 --sharpen -o small.jpg",
        "image apply photo.jpg -o photo.png",
    ],
    takes_operations: true,
    consent: "replacing any existing file",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The file to write, a folder for it, or - for standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    flags: Flags,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { output, recipe, reading, flags } = request.arguments()?;
    let Parsed { spec, bare, .. } = request.operations()?;
    let (typed, output) = match (&bare[..], output) {
        ([input], Some(output)) => (Path::new(input), output),
        ([input, output], None) if is_picture_path(output) => (Path::new(input), output.into()),
        ([], _) | ([_], None) => {
            return Err(request.misuse("apply needs a file to read and, after -o, one to write."));
        }
        ([_, stray, ..], _) => {
            return Err(Error::usage(format!(
                "apply reads one file, and {} is no operation.",
                values::quoted(&stray.to_string_lossy())
            ))
            .suggest(
                "For several files use image batch; for an AI edit, --prompt. See",
                Suggestion::help("apply"),
            ));
        }
    };
    let specs = recipe.steps(context, request, spec.clone())?;
    recipe.check_one(context, &specs)?;
    flags.check()?;
    let input = Input::read(context, typed)?;
    let usual = usual_format(read::sniff(&input.bytes).unwrap_or(Format::Png), false);
    let target = Target::typed(context, &output, &input.stem(), usual, &flags)?;
    target.paths().try_for_each(|path| context.check_overwrite(path))?;
    let store = store_for(context, &specs)?;
    let rendering = Rendering::new(&input, &specs, &reading, context, store.as_ref())?;
    let command =
        |edits: String| request.line.around(format!("{} {}", shell::quote_path(typed), edits.trim()));
    let command_with = |edit: &str| command(format!("{spec} {edit}"));
    let mut report = target.write(&rendering.subject(), reading.frame, command_with)?.into_report();
    let before = rendering.before()?;
    state::add_stats(&mut report, &rendering.after()?, Some(&before).filter(|_| !rendering.reduced));
    let again = |spec: &StepSpec| {
        Suggestion::command("apply")
            .path(typed)
            .args(spec.words())
            .args(shell::split(&request.line.after).unwrap_or_default())
            .arg("--confirm")
    };
    report.notices.splice(..0, rendering.notices(&specs, recipe.recipe.is_none().then_some(&again))?);
    if !specs.is_empty() && rendering.resolved.is_empty() && !report.notices.iter().any(Notice::is_warning) {
        report.notices.push(Notice::warning(
            NoticeCode::NoChange,
            "These values leave the picture as it is, so it was only saved.",
        ));
    }
    report.notices.retain(|notice| !is_superseded(notice));
    Ok(report)
}
