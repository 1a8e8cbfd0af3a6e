//! `diff`: how much two pictures differ, and where.

use std::path::PathBuf;

use super::output::{Destination, box_json};
use super::subject::{Desk, Subject};
use crate::analysis::difference::Difference;
use crate::analysis::views::{self, LONG_SIDE, marks};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::shell;
use crate::base::values::{self, rounded};
use crate::commands::{Command, Context, Group, Report, Request};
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
    on_session: true,
    consent: "overwrite the file that -o names",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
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

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { pictures, tolerance, destination } = request.arguments()?;
    if pictures.len() > 2 {
        return Err(request.misuse("diff compares two pictures."));
    }
    let desk = Desk::new(context);
    let pair = desk.pair(&pictures, "previous")?;
    let [first, second] = comparable(&desk, &pair, &pictures)?;
    let difference = Difference::between(first.as_ref(), second.as_ref(), tolerance as f32)?;
    let count = difference.changed_pixels();
    let changed = difference.changes.bounds_above(0);
    let share = 100.0 * count as f64 / first.shape().pixels() as f64;
    // A few changed pixels must not read as none.
    let share = rounded(share, if share < 0.01 { 8 } else { 2 });
    let sizes = pair.each_ref().map(size);
    let sizes_match = sizes[0] == sizes[1];
    let identical = difference.psnr.is_none() && sizes_match;
    let verdict = if identical { "identical".into() } else { format!("{share}% of pixels changed") };
    let mut report = Report::done(format!("Compared {} with {}: {verdict}", pair[0].name, pair[1].name));
    let psnr = difference.psnr.map(|psnr| rounded(psnr, 2));
    let ssim = rounded(difference.ssim, 4);
    let largest = rounded(difference.largest, 2);
    report.line(format!("  changed pixels: {count}, by at most {largest} of 255 levels"));
    report.line(format!("  box: {}", changed.map_or("none".into(), |rect| rect.to_string())));
    report.line(format!("  PSNR: {}", psnr.map_or("infinite".into(), |psnr| format!("{psnr} dB"))));
    report.line(format!("  SSIM: {ssim}"));
    if changed.is_some() {
        report.line("In the heat map, changes glow from dark red (slight) to white (the largest).");
    }
    report.set("identical", identical);
    report.set("changed_percent", share);
    report.set("changed_pixels", count);
    report.set("changed_box", changed.map(box_json));
    report.set("max_difference", largest);
    report.set("psnr", psnr);
    report.set("ssim", ssim);
    report.set("sizes", sizes);
    let view = views::thumbnail(second.as_ref(), &pair[1].space, (LONG_SIDE, LONG_SIDE))?;
    destination.deliver(&desk, "diff", &marks::heat_map(&view, &difference.changes, changed), &mut report)?;
    let whole = pair[1].pixels.shape().bounds();
    let around = changed.map(|rect| rect.grown(MARGIN, whole));
    let close_up = around.filter(|rect| sizes_match && rect.area() < whole.area() / 4);
    report
        .next
        .push(side_by_side(&pictures) + &close_up.map_or(String::new(), |rect| format!(" --zoom {rect}")));
    Ok(desk.sign(report))
}

fn size(subject: &Subject) -> String {
    format!("{}x{}", subject.pixels.shape().width, subject.pixels.shape().height)
}

fn side_by_side(pictures: &[PathBuf]) -> String {
    let words: Vec<String> = pictures.iter().map(|word| shell::quote_path(word)).collect();
    format!("image view --compare {}", if words.is_empty() { "previous".into() } else { words.join(" ") })
}

/// The two pictures in one colour space and at one size.
fn comparable(desk: &Desk, pair: &[Subject; 2], typed: &[PathBuf]) -> Result<[Source; 2]> {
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
            .hint(format!("See them side by side: {}", side_by_side(typed))));
    }
    sources[larger] = resample::resize(sources[larger].as_ref(), small.width, small.height)?.into_source();
    desk.notify(Notice::warning(
        NoticeCode::SizeMismatch,
        format!("{sizes}. They were compared at the smaller size."),
    ));
    Ok(sources)
}
