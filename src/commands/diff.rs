//! `diff`: how much two pictures differ, and where.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::destination::{Destination, ViewFile};
use super::shared::lookup::{NamedPicture, PictureLookup};
use super::shared::report::{Bounds, Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::Position;
use crate::analysis::difference::Difference;
use crate::analysis::views::{self, LONG_SIDE, marks};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, rounded};
use crate::pixels::{Source, resample};

/// Pixels shown around a small change, so that it can be seen in its place.
const MARGIN: u32 = 30;

pub const COMMAND: Command = Command {
    name: "diff",
    aliases: &["compare"],
    group: Group::Look,
    usage: "[A [B]] [--tolerance LEVELS]",
    summary: "Measure what changed between two files or steps, with a heat map",
    details: "A and B are files, step numbers (0 is the original), previous or current. B is the current picture \
              unless named, and A the one before the last step. The answer gives the share of pixels changed, \
              their box, PSNR, SSIM and a heat map. It exits 0 whether or not they differ. If one is a scaled \
              copy of the other, they are compared at the smaller size.",
    examples: &["image diff 0 1", "image diff photo.jpg current --tolerance 3"],
    scope: Scope::SessionOrFile,
    consent: "overwrite the file that -o names",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The two files or steps
    #[arg(value_name = "PICTURE", num_args = 0..=2)]
    pictures: Vec<PathBuf>,
    /// Do not count a pixel that changed by at most this many levels out of 255
    #[arg(long, value_name = "LEVELS", default_value = "0", value_parser = tolerance)]
    tolerance: f64,
    #[command(flatten)]
    destination: Destination,
}

fn tolerance(text: &str) -> Result<f64> {
    values::bounded("tolerance", text, &[], 0.0..=255.0)
}

#[derive(Serialize, JsonSchema)]
struct Compared {
    #[serde(flatten)]
    position: Option<Position>,
    identical: bool,
    changed_percent: f64,
    changed_pixels: u64,
    changed_box: Option<Bounds>,
    /// In levels out of 255.
    max_difference: f64,
    /// Null if no pixel differs.
    psnr: Option<f64>,
    ssim: f64,
    sizes: [String; 2],
    #[serde(flatten)]
    heat_map: ViewFile,
    #[serde(skip)]
    names: [String; 2],
    #[serde(skip)]
    closer: Suggestion,
}

fn run(context: &Context, Arguments { pictures, tolerance, destination }: Arguments) -> Result<Compared> {
    if pictures.len() > 2 {
        return Err(context.misuse("diff compares two pictures."));
    }
    let lookup = PictureLookup::new(context);
    let pair = lookup.pair(&pictures, "previous")?;
    let [first, second] = comparable(&lookup, &pair, &pictures)?;
    let difference = Difference::between(first.as_ref(), second.as_ref(), tolerance as f32)?;
    let changed_pixels = difference.changed_pixels() as u64;
    let changed = difference.changes.bounds_above(0);
    let share = 100.0 * changed_pixels as f64 / first.shape().pixels() as f64;
    let sizes = pair.each_ref().map(size);
    let sizes_match = sizes[0] == sizes[1];

    let view = views::thumbnail(second.as_ref(), &pair[1].space, (LONG_SIDE, LONG_SIDE))?;
    let whole = pair[1].pixels.shape().bounds();
    let close_up = changed
        .map(|rect| rect.grown(MARGIN, whole))
        .filter(|rect| sizes_match && rect.area() < whole.area() / 4);
    Ok(Compared {
        position: lookup.position(),
        identical: difference.psnr.is_none() && sizes_match,
        // A few changed pixels must not read as none.
        changed_percent: rounded(share, if share < 0.01 { 8 } else { 2 }),
        changed_pixels,
        changed_box: changed.map(Into::into),
        max_difference: rounded(difference.largest, 2),
        psnr: difference.psnr.map(|psnr| rounded(psnr, 2)),
        ssim: rounded(difference.ssim, 4),
        sizes,
        heat_map: destination.deliver(
            &lookup,
            "diff",
            &marks::heat_map(&view, &difference.changes, changed),
        )?,
        names: pair.map(|picture| picture.name),
        closer: side_by_side(&pictures)
            .args(close_up.iter().flat_map(|rect| ["--zoom".into(), rect.to_string()])),
    })
}

impl Report for Compared {
    fn present(&self) -> Presentation {
        let verdict = if self.identical {
            "identical".into()
        } else {
            format!("{}% of pixels changed", self.changed_percent)
        };
        let mut text =
            self.heat_map.present(format!("Compared {} with {}: {verdict}", self.names[0], self.names[1]));
        text.line(format!(
            "  changed pixels: {}, by at most {} of 255 levels",
            self.changed_pixels, self.max_difference
        ));
        text.line(format!("  box: {}", self.changed_box.as_ref().map_or("none", |bounds| &bounds.typed)));
        text.line(format!("  PSNR: {}", self.psnr.map_or("infinite".into(), |psnr| format!("{psnr} dB"))));
        text.line(format!("  SSIM: {}", self.ssim));
        if self.changed_box.is_some() {
            text.line("In the heat map, changes glow from dark red (slight) to white (the largest).");
        }
        Presentation { next: vec![self.closer.clone()], ..text }
    }
}

fn size(subject: &NamedPicture) -> String {
    format!("{}x{}", subject.pixels.shape().width, subject.pixels.shape().height)
}

fn side_by_side(pictures: &[PathBuf]) -> Suggestion {
    let compare = Suggestion::command("view").arg("--compare");
    if pictures.is_empty() {
        compare.arg("previous")
    } else {
        pictures.iter().fold(compare, Suggestion::path)
    }
}

/// The two pictures in one colour space and at one size.
fn comparable(lookup: &PictureLookup, pair: &[NamedPicture; 2], typed: &[PathBuf]) -> Result<[Source; 2]> {
    let same_space = pair[0].space.icc() == pair[1].space.icc();
    let mut sources = pair.each_ref().map(|subject| {
        if same_space { subject.pixels.clone() } else { subject.space.srgb_source(&subject.pixels) }
    });
    let shapes = sources.each_ref().map(|source| source.shape());
    if shapes[0].bounds() == shapes[1].bounds() {
        return Ok(sources);
    }
    let larger = usize::from(shapes[1].pixels() > shapes[0].pixels());
    let small = shapes[1 - larger];
    let sizes = format!("The sizes differ: {} and {}", size(&pair[0]), size(&pair[1]));
    if !pair[0].is_shaped_like(&pair[1]) {
        return Err(Error::new(Code::SizeMismatch, format!("{sizes}, so their pixels do not correspond."))
            .suggest("See them side by side", side_by_side(typed)));
    }
    sources[larger] = resample::resize(sources[larger].as_ref(), small.width, small.height)?.into_source();
    lookup.context.notify(Notice::warning(
        NoticeCode::SizeMismatch,
        format!("{sizes}. They were compared at the smaller size."),
    ));
    Ok(sources)
}
