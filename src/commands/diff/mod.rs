//! `diff`: how much two pictures differ, and where.

mod report;

use std::path::PathBuf;

use super::shared::context::Context;
use super::shared::destination::{Destination, HEAT_MAP};
use super::shared::lookup::{NamedPicture, PictureLookup};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use crate::analysis::difference::{Area, Change, Difference, Options, largest};
use crate::analysis::views::{heat_map, paint};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, rounded};
use crate::codecs::Format;
use crate::pixels::{Colour, Mask, Picture, Rect, Source, resample};
use crate::region::{Region, Stored};
use report::{ChangedArea, Compared};

/// Pixels shown around a small change, so that it can be seen in its place.
const MARGIN: u32 = 30;
/// The largest areas are listed in JSON.
const MAX_AREAS: usize = 200;

pub const COMMAND: Command = Command {
    name: "diff",
    aliases: &["compare"],
    group: Group::Look,
    usage: "[A [B]] [--align] [--ignore REGION] [--ignore-antialiasing] [--tolerance LEVELS] [--max-changed PERCENT] [--outline -o FILE]",
    summary: "List what changed between two files or steps, with a heat map",
    details: "A and B are files, step numbers (0 is the original), previous or current. B is the current picture \
              unless named, and A the one before the last step. The answer gives the share of pixels changed, \
              each changed area, PSNR, SSIM and a heat map. It exits 0 whether or not they differ, unless \
              --max-changed is passed. Without --align, a scaled copy is compared at the smaller size.",
    keywords: "compare two, difference, what changed, visual regression, baseline, same, psnr, ssim",
    examples: &[
        "image diff 0 1",
        "image diff photo.jpg current --outline -o changes.png",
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
    /// Write to -o a copy of B with a line round each changed area, not the heat map
    #[arg(long, requires = "output")]
    outline: bool,
    /// The colour of that line
    #[arg(long, alias = "colour", default_value = "red", requires = "outline", value_parser = str::parse::<Colour>)]
    color: Colour,
    #[command(flatten)]
    destination: Destination,
}

fn tolerance(text: &str) -> Result<f64> {
    values::bounded("tolerance", text, &[], 0.0..=255.0)
}

fn max_changed(text: &str) -> Result<f64> {
    values::bounded("max-changed", text, &["%"], 0.0..=100.0)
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
    let is_jpeg =
        |picture: &NamedPicture| picture.file.as_ref().is_some_and(|file| file.1.format == Format::Jpeg);
    let over_noise = (pair.iter().any(is_jpeg) && !align).then(|| difference.areas_over_noise()).flatten();
    let clear_areas = over_noise.clone().unwrap_or_else(|| difference.areas.clone());
    let listed = largest(&clear_areas, MAX_AREAS);
    let boxes: Vec<Rect> =
        listed.iter().filter(|area| area.change != Change::Removed).map(|area| area.bounds).collect();
    let changed = difference.areas.iter().map(|area| area.bounds).reduce(Rect::union);
    let shown = if arguments.outline { whole } else { heat_map::shown_part(whole, changed) };
    let map = if arguments.outline {
        outlined(&pair[1], whole, &boxes, arguments.color)?
    } else {
        heat_map::draw(&second, shown, &difference.changes, &boxes)?
    };
    let close_up = listed.iter().max_by_key(|area| area.pixels).map(|area| area.bounds.grown(MARGIN, whole));
    let is_in_place = sizes_match || *align;
    let close_up = close_up.filter(|rect| is_in_place && (1..whole.area() / 4).contains(&rect.area()));
    let in_json = |areas: &[Area]| largest(areas, MAX_AREAS).into_iter().map(ChangedArea::from).collect();
    let may_have_moved = !align && over_noise.is_none() && difference.areas.len() > 2;
    Ok(Compared {
        position: lookup.position(),
        identical: difference.psnr.is_none() && sizes_match && changed.is_none(),
        // A few changed pixels must not read as none.
        changed_percent: rounded(share, if share < 0.01 { 8 } else { 2 }),
        changed_pixels: difference.changed_pixels(),
        changed_box: changed.map(Into::into),
        areas: in_json(&difference.areas),
        area_count: difference.areas.len(),
        max_difference: rounded(difference.largest, 2),
        psnr: difference.psnr.map(|psnr| rounded(psnr, 2)),
        ssim: rounded(difference.ssim, 4),
        sizes,
        heat_map: arguments.destination.deliver(&lookup, HEAT_MAP, &map)?,
        shown: (shown != whole).then(|| shown.into()),
        antialiased_pixels: ignore_antialiasing.then_some(difference.antialiased_pixels),
        areas_over_noise: over_noise.as_deref().map(in_json),
        clear_areas,
        is_outlined: arguments.outline,
        names: pair.map(|picture| picture.name),
        closer: side_by_side(pictures)
            .args(close_up.iter().flat_map(|rect| ["--zoom".into(), rect.to_string()])),
        aligned: (may_have_moved && !arguments.destination.is_named())
            .then(|| Suggestion::again_with(["--align"])),
        exceeded: arguments.max_changed.filter(|&limit| share > limit),
    })
}

/// `picture` at the size that was compared, with a line round each of `boxes`.
fn outlined(picture: &NamedPicture, size: Rect, boxes: &[Rect], colour: Colour) -> Result<Picture> {
    let shown = picture.space.srgb_source(&picture.pixels);
    let copy = resample::resize(shown.as_ref(), size.width, size.height)?;
    let mut copy = copy.convert(shown.shape().alpha, false);
    boxes.iter().for_each(|&bounds| paint::outline(&mut copy, paint::clear_of_edges(bounds, size), colour));
    Ok(copy)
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
