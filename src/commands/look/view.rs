//! `view`: one picture, made for a vision model to look at.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Destination, box_json};
use super::subject::{Desk, Subject, typed_region};
use crate::analysis::sample::Sample;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::error::Result;
use crate::notice::Notice;
use crate::pixels::{Picture, Rect, Space, crop, gather};
use crate::values::{self, rounded};
use crate::views::sheet::{Layout, Tile};
use crate::views::{self, LONG_SIDE, chart, grid, marks};
use crate::{limits, shell};

pub const COMMAND: Command = Command {
    name: "view",
    aliases: &["preview", "look"],
    group: Group::Look,
    usage: "[PATH] [--compare [A [B]]] [--grid] [--zoom REGION] [--in REGION] [--clipping] [--histogram]",
    summary: "Write one picture to look at: before and after, a grid, a close-up",
    details: "The picture is at most 1568 pixels long, so a vision model takes it as it is. The flags combine: \
              --compare with --zoom shows one detail before and after. A and B are step numbers (0 is the \
              original), previous, current, or files. Nothing is changed.",
    examples: &[
        "image view --compare",
        "image view --grid",
        "image view --zoom 200x150+100+100 --compare 0 1",
        "image view --in highlights",
        "image view photo.jpg --clipping --histogram",
    ],
    featured: true,
    on_session: true,
    consent: "overwrite the file that -o names",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// A file to look at in place of the session's picture
    #[arg(conflicts_with = "compare")]
    path: Option<PathBuf>,
    /// Show two steps or files side by side; by default the original and the current picture
    #[arg(long, value_name = "STEP", num_args = 0..=2)]
    compare: Option<Vec<PathBuf>>,
    /// Draw lines labelled in the full picture's pixels
    #[arg(long)]
    grid: bool,
    /// Show only this part, pixel for pixel
    #[arg(long, value_name = "REGION", value_parser = typed_region)]
    zoom: Option<String>,
    /// Show what this region selects
    #[arg(long = "in", value_name = "REGION", value_parser = typed_region)]
    region: Option<String>,
    /// Soften the edge of --in, as an edit would
    #[arg(long, value_name = "PX", requires = "region", value_parser = feather)]
    feather: Option<f64>,
    /// Paint pure white red and pure black blue
    #[arg(long)]
    clipping: bool,
    /// Draw the histogram underneath
    #[arg(long)]
    histogram: bool,
    #[command(flatten)]
    destination: Destination,
}

fn feather(text: &str) -> Result<f64> {
    values::bounded("feather", text, &["px"], 0.0..=limits::RADIUS)
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let arguments: Arguments = request.arguments()?;
    let (desk, mut report) = (Desk::new(context), Report::default());
    let view = if let Some(words) = &arguments.compare {
        compare(&desk, &desk.pair(&split_pair(words), "original")?, &arguments, &mut report)?
    } else {
        let subject = desk.file_or_current(arguments.path.as_deref())?;
        report.headline = format!("View of {}", subject.name);
        report.set("stats", subject.stats()?);
        panel(&desk, &subject, &arguments, (LONG_SIDE, LONG_SIDE), &mut report)?
    };
    arguments.destination.deliver(&desk, "view", &view, &mut report)?;
    if arguments.zoom.is_none() && arguments.compare.is_none() {
        let path =
            arguments.path.as_deref().map_or(String::new(), |path| format!("{} ", shell::quote_path(path)));
        report.next.push(format!("image view {path}--zoom 25%x25%"));
    }
    Ok(desk.sign(report))
}

/// Two step numbers may also be written as one word: `1,3` or `1..3`.
fn split_pair(words: &[PathBuf]) -> Vec<PathBuf> {
    let numbers = |word: &PathBuf| {
        let text = word.to_str()?;
        let (first, second) = text.split_once(',').or_else(|| text.split_once(".."))?;
        first.parse::<u32>().and(second.parse::<u32>()).ok().map(|_| vec![first.into(), second.into()])
    };
    words.first().filter(|_| words.len() == 1).and_then(numbers).unwrap_or_else(|| words.to_vec())
}

fn compare(desk: &Desk, pair: &[Subject; 2], arguments: &Arguments, report: &mut Report) -> Result<Picture> {
    let stats = [pair[0].stats()?, pair[1].stats()?];
    let layout = Layout::new(2, f64::from(stats[1].width) / f64::from(stats[1].height), 2);
    let (mut tiles, mut panels) = (Vec::new(), Vec::new());
    for ((subject, stats), side) in pair.iter().zip(&stats).zip(["Before", "After"]) {
        let (mut own, summary) = (Report::default(), state::stats_summary(stats));
        let picture = panel(desk, subject, arguments, layout.room(), &mut own)?;
        report.line(format!("{side}: {} ({summary})", state::brief(&subject.label)));
        report.lines.extend(own.lines.iter().map(|line| format!("  {line}")));
        own.set("name", &subject.name);
        panels.push(own.fields);
        tiles.push(Tile { picture, caption: vec![format!("{side}, {}", subject.label), summary] });
    }
    report.headline = format!("Compared {} with {}", pair[0].name, pair[1].name);
    report.set("before", stats[0]);
    report.set("stats", stats[1]);
    report.set("panels", panels);
    Ok(layout.draw(&tiles))
}

/// One subject, drawn within `room` with all that was asked for, and described in `report`.
fn panel(
    desk: &Desk,
    subject: &Subject,
    arguments: &Arguments,
    room: (u32, u32),
    report: &mut Report,
) -> Result<Picture> {
    let room = (room.0, room.1 - if arguments.histogram { chart::HEIGHT } else { 0 });
    let zoom = desk.select(subject, arguments.zoom.as_deref(), None)?;
    let shown = zoom.as_ref().map_or(subject.pixels.shape().bounds(), |zoom| zoom.bounds);
    let part = crop(&subject.pixels, shown);
    let mut view = if arguments.clipping {
        let stats = subject.stats_of(zoom.as_ref())?;
        let (white, black) = (stats.clipped_highlights, stats.clipped_shadows);
        report.line(format!("Clipping: red marks pure white ({white}%), blue marks pure black ({black}%)"));
        views::thumbnail(marks::clipping(&part, &subject.space).as_ref(), &Space::SRGB, room)?
    } else {
        views::thumbnail(part.as_ref(), &subject.space, room)?
    };
    if let Some(selection) = desk.select(subject, arguments.region.as_deref(), arguments.feather)? {
        let (mut field, coverage) =
            (box_json(selection.bounds), rounded(selection.mask.coverage() * 100.0, 2));
        report.line(format!("Region {}: tinted pink, {coverage}% of the picture", selection.bounds));
        field["coverage"] = json!(coverage);
        report.set("region", field);
        view = marks::selection(&view, shown, &selection.mask);
    }
    if arguments.grid {
        view = grid::enlarged(view, room);
        let spacing = grid::draw(&mut view, shown);
        report.line(format!(
            "Grid: every {spacing} pixels, labelled in the full picture's coordinates; name a part as WxH+X+Y"
        ));
        report.set("grid", spacing);
    }
    describe_scale(desk, &view, shown, zoom.is_some(), report);
    if arguments.histogram {
        let sample = Sample::of_region(&*gather(&part)?, None, 400_000).in_srgb(&subject.space);
        report.line("Histogram: red, green and blue filled, luma as a white line");
        view = chart::under(&view, &sample);
    }
    Ok(view)
}

fn describe_scale(desk: &Desk, view: &Picture, shown: Rect, zoomed: bool, report: &mut Report) {
    let scale = rounded(f64::from(shown.width.max(shown.height)) / f64::from(view.shape().long_side()), 4);
    let offset = if zoomed { format!(", then add {},{}", shown.x, shown.y) } else { String::new() };
    report
        .line(format!("Shows {shown} at {:.0}%: multiply its coordinates by {scale}{offset}", 100.0 / scale));
    report.set("scale", scale);
    report.set("shown", box_json(shown));
    if zoomed && scale > 1.0 {
        let message =
            format!("{shown} is too large to show at 100%; zoom on a smaller part to see single pixels.");
        desk.tell(Notice::note("ZOOM_REDUCED", message));
    }
}
