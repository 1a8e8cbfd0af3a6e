//! `locate`: lists the parts of a region, and shows them outlined.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::destination::{Destination, ViewFile};
use super::shared::lookup::PictureLookup;
use super::shared::region_flags::{self, RegionFlags};
use super::shared::report::{Bounds, Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::Position;
use crate::analysis::{preview, views};
use crate::base::disk::Durability;
use crate::base::error::{Error, Result};
use crate::base::shown_path::ShownPath;
use crate::base::values::{self, rounded};
use crate::codecs::{Format, write};
use crate::pixels::{Mask, Picture, Source, gather};
use crate::region::Part;
use crate::region::locate::{self, Facts, Found, Outlined};
use crate::session::workspace::paths;

pub const COMMAND: Command = Command {
    name: "locate",
    aliases: &["select", "detect", "parts"],
    group: Group::Look,
    usage: "[PATH] [--in REGION] [--mask FILE]",
    summary: "List and number the parts of a region: faces, words, shapes, objects",
    details: "Gives each part's number, box, area, centre and colour, and a picture that outlines them. The numbers \
              are those that --pick and --skip take after the same --in. Without --in it looks for shapes in flat \
              art, and otherwise for faces, text and the subject. It changes nothing, and finding nothing is not \
              an error.",
    keywords: "find, where, count, detect faces, coordinates, bounding box, position, mask",
    examples: &[
        "image locate --in sky",
        "image locate --in highlights --hard --pick largest",
        "image locate photo.jpg --in wand:10,10 --mask area.png",
    ],
    scope: Scope::SessionOrFile,
    handler: &Handler(run),
    ..Command::BASE
};

/// The parts that the text lists; JSON has them all.
const MAX_LINES: usize = 60;

#[derive(clap::Args)]
struct Arguments {
    /// A file to look at in place of the session's picture
    path: Option<PathBuf>,
    #[command(flatten)]
    region: RegionFlags,
    /// Soften the edge in --mask, as an edit would
    #[arg(long, value_name = "PX", requires = RegionFlags::ID, value_parser = region_flags::feather)]
    feather: Option<f64>,
    /// Write the selection to this PNG file, white where it is selected, as mask:FILE reads it
    #[arg(long, value_name = "FILE", requires = RegionFlags::ID)]
    mask: Option<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Serialize, JsonSchema)]
struct Located {
    #[serde(flatten)]
    position: Option<Position>,
    #[serde(flatten)]
    file: ViewFile,
    /// What to multiply the coordinates of `output` by.
    scale: f64,
    parts: Vec<LocatedPart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mask: Option<ShownPath>,
    #[serde(skip)]
    headline: String,
    #[serde(skip)]
    outline_colour: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct LocatedPart {
    /// Among the parts of its region.
    number: usize,
    /// What to type after `--in`, if no region was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<String>,
    #[serde(flatten)]
    bounds: Bounds,
    /// In pixels.
    area: u64,
    /// Its centre of mass.
    center: [f64; 2],
    /// Exact where the part is flat, and otherwise its mean.
    color: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

fn run(
    context: &Context,
    Arguments { path, region, feather, mask, destination }: Arguments,
) -> Result<Located> {
    let region = region.region()?;
    let is_survey = region.is_none();
    let mask_path = mask.map(|typed| mask_path(context, &typed)).transpose()?;
    let lookup = PictureLookup::new(context);
    let subject = lookup.file_or_current(path.as_deref())?;
    let picture: Source = gather(&subject.pixels)?;
    let shape = picture.shape();
    let op_context = lookup.op_context(&subject.space);
    let found = match region {
        Some(region) => Vec::from_iter(locate::find(region, &picture, &op_context)?),
        None => locate::survey(&picture, &op_context)?,
    };
    context.notify_all(op_context.take_notices());

    let shown = gather(&subject.space.srgb_source(&picture))?;
    let parts: Vec<Vec<LocatedPart>> =
        found.iter().map(|found| describe(found, &shown, is_survey)).collect::<Result<_>>()?;
    let parts: Vec<LocatedPart> = parts.into_iter().flatten().collect();
    let room = (preview::LONG_SIDE, preview::LONG_SIDE);
    let mut view = views::enlarged(views::thumbnail(picture.as_ref(), &subject.space, room)?, room);
    let prefix = |region: &str| if found.len() > 1 { format!("{} ", &region[..1]) } else { String::new() };
    let outlined: Vec<Outlined> = found
        .iter()
        .map(|found| Outlined {
            selection: &found.selection,
            prefix: Some(prefix(found.region.first_term())),
        })
        .collect();
    let outline_colour = locate::draw_outlines(&mut view, &outlined);
    let file = destination.deliver(&lookup, "parts", &view)?;
    if let Some(path) = &mask_path {
        let blank = || Mask::empty(shape.width, shape.height).to_picture();
        let mask = found.first().and_then(|found| found.selection.clone().feathered(feather.unwrap_or(0.0)));
        let mask = mask.map_or_else(blank, |selection| selection.mask.to_picture());
        context.notify_all(paths::store(path, &write::plain_png(&mask)?, Durability::Synced)?);
    }
    Ok(Located {
        position: lookup.position(),
        file,
        scale: rounded(f64::from(shape.long_side()) / f64::from(view.shape().long_side()), 4),
        headline: format!("Found {} in {}", values::count(parts.len(), "part"), subject.name),
        parts,
        mask: mask_path.map(Into::into),
        outline_colour,
    })
}

fn mask_path(context: &Context, typed: &Path) -> Result<PathBuf> {
    let path = context.output_path(typed)?;
    if Format::from_path(&path) != Some(Format::Png) {
        return Err(Error::usage("A mask is written as PNG.").hint("Use a name such as mask.png."));
    }
    context.check_overwrite(&path)?;
    Ok(path)
}

fn describe(found: &Found, picture: &Picture, names_region: bool) -> Result<Vec<LocatedPart>> {
    let describe = |(index, part): (usize, &Part)| {
        let Facts { area, centre, colour: [red, green, blue] } =
            Facts::of(part, &found.selection.mask, picture);
        LocatedPart {
            number: index + 1,
            region: names_region.then(|| found.region.to_string()),
            bounds: part.bounds.into(),
            area,
            center: centre,
            color: format!("#{red:02x}{green:02x}{blue:02x}"),
            text: part.text.clone(),
        }
    };
    Ok(found.selection.parts()?.par_iter().enumerate().map(describe).collect())
}

impl Report for Located {
    fn present(&self) -> Presentation {
        let mut text = self.file.present(&self.headline);
        text.lines.extend(self.mask.iter().map(|path| format!("Mask: {path}")));
        if self.parts.is_empty() {
            return text;
        }
        let colour = self.outline_colour;
        text.line(format!("Outlined in {colour}. These are in the full picture's pixels; keep some with --pick, drop some with --skip:"));
        for parts in self.parts.chunk_by(|a, b| a.region == b.region) {
            text.lines.extend(parts[0].region.iter().map(|region| format!("--in {region}")));
            for LocatedPart { number, bounds, area, center: [x, y], color, text: words, .. } in
                parts.iter().take(MAX_LINES)
            {
                let words =
                    words.as_deref().map_or(String::new(), |words| format!(" {}", values::quoted(words)));
                text.line(format!("  {number}: {} area {area} center {x},{y} {color}{words}", bounds.typed));
            }
            if parts.len() > MAX_LINES {
                text.line(format!(
                    "  and {} more: narrow the region with --and, or use --json",
                    parts.len() - MAX_LINES
                ));
            }
        }
        text
    }
}
