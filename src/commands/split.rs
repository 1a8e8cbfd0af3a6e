//! `split`: one file into several.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::made::{only_word, pair, spacing};
use super::shared::operations::StepsAndFiles;
use super::shared::reading_flags::PageFlags;
use super::shared::recipe_flags::RecipeFlags;
use super::shared::region_flags::RegionFlags;
use super::shared::report::{Presentation, Report};
use super::shared::save_flags::SaveFlags;
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::disk::describe_bytes;
use crate::base::error::Result;
use crate::base::shown_path::ShownPath;
use crate::base::values;
use crate::codecs::read;
use crate::host::Host;
use crate::make::split::{Cut, Division, Split, Tiling};

/// Files named in the text.
const LINES: usize = 12;

pub const COMMAND: Command = Command {
    name: "split",
    aliases: &["slice"],
    group: Group::Make,
    usage: "FILE (--grid COLUMNSxROWS | --cell WxH | --frames | --prints | --in REGION) [OPS…] -o DIR",
    summary: "Cut a file into tiles, frames, pages, scanned prints or the parts of a region",
    details: "The pieces are numbered from 1 in reading order, and OPS act on each. An --in before the first \
              operation says what to cut out: each part becomes a PNG on a clear ground, and with shapes, those \
              that touch stay together. A print stays on its side if it lay so. Frames are saved as PNG, and \
              tiles in the file's own format.",
    keywords: "slice, cut into pieces, tiles, sprites, unpack sprite sheet, extract frames, gif to \
               frames, pdf to png, pdf pages, separate objects, several prints on a flatbed scan, old photos",
    examples: &["image split photo.jpg --grid 3x2 -o tiles", "image split logo.png --in shapes -o assets"],
    leading_flags: &["margin", "in", "and", "or", "minus", "grow", "shrink", "pick", "skip", "hard"],
    consent: "replacing any existing file",
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The folder to write to; it is created if need be
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Cut into so many columns and rows
    #[arg(long, value_name = "COLUMNSxROWS", value_parser = |text: &str| pair(text, "--grid takes COLUMNSxROWS, such as 4x2"))]
    grid: Option<[u32; 2]>,
    /// Cut into tiles of this size; those at the right and the bottom may be smaller
    #[arg(long, value_name = "WxH", value_parser = |text: &str| pair(text, "--cell takes WxH in pixels, such as 32x32"))]
    cell: Option<[u32; 2]>,
    /// Pixels to skip between tiles; with --in, parts this near each other stay together
    #[arg(long, value_name = "PX", default_value = "0", value_parser = spacing, allow_negative_numbers = true)]
    gap: u32,
    /// Pixels to skip around the whole
    #[arg(long, value_name = "PX", default_value = "0", value_parser = spacing, allow_negative_numbers = true)]
    margin: u32,
    /// Leave out tiles that are clear or of one colour
    #[arg(long, conflicts_with_all = ["frames", "prints", RegionFlags::ID])]
    skip_empty: bool,
    /// Write each frame of an animation, or each page of a PDF or TIFF
    #[arg(long, alias = "pages", conflicts_with = "frame")]
    frames: bool,
    /// Find the photographs on a flatbed scan, and straighten each
    #[arg(long, conflicts_with_all = ["grid", "cell", "gap", "margin", "frames", RegionFlags::ID])]
    prints: bool,
    #[command(flatten)]
    region: RegionFlags,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    flags: SaveFlags,
}

#[derive(Serialize, JsonSchema)]
struct Pieces {
    folder: ShownPath,
    /// In order.
    files: Vec<ShownPath>,
    /// Where in the source each file was, as WxH+X+Y. Frames and pages have none.
    boxes: Vec<String>,
    /// Of all the files.
    bytes: u64,
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<Pieces> {
    let Arguments {
        output,
        grid,
        cell,
        gap,
        margin,
        skip_empty,
        frames,
        prints,
        region,
        page,
        recipe,
        flags,
    } = arguments;
    let file = only_word(context, files, "one file")?;
    let folder = output.ok_or_else(|| context.misuse("split needs a folder to write to, after -o."))?;
    let tiles = |by| Cut::Tiles(Tiling { by, gap, margin, skips_empty: skip_empty });
    let cut = match (grid, cell, frames, region.region()?) {
        _ if prints => Cut::Prints,
        (Some(counts), None, false, None) => tiles(counts.map(Division::Count)),
        (None, Some(size), false, None) => tiles(size.map(Division::Length)),
        (None, None, true, None) => Cut::Frames,
        (None, None, false, Some(region)) => Cut::Parts { region, gap },
        _ => {
            return Err(context.misuse(
                "split takes one of --grid, --cell, --frames, --prints and --in, before any operation.",
            ));
        }
    };
    let settings = flags.settings();
    settings.check()?;
    let split = Split {
        cut,
        steps: &recipe.steps(context, steps)?.0,
        max_calls: recipe.max_calls,
        reading: read::Options { frame: page.frame, render: page.render, ..context.read_options() },
        settings: &settings,
    };
    let pieces = split.run(context, file.as_ref(), &folder)?;
    Ok(Pieces {
        folder: (&context.input_path(&folder)?).into(),
        files: pieces.iter().map(|piece| piece.file.path.clone()).collect(),
        boxes: pieces.iter().filter_map(|piece| Some(piece.bounds?.to_string())).collect(),
        bytes: pieces.iter().map(|piece| piece.file.bytes).sum(),
    })
}

impl Report for Pieces {
    fn present(&self) -> Presentation {
        let count = self.files.len();
        let headline = format!(
            "Wrote {} ({}) to {}",
            values::count(count, "file"),
            describe_bytes(self.bytes),
            self.folder
        );
        let mut text = Presentation::done(headline);
        for (index, file) in self.files.iter().take(LINES).enumerate() {
            let place = self.boxes.get(index).map_or(String::new(), |bounds| format!(" from {bounds}"));
            text.line(format!("  {}{place}", file.0.file_name().unwrap_or_default().display()));
        }
        if count > LINES {
            text.line(format!("  … and {} more; --json lists all", count - LINES));
        }
        text
    }
}
