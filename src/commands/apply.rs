//! `apply`: edits one file into another, with no session.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::operations::StepsAndFiles;
use super::shared::phrase::is_picture_path;
use super::shared::reading_flags::ReadingFlags;
use super::shared::recipe_flags::RecipeFlags;
use super::shared::report::{Presentation, Report};
use super::shared::save_flags::SaveFlags;
use super::shared::saved::SavedFiles;
use super::shared::spec::{Command, Group, StepHandler};
use super::shared::state;
use super::shared::taken::Extent;
use crate::analysis::stats::Stats;
use crate::api::{self, SaveOptions};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;

pub const COMMAND: Command = Command {
    name: "apply",
    aliases: &["convert"],
    group: Group::OneShot,
    usage: "IN [OPS…] -o OUT",
    summary: "Edit one file into another, with no session",
    details: "It gives the same pixels as open, edit and save. The one exception: when it begins by shrinking a \
              JPEG it may decode that at reduced size, within 40 dB of the full path, unless --exact is given.",
    keywords: "convert format, heic to jpg, png to jpg, svg to png, one command",
    examples: &[
        "image apply photo.jpg --resize 400 --sharpen -o small.jpg",
        "image apply photo.jpg -o photo.png",
    ],
    consent: "replacing any existing file",
    handler: &StepHandler(run),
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
    reading: ReadingFlags,
    #[command(flatten)]
    flags: SaveFlags,
}

#[derive(Serialize, JsonSchema)]
struct Applied {
    #[serde(flatten)]
    files: SavedFiles,
    stats: Stats,
    /// Absent if the input was decoded at reduced size.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Stats>,
    /// One for each step that has a region.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    regions: Vec<Extent>,
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<Applied> {
    let Arguments { output, recipe, reading, flags } = arguments;
    let (input, output) = match (&files[..], output) {
        ([input], Some(output)) => (input, output),
        ([input, output], None) if is_picture_path(output) => (input, output.into()),
        ([], _) | ([_], None) => {
            return Err(context.misuse("apply needs a file to read and, after -o, one to write."));
        }
        ([_, stray, ..], _) => {
            let stray = values::quoted(&stray.to_string_lossy());
            return Err(Error::usage(format!("apply reads one file, and {stray} is no operation.")).suggest(
                "For several files use image batch; for an AI edit, --prompt. See",
                Suggestion::help("apply"),
            ));
        }
    };
    let mut steps = recipe.steps(context, steps)?;
    recipe.check_paid_calls(context, &steps)?;
    let settings = flags.settings();
    settings.check()?;
    settings.size_for_print(&mut steps.0);

    let mut picture = api::Picture::open(context, input)?.apply(&steps);
    picture.reading = reading.reading();
    picture.measures_source = context.globals.json || picture.reading.exact;
    let exported = picture.export(&output, &SaveOptions(settings))?;
    let regions = exported.selections.iter().map(Extent::of).collect();
    Ok(Applied {
        regions,
        files: SavedFiles::of(exported.saved)?,
        stats: exported.after,
        before: exported.before,
    })
}

impl Report for Applied {
    fn present(&self) -> Presentation {
        let mut text = self.files.present();
        text.lines.extend(state::stats_section(&self.stats, self.before.as_ref()));
        text.lines.extend(self.regions.iter().map(Extent::describe));
        text
    }
}
