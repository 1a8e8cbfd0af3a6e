//! `try`: several candidate edits on one contact sheet, with nothing changed.

use std::ffi::OsString;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::destination::{Destination, ViewFile};
use super::shared::lookup::PictureLookup;
use super::shared::operations::{Operations, StepsAndFiles};
use super::shared::report::{Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, StepHandler};
use super::shared::state::Position;
use crate::analysis::stats::Stats;
use crate::analysis::views;
use crate::analysis::views::sheet::{Layout, Tile};
use crate::api::Steps;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};
use crate::ops::Call;
use crate::pixels::{Rows, Space};
use crate::render::{Trials, Tried};
use crate::step::StepSpec;

pub const COMMAND: Command = Command {
    name: "try",
    group: Group::Look,
    usage: "(OPS… [--vs OPS…]… | --variations)",
    summary: "Compare candidate edits on one labelled sheet, changing nothing",
    details: "Each candidate is what you would type after edit; --vs separates them. The sheet shows the picture \
              as it is, then each result, and the answer gives each one's stats and the command that applies \
              it. Up to 12 candidates; none may call a paid service. --variations shows the picture \
              warmer, cooler, greener, more magenta, lighter and darker: apply the best, and try again until \
              the picture as it is looks best.",
    keywords: "candidates, alternatives, variations, options, preview",
    examples: &[
        "image try --brightness 10 --vs --brightness 25 --vs --auto",
        "image try --crop 1:1 --vs --crop 16:9",
        "image try --variations",
    ],
    scope: Scope::Session,
    consent: "overwrite the file that -o names",
    handler: &StepHandler(run),
    ..Command::BASE
};

/// Each variation's name, operation and value. The steps are the smallest that show on a sheet.
const VARIATIONS: [(&str, &str, f64); 6] = [
    ("warmer", "temperature", 20.0),
    ("cooler", "temperature", -20.0),
    ("greener", "tint", -30.0),
    ("more magenta", "tint", 30.0),
    ("lighter", "exposure", 0.4),
    ("darker", "exposure", -0.4),
];

#[derive(clap::Args)]
struct Arguments {
    /// Add six candidates: warmer, cooler, greener, more magenta, lighter and darker
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Serialize, JsonSchema)]
struct Trial {
    #[serde(flatten)]
    position: Position,
    before: Stats,
    candidates: Vec<Candidate>,
    #[serde(flatten)]
    sheet: ViewFile,
}

#[derive(Serialize, JsonSchema)]
struct Candidate {
    label: char,
    /// What a variation does, such as `warmer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    operations: String,
    resolved: String,
    /// The edit that makes it.
    command: Suggestion,
    stats: Stats,
    /// Whether the stats, other than the size, come from a sample of the pixels.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    estimated: bool,
    warnings: Vec<Notice>,
    notes: Vec<Notice>,
}

fn run(context: &Context, arguments: Arguments, Candidates(typed): Candidates) -> Result<Trial> {
    let variations = VARIATIONS.iter().filter(|_| arguments.variations).map(|&(name, operation, value)| {
        (Some(name), Steps(vec![StepSpec::of(vec![Call::new(operation, value)])]))
    });
    let specs: Vec<_> = variations.chain(typed.into_iter().map(|steps| (None, steps))).collect();
    if specs.is_empty() {
        return Err(context.misuse("It needs an operation, or --variations."));
    }
    check_count(specs.len())?;
    let lookup = PictureLookup::new(context);
    let session = lookup.session()?;
    let space = session.space();
    let before = session.stats();
    let layout = Layout::new(specs.len() + 1, f64::from(before.width) / f64::from(before.height), 3);
    let earlier = session.steps().into_iter().flat_map(|step| &step.resolved.calls);
    let trials = Trials::new(session.canvas()?, before, earlier, layout.room())?;
    let mut tiles = vec![tile(trials.picture().as_ref(), space, layout, "Now".into(), &before)?];
    let mut candidates = Vec::new();
    for (label, &(name, ref steps)) in ('A'..).zip(&specs) {
        let within = |error| of_candidate(label, error);
        let op_context = lookup.op_context(space);
        let fitted = session.fit_to_frames(&steps.0, session.steps(), &op_context).map_err(within)?;
        let Tried { picture, resolved, stats, estimated, notices } =
            trials.run(&fitted, &op_context).map_err(within)?;
        let (warnings, notes) = notices
            .into_iter()
            .map(|notice| Notice { fix: notice.fix.map(|fix| context.place(fix)), ..notice })
            .partition(Notice::is_warning);
        tiles.push(tile(
            picture.as_ref(),
            space,
            layout,
            format!("{}: {steps}", heading(label, name)),
            &stats,
        )?);
        candidates.push(Candidate {
            label,
            name,
            operations: steps.to_string(),
            resolved: Steps(resolved).to_string(),
            command: context.place(Suggestion::edit(steps.words())),
            stats,
            estimated,
            warnings,
            notes,
        });
    }
    let sheet = arguments.destination.deliver(&lookup, "try", &layout.draw(&tiles))?;
    Ok(Trial { position: Position::of(session), before, candidates, sheet })
}

impl Report for Trial {
    fn present(&self) -> Presentation {
        let count = values::count(self.candidates.len(), "candidate");
        let mut text =
            self.sheet.present(format!("Tried {count} on {}; nothing was changed", self.position.session));
        text.line(format!("Now: {}", self.before.summary()));
        for Candidate { label, name, command, stats, warnings, notes, .. } in &self.candidates {
            text.line(format!("{}: {command}", heading(*label, *name)));
            text.line(format!("   {}, {}", stats.summary(), clipping(stats)));
            text.lines.extend(
                warnings.iter().chain(notes).map(|notice| format!("   {} {}", notice.mark(), notice.message)),
            );
        }
        text
    }
}

/// Every candidate, checked before any is rendered.
struct Candidates(Vec<Steps>);

impl Operations for Candidates {
    fn read(context: &Context, words: &[OsString]) -> Result<Self> {
        let groups: Vec<_> = words.split(|word| word == "--vs").filter(|_| !words.is_empty()).collect();
        check_count(groups.len())?;
        let read = |(label, words)| candidate(context, words).map_err(|error| of_candidate(label, error));
        ('A'..).zip(groups).map(read).collect::<Result<_>>().map(Self)
    }
}

fn candidate(context: &Context, words: &[OsString]) -> Result<Steps> {
    let StepsAndFiles { steps, files } = StepsAndFiles::parse(context, words)?;
    if let Some(word) = files.first() {
        let word = quoted(&word.to_string_lossy());
        let message = format!(
            "{word} is not an operation; try works on the open session, and --vs separates candidates."
        );
        return Err(context.misuse(message));
    }
    if steps.0.is_empty() || steps.0.iter().any(|step| step.calls.is_empty()) {
        return Err(context.misuse("It needs an operation."));
    }
    if steps.paid_calls() > 0 {
        return Err(Error::usage("try does not call a paid service, since it would throw the result away.")
            .suggest("Make the edit, which undo takes back", Suggestion::edit(steps.words())));
    }
    Ok(steps)
}

fn check_count(count: usize) -> Result<()> {
    if count > limits::CANDIDATES {
        let message = format!("{count} candidates is over the limit of {}.", limits::CANDIDATES);
        return Err(Error::limit(message).hint("Try them in two rounds."));
    }
    Ok(())
}

fn heading(label: char, name: Option<&str>) -> String {
    name.map_or_else(|| label.to_string(), |name| format!("{label}, {name}"))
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
