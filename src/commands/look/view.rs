//! `view`: one picture, made for a vision model to look at.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Destination, box_json};
use super::panel::{Extras, Panel};
use super::subject::{Desk, Subject};
use crate::analysis::views::LONG_SIDE;
use crate::analysis::views::sheet::{Layout, Tile};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::shell;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::pixels::{Picture, Rect};

/// A close-up narrower and lower than this is hard to judge.
const SMALL: (u32, u32) = (800, 300);

pub const COMMAND: Command = Command {
    name: "view",
    aliases: &["preview", "look"],
    group: Group::Look,
    usage: "[PATH] [--compare [A [B]]] [--grid] [--zoom REGION] [--in REGION] [--clipping] [--histogram]",
    summary: "Write one picture to look at: before and after, a grid, a close-up",
    details: "The picture is at most 1568 pixels long, so a vision model takes it as it is. The flags combine: \
              --compare with --zoom shows one detail before and after. A and B are step numbers (0 is the \
              original), previous, current, or files. Nothing is changed. For a before-and-after page to \
              send to someone, use history --html.",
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
    /// A file or an earlier step to look at in place of the session's picture
    path: Option<PathBuf>,
    /// Show two steps or files side by side; by default the original and the current picture
    #[arg(long, value_name = "STEP", num_args = 0..=2)]
    compare: Option<Vec<PathBuf>>,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    destination: Destination,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let arguments: Arguments = request.arguments()?;
    let desk = Desk::new(context);
    let mut report = Report::default();
    let view = if let Some(words) = &arguments.compare {
        let words: Vec<PathBuf> = arguments.path.iter().cloned().chain(split_pair(words)).collect();
        if words.len() > 2 {
            return Err(request.misuse("--compare shows two pictures."));
        }
        compare(&desk, &desk.pair(&words, "original")?, &arguments, &mut report)?
    } else {
        single(&desk, &arguments, &mut report)?
    };
    arguments.destination.deliver(&desk, "view", &view, &mut report)?;
    if arguments.extras.zoom.is_none() && arguments.compare.is_none() {
        let path =
            arguments.path.as_deref().map_or(String::new(), |path| format!("{} ", shell::quote_path(path)));
        report.next.push(format!("image view {path}--zoom 25%x25%"));
    }
    let Extras { zoom, magnify, .. } = &arguments.extras;
    let is_small = view.width() < SMALL.0 && view.height() < SMALL.1;
    if zoom.is_some() && magnify.is_none() && is_small && !arguments.destination.is_named() {
        report.next.push(format!("image view --magnify 4 {}", request.line.after));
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

fn single(desk: &Desk, arguments: &Arguments, report: &mut Report) -> Result<Picture> {
    let subject = match arguments.path.as_deref() {
        Some(word) if !desk.context.input_path(word)?.exists() => desk.named(word)?,
        path => desk.file_or_current(path)?,
    };
    let shown = zoomed_part(desk, &subject, arguments)?;
    let panel = Panel::draw(desk, &subject, shown, &arguments.extras, (LONG_SIDE, LONG_SIDE))?;
    report.headline = format!("View of {}", subject.name);
    report.line(panel.scale_line(None));
    report.lines.extend(panel.lines);
    report.set("stats", subject.stats()?);
    report.fields.extend(panel.fields);
    Ok(panel.picture)
}

fn compare(desk: &Desk, pair: &[Subject; 2], arguments: &Arguments, report: &mut Report) -> Result<Picture> {
    let stats = [pair[0].stats()?, pair[1].stats()?];
    let parts = matching_parts(desk, pair, arguments)?;
    let layout = Layout::new(2, f64::from(parts[1].width) / f64::from(parts[1].height), 2);
    let mut tiles = Vec::new();
    let mut panels = Vec::new();
    for (index, side) in ["Before", "After"].into_iter().enumerate() {
        let panel = Panel::draw(desk, &pair[index], parts[index], &arguments.extras, layout.room())?;
        let caption = vec![format!("{side}, {}", pair[index].label), state::stats_summary(&stats[index])];
        tiles.push(Tile { picture: panel.picture.clone(), caption });
        panels.push((side, panel));
    }
    let mut listed = Vec::new();
    for (index, ((side, mut panel), place)) in panels.into_iter().zip(layout.places(&tiles)).enumerate() {
        let summary = state::stats_summary(&stats[index]);
        report.line(format!("{side}: {} ({summary})", state::brief(&pair[index].label)));
        report.line(format!("  {}", panel.scale_line(Some(place))));
        report.lines.extend(panel.lines.iter().map(|line| format!("  {line}")));
        panel.set("name", json!(pair[index].name));
        panel.set("place", box_json(place));
        listed.push(panel.fields);
    }
    report.headline = format!("Compared {} with {}", pair[0].name, pair[1].name);
    report.set("before", stats[0]);
    report.set("stats", stats[1]);
    report.set("panels", listed);
    Ok(layout.draw(&tiles))
}

/// The box of `--zoom`, or without it the whole picture.
fn zoomed_part(desk: &Desk, subject: &Subject, arguments: &Arguments) -> Result<Rect> {
    let zoom = desk.select(subject, arguments.extras.zoom.as_deref(), None)?;
    Ok(zoom.map_or(subject.pixels.shape().bounds(), |zoom| zoom.bounds))
}

/// The part to show of each picture. `--zoom` names it in the second, and the first shows the same detail.
fn matching_parts(desk: &Desk, pair: &[Subject; 2], arguments: &Arguments) -> Result<[Rect; 2]> {
    let (part, [first, second]) =
        (zoomed_part(desk, &pair[1], arguments)?, pair.each_ref().map(|one| one.pixels.shape()));
    if pair[0].is_shaped_like(&pair[1]) {
        let span = |from: u32, to: u32, side: u32, other: u32| {
            let side = u64::from(side);
            let other = u64::from(other);
            ((u64::from(from) * side / other) as u32, (u64::from(to) * side).div_ceil(other) as u32)
        };
        let (left, right) = span(part.x, part.right(), first.width, second.width);
        let (top, bottom) = span(part.y, part.bottom(), first.height, second.height);
        return Ok([Rect::between(left, top, right, bottom), part]);
    }
    if arguments.extras.zoom.is_some() {
        let message = "The two pictures differ in shape, so --zoom may show a different detail of each.";
        desk.notify(Notice::warning(NoticeCode::SizeMismatch, message));
    }
    Ok([zoomed_part(desk, &pair[0], arguments)?, part])
}
