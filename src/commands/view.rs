//! `view`: one picture, made for a vision model to look at.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::destination::{Destination, ViewFile};
use super::shared::lookup::{NamedPicture, PictureLookup};
use super::shared::panel::{Panel, ViewFlags};
use super::shared::report::{Bounds, Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::{Position, paging_note};
use crate::analysis::stats::Stats;
use crate::analysis::views::sheet::{Layout, Tile};
use crate::analysis::views::{LONG_SIDE, paging};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{shell, values};
use crate::pixels::{Picture, Rect};

/// A close-up narrower and lower than this is hard to judge.
const SMALL: (u32, u32) = (800, 300);

pub const COMMAND: Command = Command {
    name: "view",
    aliases: &["preview", "look"],
    group: Group::Look,
    usage: "[PATH] [--compare [A [B]]] [--grid] [--zoom REGION] [--in REGION] [--clipping] [--histogram]",
    summary: "Write one picture to look at: before and after, a grid, a close-up",
    details: "The picture is at most 1568 pixels long, so a vision model takes it as it is. A very long \
              picture is offered page by page. The flags combine: \
              --compare with --zoom shows one detail before and after. A and B are step numbers (0 is the \
              original), previous, current, or files. Nothing is changed. For a before-and-after page to \
              send to someone, use history --html.",
    keywords: "look, see, zoom, close up, coordinate grid, histogram",
    examples: &[
        "image view --compare",
        "image view --grid",
        "image view --zoom 200x150+100+100 --compare 0 1",
        "image view --in highlights",
        "image view photo.jpg --clipping --histogram",
    ],
    featured: true,
    scope: Scope::SessionOrFile,
    consent: "overwrite the file that -o names",
    handler: &Handler(run),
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
    flags: ViewFlags,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Serialize, JsonSchema)]
struct View {
    #[serde(flatten)]
    position: Option<Position>,
    #[serde(flatten)]
    file: ViewFile,
    stats: Stats,
    #[serde(flatten)]
    panel: Option<Panel>,
    /// The stats of the first of two pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Stats>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    panels: Vec<Side>,
    #[serde(skip)]
    headline: String,
    #[serde(skip)]
    next: Vec<Suggestion>,
}

/// One of two pictures that are compared.
#[derive(Serialize, JsonSchema)]
struct Side {
    #[serde(flatten)]
    panel: Panel,
    name: String,
    /// Where it lies in the view.
    place: Bounds,
    #[serde(skip)]
    caption: String,
}

fn run(context: &Context, arguments: Arguments) -> Result<View> {
    let lookup = PictureLookup::new(context);
    let Some(words) = &arguments.compare else { return single(&lookup, &arguments) };
    let words: Vec<PathBuf> = arguments.path.iter().cloned().chain(split_pair(words)).collect();
    if words.len() > 2 {
        return Err(context.misuse("--compare shows two pictures."));
    }
    compare(&lookup, &lookup.pair(&words, "original")?, &arguments)
}

impl Report for View {
    fn present(&self) -> Presentation {
        let mut text = self.file.present(&self.headline);
        if let Some(panel) = &self.panel {
            text.line(panel.scale_line(None));
            text.lines.extend(panel.lines.clone());
        }
        for Side { panel, place, caption, .. } in &self.panels {
            text.line(caption);
            text.line(format!("  {}", panel.scale_line(Some(place))));
            text.lines.extend(panel.lines.iter().map(|line| format!("  {line}")));
        }
        Presentation { next: self.next.clone(), ..text }
    }
}

/// The commands that show more of `subject` than `view`, which shows the part `shown`.
fn closer(
    context: &Context,
    arguments: &Arguments,
    subject: &NamedPicture,
    shown: Rect,
    view: &Picture,
) -> Vec<Suggestion> {
    let command = Suggestion::command("view");
    let mut same_pictures = command.clone().args(arguments.path.as_deref().map(shell::path_word));
    if let Some(words) = &arguments.compare {
        same_pictures = same_pictures.arg("--compare").args(words.iter().map(|word| shell::path_word(word)));
    }
    if let Some(note) = paging_note(&paging::pages(shown), same_pictures.clone()) {
        context.notify(note.clone());
        return note.fix.into_iter().collect();
    }
    if arguments.flags.zoom.is_none() {
        return Vec::from_iter(
            arguments.compare.is_none().then(|| same_pictures.args(["--zoom", "25%x25%"])),
        );
    }
    let pages = paging::pages(subject.pixels.shape().bounds());
    if let Some(index) = pages.iter().position(|page| *page == shown) {
        context.notify(Notice::note(
            NoticeCode::LongPicture,
            format!("This is page {} of {}.", index + 1, pages.len()),
        ));
        return Vec::from_iter(pages.get(index + 1).map(|next| same_pictures.arg("--zoom").arg(next)));
    }
    let is_small = view.width() < SMALL.0 && view.height() < SMALL.1;
    let wanted = is_small && arguments.flags.magnify.is_none() && !arguments.destination.is_named();
    Vec::from_iter(wanted.then(|| command.args(["--magnify", "4"]).args(context.site().flags)))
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

fn single(lookup: &PictureLookup, arguments: &Arguments) -> Result<View> {
    let subject = match arguments.path.as_deref() {
        Some(word) if !lookup.context.input_path(word)?.exists() => lookup.named(word)?,
        path => lookup.file_or_current(path)?,
    };
    let shown = zoomed_part(lookup, &subject, arguments)?;
    let panel = Panel::draw(lookup, &subject, shown, &arguments.flags, (LONG_SIDE, LONG_SIDE))?;
    Ok(View {
        position: lookup.position(),
        file: arguments.destination.deliver(lookup, "view", &panel.picture)?,
        stats: subject.stats()?,
        before: None,
        panels: Vec::new(),
        headline: format!("View of {}", subject.name),
        next: closer(lookup.context, arguments, &subject, shown, &panel.picture),
        panel: Some(panel),
    })
}

fn compare(lookup: &PictureLookup, pair: &[NamedPicture; 2], arguments: &Arguments) -> Result<View> {
    let stats = [pair[0].stats()?, pair[1].stats()?];
    let parts = matching_parts(lookup, pair, arguments)?;
    let layout = Layout::new(2, f64::from(parts[1].width) / f64::from(parts[1].height), 2);
    let mut tiles = Vec::new();
    let mut panels = Vec::new();
    for (index, side) in ["Before", "After"].into_iter().enumerate() {
        let panel = Panel::draw(lookup, &pair[index], parts[index], &arguments.flags, layout.room())?;
        let caption = vec![format!("{side}, {}", pair[index].label), stats[index].summary()];
        tiles.push(Tile { picture: panel.picture.clone(), caption });
        panels.push((side, panel));
    }
    let sides =
        panels.into_iter().zip(layout.places(&tiles)).enumerate().map(|(index, ((side, panel), place))| {
            Side {
                panel,
                name: pair[index].name.clone(),
                place: place.into(),
                caption: format!(
                    "{side}: {} ({})",
                    values::brief(&pair[index].label),
                    stats[index].summary()
                ),
            }
        });
    let view = layout.draw(&tiles);
    Ok(View {
        position: lookup.position(),
        file: arguments.destination.deliver(lookup, "view", &view)?,
        stats: stats[1],
        panel: None,
        before: Some(stats[0]),
        panels: sides.collect(),
        headline: format!("Compared {} with {}", pair[0].name, pair[1].name),
        next: closer(lookup.context, arguments, &pair[1], parts[1], &view),
    })
}

/// The box of `--zoom`, or without it the whole picture.
fn zoomed_part(lookup: &PictureLookup, subject: &NamedPicture, arguments: &Arguments) -> Result<Rect> {
    let zoom = lookup.select(subject, arguments.flags.zoom.as_ref(), None)?;
    Ok(zoom.map_or(subject.pixels.shape().bounds(), |zoom| zoom.bounds))
}

/// The part to show of each picture. `--zoom` names it in the second, and the first shows the same detail.
fn matching_parts(
    lookup: &PictureLookup,
    pair: &[NamedPicture; 2],
    arguments: &Arguments,
) -> Result<[Rect; 2]> {
    let part = zoomed_part(lookup, &pair[1], arguments)?;
    let [first, second] = pair.each_ref().map(|one| one.pixels.shape());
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
    if arguments.flags.zoom.is_some() {
        let message = "The two pictures differ in shape, so --zoom may show a different detail of each.";
        lookup.context.notify(Notice::warning(NoticeCode::SizeMismatch, message));
    }
    Ok([zoomed_part(lookup, &pair[0], arguments)?, part])
}
