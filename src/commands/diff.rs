//! `diff`: how much two pictures differ, and where.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::destination::{Destination, HEAT_MAP, ViewFile};
use super::shared::lookup::{NamedPicture, PictureLookup};
use super::shared::report::{Bounds, Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::Position;
use crate::analysis::difference::{Area, Change, Difference, Options};
use crate::analysis::views::heat_map;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, rounded};
use crate::pixels::{Mask, Rect, Source, resample};
use crate::region::{Region, Stored};

/// Pixels shown around a small change, so that it can be seen in its place.
const MARGIN: u32 = 30;
/// The levels by which saving as JPEG changes most pixels.
const JPEG_NOISE: &str = "8";
/// The largest areas are listed: this many in JSON, and in text.
const MAX_AREAS: usize = 200;
const MAX_AREAS_IN_TEXT: usize = 10;

pub const COMMAND: Command = Command {
    name: "diff",
    aliases: &["compare"],
    group: Group::Look,
    usage: "[A [B]] [--align] [--ignore REGION] [--ignore-antialiasing] [--tolerance LEVELS] [--max-changed PERCENT]",
    summary: "List what changed between two files or steps, with a heat map",
    details: "A and B are files, step numbers (0 is the original), previous or current. B is the current picture \
              unless named, and A the one before the last step. The answer gives the share of pixels changed, \
              each changed area, PSNR, SSIM and a heat map. It exits 0 whether or not they differ, unless \
              --max-changed is passed. Without --align, a scaled copy is compared at the smaller size.",
    keywords: "compare two, difference, what changed, visual regression, baseline, same, psnr, ssim",
    examples: &[
        "image diff 0 1",
        "image diff photo.jpg current --tolerance 3",
        "image diff photo.jpg 0 --align --ignore 200x40+0+0 --max-changed 0.1",
    ],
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
    #[arg(long, aliases = ["threshold", "fuzz"], value_name = "LEVELS", default_value = "0", value_parser = tolerance)]
    tolerance: f64,
    /// Do not count edges that are only smoothed differently
    #[arg(long, aliases = ["antialiasing", "ignore-anti-aliasing", "ignore-aa"])]
    ignore_antialiasing: bool,
    /// Do not count this part of B; may be repeated
    #[arg(long, value_name = "REGION", value_parser = str::parse::<Region>)]
    ignore: Vec<Region>,
    /// Match rows first, so that inserted or removed ones are one change and the sizes may differ
    #[arg(long)]
    align: bool,
    /// Exit 4 if more than this share of the pixels changed
    #[arg(long, value_name = "PERCENT", value_parser = max_changed)]
    max_changed: Option<f64>,
    #[command(flatten)]
    destination: Destination,
}

fn tolerance(text: &str) -> Result<f64> {
    values::bounded("tolerance", text, &[], 0.0..=255.0)
}

fn max_changed(text: &str) -> Result<f64> {
    values::bounded("max-changed", text, &["%"], 0.0..=100.0)
}

#[derive(Serialize, JsonSchema)]
struct Compared {
    #[serde(flatten)]
    position: Option<Position>,
    identical: bool,
    changed_percent: f64,
    changed_pixels: u64,
    changed_box: Option<Bounds>,
    /// The 200 largest, by their top edge and then their left.
    areas: Vec<ChangedArea>,
    area_count: usize,
    /// In levels out of 255.
    max_difference: f64,
    /// Null if no pixel differs.
    psnr: Option<f64>,
    ssim: f64,
    sizes: [String; 2],
    #[serde(flatten)]
    heat_map: ViewFile,
    /// The part of the second picture that the heat map shows, if not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    shown: Option<Bounds>,
    /// The pixels that `--ignore-antialiasing` left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    antialiased_pixels: Option<u64>,
    #[serde(skip)]
    areas_in_text: Vec<Area>,
    #[serde(skip)]
    names: [String; 2],
    #[serde(skip)]
    closer: Suggestion,
    /// The same comparison with `--align`, if one moved row could be behind the changes.
    #[serde(skip)]
    aligned: Option<Suggestion>,
    /// The same comparison with `--tolerance`, if the changes may be a JPEG's noise.
    #[serde(skip)]
    tolerant: Option<Suggestion>,
    /// The value of `--max-changed`, if it was exceeded.
    #[serde(skip)]
    exceeded: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct ChangedArea {
    #[serde(flatten)]
    bounds: Bounds,
    changed_pixels: u64,
    kind: Change,
}

fn run(context: &Context, arguments: Arguments) -> Result<Compared> {
    let Arguments { pictures, align, ignore_antialiasing, .. } = &arguments;
    let lookup = PictureLookup::new(context);
    let pair = load(&lookup, pictures)?;
    let [first, second] = comparable(&lookup, &pair, &arguments)?;
    let ignored = ignored(&lookup, &pair[1], &arguments.ignore)?;
    let options = Options {
        tolerance: arguments.tolerance as f32,
        ignore_antialiasing: *ignore_antialiasing,
        ignored: ignored.as_ref(),
        align: *align,
    };
    let difference = Difference::between(&first, &second, options)?;
    let share = 100.0 * difference.changed_pixels() as f64 / difference.total_pixels as f64;
    let sizes = pair.each_ref().map(size);
    let sizes_match = sizes[0] == sizes[1];

    let whole = second.shape().bounds();
    let listed = difference.largest_areas(MAX_AREAS);
    let outlined: Vec<Rect> =
        listed.iter().filter(|area| area.change != Change::Removed).map(|area| area.bounds).collect();
    let changed = difference.areas.iter().map(|area| area.bounds).reduce(Rect::union);
    let shown = heat_map::shown_part(whole, changed);
    let map = heat_map::draw(&second, shown, &difference.changes, &outlined)?;
    let close_up = listed.iter().max_by_key(|area| area.pixels).map(|area| area.bounds.grown(MARGIN, whole));
    let is_in_place = sizes_match || *align;
    let close_up = close_up.filter(|rect| is_in_place && (1..whole.area() / 4).contains(&rect.area()));
    let is_faint = arguments.tolerance == 0.0
        && share > 10.0
        && difference.ssim > 0.9
        && !arguments.destination.is_named();
    Ok(Compared {
        position: lookup.position(),
        identical: difference.psnr.is_none() && sizes_match && changed.is_none(),
        // A few changed pixels must not read as none.
        changed_percent: rounded(share, if share < 0.01 { 8 } else { 2 }),
        changed_pixels: difference.changed_pixels(),
        changed_box: changed.map(Into::into),
        areas: listed.into_iter().map(ChangedArea::from).collect(),
        area_count: difference.areas.len(),
        max_difference: rounded(difference.largest, 2),
        psnr: difference.psnr.map(|psnr| rounded(psnr, 2)),
        ssim: rounded(difference.ssim, 4),
        sizes,
        heat_map: arguments.destination.deliver(&lookup, HEAT_MAP, &map)?,
        shown: (shown != whole).then(|| shown.into()),
        antialiased_pixels: ignore_antialiasing.then_some(difference.antialiased_pixels),
        areas_in_text: difference.largest_areas(MAX_AREAS_IN_TEXT),
        names: pair.map(|picture| picture.name),
        closer: side_by_side(pictures)
            .args(close_up.iter().flat_map(|rect| ["--zoom".into(), rect.to_string()])),
        aligned: (!align && difference.areas.len() > 2 && !arguments.destination.is_named())
            .then(|| Suggestion::again_with(["--align"])),
        tolerant: is_faint.then(|| Suggestion::again_with(["--tolerance", JPEG_NOISE])),
        exceeded: arguments.max_changed.filter(|&limit| share > limit),
    })
}

impl From<Area> for ChangedArea {
    fn from(area: Area) -> Self {
        Self { bounds: area.bounds.into(), changed_pixels: area.pixels, kind: area.change }
    }
}

impl Report for Compared {
    fn present(&self) -> Presentation {
        let [first, second] = &self.names;
        let changed = format!("{}% of pixels changed", self.changed_percent);
        let verdict = if self.identical { "identical" } else { &changed };
        let mut text = self.heat_map.present(format!("Compared {first} with {second}: {verdict}"));
        text.line(format!(
            "  changed pixels: {}, by at most {} of 255 levels",
            self.changed_pixels, self.max_difference
        ));
        text.lines.extend(
            self.antialiased_pixels.map(|count| format!("  anti-aliasing, not counted: {count} pixels")),
        );
        text.line(format!("  box: {}", self.changed_box.as_ref().map_or("none", |bounds| &bounds.typed)));
        text.line(format!("  PSNR: {}", self.psnr.map_or("infinite".into(), |psnr| format!("{psnr} dB"))));
        text.line(format!("  SSIM: {}", self.ssim));
        if self.areas.iter().any(|area| area.kind != Change::Changed) {
            text.line("  (levels, PSNR and SSIM cover only the rows that both pictures have)");
        }
        if !self.areas.is_empty() {
            let which = if self.area_count > MAX_AREAS_IN_TEXT { ", of which the largest" } else { "" };
            text.line(format!("{}{which}:", values::count(self.area_count, "changed area")));
            text.lines.extend(self.areas_in_text.iter().map(describe));
            text.line("In the heat map, changes glow from dark red (slight) to white (the largest).");
        }
        text.lines.extend(self.shown.iter().map(|part| format!("The heat map shows only {}.", part.typed)));
        let Some(limit) = self.exceeded else {
            text.next = [self.closer.clone()]
                .into_iter()
                .chain(self.tolerant.clone().or(self.aligned.clone()))
                .collect();
            return text;
        };
        let error =
            Error::new(Code::CheckFailed, format!("{changed} from {first} to {second}: more than {limit}%."));
        let mut error = error.suggest("Look closer", self.closer.clone());
        if let Some(aligned) = self.aligned.clone() {
            error = error.or_suggest("If a row was inserted or removed", aligned);
        }
        Presentation { headline: String::new(), error: Some(error), ..text }
    }
}

fn describe(area: &Area) -> String {
    let what = match area.change {
        Change::Changed => "changed",
        Change::Inserted => "inserted",
        Change::Removed => "removed (its place in the first picture)",
    };
    format!("  {}: {} {what}", area.bounds, values::count(area.pixels as usize, "pixel"))
}

fn load(lookup: &PictureLookup, words: &[PathBuf]) -> Result<[NamedPicture; 2]> {
    let context = lookup.context;
    match words {
        // No step's name has an extension. Two files are decoded at once.
        [first, second] if words.iter().all(|word| word.extension().is_some()) => {
            let file = |path| PictureLookup::new(context).file_or_current(Some(path));
            let (first, second) = rayon::join(|| file(first), || file(second));
            Ok([first?, second?])
        }
        [_, _, _, ..] => Err(context.misuse("diff compares two pictures.")),
        _ => lookup.pair(words, "previous"),
    }
}

/// All that `regions` select of `picture`.
fn ignored(lookup: &PictureLookup, picture: &NamedPicture, regions: &[Region]) -> Result<Option<Mask>> {
    let context = lookup.op_context(&picture.space);
    let mut union: Option<Mask> = None;
    for region in regions {
        // What is to be ignored, such as a time of day, need not be in every picture.
        let selection = match region.select(&mut Stored::default(), &picture.pixels, &context) {
            Err(error) if error.code == Code::EmptyRegion => None,
            selection => selection?,
        };
        match (selection, &mut union) {
            (Some(selection), Some(union)) => union.combine(&selection.mask, u8::max),
            (Some(selection), None) => union = Some(selection.mask.as_ref().clone()),
            (None, _) => {}
        }
    }
    lookup.context.notify_all(context.take_notices());
    Ok(union)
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

/// The two pictures in one colour space and, unless they are to be aligned, at one size.
fn comparable(
    lookup: &PictureLookup,
    pair: &[NamedPicture; 2],
    arguments: &Arguments,
) -> Result<[Source; 2]> {
    let same_space = pair[0].space.icc() == pair[1].space.icc();
    let mut sources = pair.each_ref().map(|subject| {
        if same_space { subject.pixels.clone() } else { subject.space.srgb_source(&subject.pixels) }
    });
    let shapes = sources.each_ref().map(|source| source.shape());
    if shapes[0].bounds() == shapes[1].bounds() || arguments.align {
        return Ok(sources);
    }
    let larger = usize::from(shapes[1].pixels() > shapes[0].pixels());
    let small = shapes[1 - larger];
    let sizes = format!("The sizes differ: {} and {}", size(&pair[0]), size(&pair[1]));
    // A page that has grown by a row or two is no scaled copy, and must not pass a check as one.
    let shares_a_side = shapes[0].width == shapes[1].width || shapes[0].height == shapes[1].height;
    if !pair[0].is_shaped_like(&pair[1]) || (shares_a_side && arguments.max_changed.is_some()) {
        // For a check, a change of shape is a failure like any other change.
        let code = if arguments.max_changed.is_some() { Code::CheckFailed } else { Code::SizeMismatch };
        return Err(Error::new(code, format!("{sizes}, so their pixels do not correspond."))
            .suggest("To match their rows first", Suggestion::again_with(["--align"]))
            .or_suggest("See them side by side", side_by_side(&arguments.pictures)));
    }
    sources[larger] = resample::resize(sources[larger].as_ref(), small.width, small.height)?.into_source();
    lookup.context.notify(Notice::warning(
        NoticeCode::SizeMismatch,
        format!("{sizes}. They were compared at the smaller size."),
    ));
    Ok(sources)
}
