//! `join`: several pictures as one row, column or grid.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::made::{DeliveryFlags, InputFlags, Made, spacing};
use super::shared::operations::StepsAndFiles;
use super::shared::report::{Bounds, Presentation, Report};
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::error::Result;
use crate::base::shown_path::ShownPath;
use crate::base::values;
use crate::make::join::{Cell, CellSize, Grid, Join};
use crate::pixels::Fill;

/// Cells named in the text.
const LINES: usize = 12;

pub const COMMAND: Command = Command {
    name: "join",
    aliases: &["collage", "montage"],
    group: Group::Make,
    usage: "INPUTS… [--columns N] [--cell WxH] [--scroll] [OPS…] [-o FILE]",
    summary: "Put pictures side by side: a row, a collage or a sprite sheet",
    details: "INPUTS are files, folders and quoted globs; a folder or glob sorts numbers by value. Without --cell \
              no picture is scaled, and each is centred in its row and column. OPS act on the result, and cells \
              gives each picture's box before them. With -o it is saved, and without it a session opens. \
              An animation or a document gives its first frame or page.",
    keywords: "collage, montage, combine, merge, side by side, before and after, grid, stack, stitch, \
               append, strip, contact sheet, pack sprite sheet, atlas, scrolling screenshots, overlapping, long screenshot",
    examples: &[
        "image join photos --cell x120 --gap 8 -o row.jpg",
        "image join photos photo.jpg logo.png --columns 2 --cell 200x150 --fill-cells --label '{name}' -o grid.png",
    ],
    leading_flags: &["color", "colour", "margin"],
    consent: "replacing an existing file, or a session, named with --session, that has unsaved work",
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Pictures in each row; 1 makes a column. By default all are in one row
    #[arg(long, alias = "cols", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    columns: Option<u32>,
    /// Scale each picture to fit WxH, or to one height (x400) or width (400x)
    #[arg(long, value_name = "WxH", value_parser = str::parse::<CellSize>)]
    cell: Option<CellSize>,
    /// Crop each picture to cover its cell
    #[arg(long, requires = "cell")]
    fill_cells: bool,
    /// Pixels between cells
    #[arg(long, value_name = "PX", default_value = "0", value_parser = spacing, allow_negative_numbers = true)]
    gap: u32,
    /// Pixels around the whole
    #[arg(long, value_name = "PX", default_value = "0", value_parser = spacing, allow_negative_numbers = true)]
    margin: u32,
    /// The ground: a colour, transparent or a gradient. By default white, or clear if a picture has clear areas
    #[arg(long, alias = "colour", value_name = "FILL", value_parser = str::parse::<Fill>)]
    color: Option<Fill>,
    /// Text under the next picture; may be repeated. One that holds {name} or {n} labels them all
    #[arg(long, value_name = "TEXT", action = clap::ArgAction::Append, allow_hyphen_values = true)]
    label: Vec<String>,
    /// Join overlapping screenshots of one page, top to bottom, with nothing repeated and fixed bars once
    #[arg(long, alias = "stitch", conflicts_with_all = ["columns", "cell", "gap", "margin", "label"])]
    scroll: bool,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    delivery: DeliveryFlags,
}

#[derive(Serialize, JsonSchema)]
struct Joined {
    #[serde(flatten)]
    made: Made,
    /// In the order of the inputs.
    cells: Vec<CellReport>,
}

#[derive(Serialize, JsonSchema)]
struct CellReport {
    input: ShownPath,
    /// Where the picture lies, before any operations.
    #[serde(flatten)]
    bounds: Bounds,
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<Joined> {
    let Arguments { columns, cell, fill_cells, gap, margin, color, label, scroll, inputs, delivery } =
        arguments;
    let ground = color.or(delivery.background().map(Into::into));
    let paths = inputs.paths(context, files, delivery.output.as_deref())?;
    let delivery = delivery.check(context, "joined", steps)?;
    let grid = Grid { columns, cell, fill_cells, gap, margin };
    let join = Join { grid, is_scroll: scroll, ground, labels: label };
    let collage = join.run(context, &paths)?;
    let report = |cell: &Cell| CellReport { input: (&cell.input).into(), bounds: cell.bounds.into() };
    let cells = collage.cells.iter().map(report).collect();
    let space = collage.space.clone();
    let description = format!("a join of {}", values::count(paths.len(), "picture"));
    Ok(Joined { made: delivery.deliver(context, collage, space, description)?, cells })
}

impl Report for Joined {
    fn present(&self) -> Presentation {
        let mut text = self.made.present();
        text.line("Cells:");
        for CellReport { input, bounds } in self.cells.iter().take(LINES) {
            text.line(format!("  {} {}", bounds.typed, input.0.file_name().unwrap_or_default().display()));
        }
        if self.cells.len() > LINES {
            text.line(format!("  … and {} more; --json lists all", self.cells.len() - LINES));
        }
        text
    }
}
