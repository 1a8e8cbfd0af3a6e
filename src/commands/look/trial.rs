//! `try`: several candidate edits on one contact sheet, with nothing changed.

use serde_json::json;

use super::output::Destination;
use super::subject::Desk;
use crate::analysis::stats::Stats;
use crate::analysis::views;
use crate::analysis::views::sheet::{Layout, Tile};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::values::quoted;
use crate::commands::change::outcome;
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::pixels::{Rows, Space, gather};
use crate::render::clipping_warnings;
use crate::step::{Parsed, StepSpec};

pub const COMMAND: Command = Command {
    name: "try",
    group: Group::Look,
    usage: "OPS… [--vs OPS…]…",
    summary: "Compare candidate edits on one labelled sheet, changing nothing",
    details: "Each candidate is what you would type after edit; --vs separates them. The sheet shows the picture \
              as it is, then each result, and the answer gives each one's stats and the command that applies \
              it. Up to 12 candidates; none may call a paid service.",
    examples: &[
        "image try --brightness 10 --vs --brightness 25 --vs --auto",
        "image try --crop 1:1 --vs --crop 16:9",
    ],
    takes_operations: true,
    on_session: true,
    consent: "overwrite the file that -o names",
    arguments: <Destination as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

fn run(context: &Context, request: &Request) -> Result<Report> {
    let destination = request.arguments::<Destination>()?;
    let specs = candidates(request)?;
    let desk = Desk::new(context);
    let session = desk.session()?;
    let start = session.canvas()?;
    let space = session.space();
    let before = session.stats();
    let layout = Layout::new(specs.len() + 1, f64::from(before.width) / f64::from(before.height), 3);
    let count = state::count(specs.len(), "candidate");
    let mut report = Report::done(format!("Tried {count} on {}; nothing was changed", session.name()));
    report.line(format!("Now: {}", state::stats_summary(&before)));
    let mut tiles = vec![tile(session.picture()?.as_ref(), space, layout, "Now".into(), &before)?];
    let mut listed = Vec::new();
    for (label, spec) in ('A'..).zip(&specs) {
        let mut canvas = start.clone();
        let op_context = desk.op_context(space);
        let within = |error| of_candidate(label, error);
        let resolved = canvas.perform(spec, &op_context).map_err(within)?.resolved;
        let picture = gather(&canvas.picture()).map_err(within)?;
        let stats = Stats::measure(picture.as_ref(), space)?;
        let command = context.globals.scoped(&format!("image edit {spec}"));
        let notices =
            op_context.take_notices().into_iter().filter(|notice| notice.code != NoticeCode::Resolved);
        let clipped = clipping_warnings(spec, [&before, &stats], &start, &op_context, None);
        let notices: Vec<Notice> =
            notices.chain(clipped).chain(outcome::resolution(spec, &resolved)).collect();
        report.line(format!("{label}: {command}"));
        report.line(format!("   {}, {}", state::stats_summary(&stats), clipping(&stats)));
        report.lines.extend(notices.iter().map(|notice| format!("   {} {}", notice.mark(), notice.message)));
        let (warnings, notes): (Vec<_>, Vec<_>) = notices.into_iter().partition(Notice::is_warning);
        listed.push(json!({
            "label": label, "operations": spec.to_string(), "resolved": resolved.to_string(),
            "command": command, "stats": stats, "warnings": warnings, "notes": notes,
        }));
        tiles.push(tile(picture.as_ref(), space, layout, format!("{label}: {spec}"), &stats)?);
    }
    report.set("before", before);
    report.set("candidates", listed);
    destination.deliver(&desk, "try", &layout.draw(&tiles), &mut report)?;
    Ok(desk.sign(report))
}

/// Every candidate, checked before any is rendered.
fn candidates(request: &Request) -> Result<Vec<StepSpec>> {
    let groups: Vec<_> = request.words.split(|word| word == "--vs").collect();
    if groups.len() > limits::CANDIDATES {
        let message = format!("{} candidates is over the limit of {}.", groups.len(), limits::CANDIDATES);
        return Err(Error::limit(message).hint("Try them in two rounds."));
    }
    let read = |words| {
        let Parsed { spec, bare, .. } = request.operations_in(words)?;
        if let Some(word) = bare.first() {
            let message = format!(
                "{} is not an operation; try works on the open session, and --vs separates candidates.",
                quoted(&word.to_string_lossy())
            );
            Err(request.misuse(message))
        } else if spec.calls.is_empty() {
            Err(request.misuse("It needs an operation."))
        } else if spec.service_calls() > 0 {
            Err(Error::usage("try does not call a paid service, since it would throw the result away.")
                .hint(format!("Make the edit, which undo takes back: image edit {spec}")))
        } else {
            Ok(spec)
        }
    };
    ('A'..)
        .zip(groups)
        .map(|(label, words)| read(words).map_err(|error| of_candidate(label, error)))
        .collect()
}

fn of_candidate(label: char, error: Error) -> Error {
    error.within(format!("Candidate {label}"))
}

fn tile(picture: &dyn Rows, space: &Space, layout: Layout, title: String, stats: &Stats) -> Result<Tile> {
    let Stats { width, height, brightness, contrast, saturation, .. } = stats;
    let tones = format!("bright {brightness:.0}%, contrast {contrast:.0}, sat {saturation:.0}%");
    let caption = vec![title, tones, format!("{width}x{height}, {}", clipping(stats))];
    Ok(Tile { picture: layout.visible(views::thumbnail(picture, space, layout.room())?), caption })
}

fn clipping(stats: &Stats) -> String {
    format!("{:.1}% black, {:.1}% white", stats.clipped_shadows, stats.clipped_highlights)
}
