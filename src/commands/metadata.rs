//! `metadata`: what each file says of itself.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::shown_path::ShownPath;
use crate::base::values;
use crate::batch::Inputs;
use crate::codecs::metadata::{Extra, Location, Summary};
use crate::codecs::{Format, read};
use crate::host::Host;
use crate::make::without_most_missing;
use crate::session::Workspace;
use crate::session::workspace::Input;

/// Files in the text; the JSON has all.
const MAX_LISTED: usize = 24;
/// Characters of one field in the text.
const MAX_CHARS: usize = 500;
/// Delays are read by decoding, so an animation with more pixels in all its frames gives none.
const MAX_TIMED_PIXELS: u64 = 200_000_000;

pub const COMMAND: Command = Command {
    name: "metadata",
    aliases: &["exif", "exiftool"],
    group: Group::Look,
    usage: "FILE…",
    summary: "Show each file's camera, dates, credits, caption, keywords, rating and location",
    details: "It reads EXIF, XMP, IPTC and PNG text, from files, folders and quoted globs. To write a field, give \
              save, apply or batch --set FIELD=TEXT.",
    keywords: "exif, xmp, iptc, gps, camera, date taken, copyright",
    examples: &["image metadata photo.jpg", "image metadata photos"],
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Pictures, folders or globs
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Go into the folders inside each folder
    #[arg(short, long)]
    recursive: bool,
}

#[derive(Serialize, JsonSchema)]
struct MetadataReport {
    /// One for each file that could be read.
    results: Vec<FileMetadata>,
    /// What is wrong with each of the others.
    problems: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct FileMetadata {
    input: ShownPath,
    format: Format,
    width: u32,
    height: u32,
    frames: u32,
    /// Only of an animation.
    #[serde(skip_serializing_if = "Option::is_none")]
    timing: Option<Timing>,
    dpi: Option<[f64; 2]>,
    /// The colour space.
    profile: String,
    #[serde(flatten)]
    summary: Summary,
    /// Whether it holds a C2PA manifest, which is not verified.
    content_credentials: bool,
}

#[derive(Serialize, JsonSchema)]
struct Timing {
    /// How long each frame is shown.
    delays_ms: Vec<u128>,
    /// How many times it plays in all; 0 is for ever.
    plays: u32,
}

impl Timing {
    /// None if a frame is damaged.
    fn of(animation: read::Animation) -> Option<Self> {
        let delays = animation.frames.map(|frame| Some(frame.ok()?.delay.as_millis()));
        Some(Self { delays_ms: delays.collect::<Option<_>>()?, plays: animation.plays })
    }

    fn describe(&self) -> Option<String> {
        let delays = match (self.delays_ms.iter().min()?, self.delays_ms.iter().max()?) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        };
        let plays =
            if self.plays == 0 { "for ever".into() } else { values::count(self.plays as usize, "time") };
        Some(format!("{delays} ms a frame, {} ms in all, plays {plays}", self.delays_ms.iter().sum::<u128>()))
    }
}

fn run(context: &Context, Arguments { files, recursive }: Arguments) -> Result<MetadataReport> {
    let workspace: &Workspace = context;
    let mut paths = Vec::new();
    for file in files {
        // A named file is left to `Input`, which also knows standard input and look-alike names.
        if workspace.input_path(&file)?.is_dir() || file.to_string_lossy().contains(['*', '?']) {
            let inputs = Inputs { paths: vec![file], recursive, ..Inputs::default() };
            paths.extend(
                inputs.gather(workspace, workspace.home.folder())?.into_iter().map(|found| found.path),
            );
        } else {
            paths.push(file);
        }
    }
    let outcomes: Vec<_> = without_most_missing(workspace, &paths)
        .into_par_iter()
        .map(|path| FileMetadata::read(workspace, path?))
        .collect();
    if let [Err(error)] = &outcomes[..] {
        return Err(error.clone());
    }
    let problems =
        outcomes.iter().filter_map(|outcome| Some(outcome.as_ref().err()?.message.clone())).collect();
    Ok(MetadataReport { results: outcomes.into_iter().flatten().collect(), problems })
}

impl FileMetadata {
    fn read(workspace: &Workspace, path: &Path) -> Result<Self> {
        let input = Input::read(workspace, path)?;
        workspace.notify_all(input.notices.clone());
        let info = read::inspect(&input.bytes, &workspace.read_options())
            .map_err(|error| error.within(input.describe()))?;
        let pixels = u64::from(info.width) * u64::from(info.height) * u64::from(info.frames);
        let is_timed = info.animated && pixels <= MAX_TIMED_PIXELS;
        let animation = is_timed.then(|| read::animation(&input.bytes, &workspace.read_options()).ok());
        Ok(Self {
            timing: animation.flatten().and_then(Timing::of),
            input: input.path.as_deref().unwrap_or(path).into(),
            format: info.format,
            width: info.width,
            height: info.height,
            frames: info.frames,
            dpi: info.metadata.dpi,
            profile: info.space.name().into(),
            summary: info.metadata.summary(),
            content_credentials: Extra::ContentCredentials.is_in(&input.bytes),
        })
    }

    fn lines(&self) -> Vec<String> {
        let summary = &self.summary;
        let parts = match self.format {
            Format::Ico => "sizes",
            format if format.may_animate() => "frames",
            _ => "pages",
        };
        let facts = [
            Some(format!("{}, {}x{}, {}", self.format, self.width, self.height, self.profile)),
            (self.frames > 1).then(|| format!("{} {parts}", self.frames)),
            self.dpi.map(|[across, _]| format!("{across:.0} dpi")),
        ];
        let fields = [
            ("timing", self.timing.as_ref().and_then(Timing::describe)),
            ("camera", summary.camera.clone()),
            ("lens", summary.lens.clone()),
            ("exposure", exposure(summary)),
            ("date", summary.date.clone()),
            (
                "modified",
                summary
                    .modified
                    .clone()
                    .filter(|date| !summary.date.iter().any(|taken| taken.starts_with(date))),
            ),
            ("software", summary.software.clone()),
            ("artist", summary.artist.clone()),
            ("copyright", summary.copyright.clone()),
            ("title", summary.title.clone()),
            ("caption", summary.caption.clone()),
            ("keywords", listed(summary.keywords.iter().cloned())),
            ("rating", summary.rating.map(|stars| stars.to_string())),
            ("people", listed(summary.people.iter().cloned())),
            ("location", summary.location.as_ref().map(location)),
            ("content credentials", self.content_credentials.then(|| "present, not verified".into())),
        ];
        let mut lines =
            vec![format!("{} ({})", self.input, listed(facts.into_iter().flatten()).unwrap_or_default())];
        for (name, text) in fields {
            lines.extend(text.map(|text| format!("  {name}: {}", values::shortened(&text, MAX_CHARS))));
        }
        if lines.len() == 1 {
            lines.push("  no camera, date, credits or location".into());
        }
        lines
    }
}

fn listed(parts: impl Iterator<Item = String>) -> Option<String> {
    parts.reduce(|list, part| format!("{list}, {part}"))
}

fn exposure(summary: &Summary) -> Option<String> {
    let time = |seconds: f64| match seconds {
        ..0.3 => format!("1/{:.0} s", seconds.recip()),
        _ => format!("{} s", values::rounded(seconds, 1)),
    };
    let parts = [
        summary.exposure_time.map(time),
        summary.f_number.map(|number| format!("f/{number}")),
        summary.iso.map(|iso| format!("ISO {iso}")),
        summary.focal_length.map(|length| format!("{length} mm")),
    ];
    listed(parts.into_iter().flatten())
}

fn location(Location { latitude, longitude, place }: &Location) -> String {
    let degrees = latitude.iter().chain(longitude).map(f64::to_string);
    listed(degrees.chain(place.clone())).unwrap_or_else(|| "present, with no coordinates".into())
}

impl Report for MetadataReport {
    fn present(&self) -> Presentation {
        let mut text = Presentation::done(format!("Read {}", values::count(self.results.len(), "file")));
        text.lines.extend(self.results.iter().take(MAX_LISTED).flat_map(FileMetadata::lines));
        if self.results.len() > MAX_LISTED {
            text.line(format!("… and {} more; --json lists all.", self.results.len() - MAX_LISTED));
        }
        if let Some(first) = self.problems.first() {
            let message =
                format!("{} could not be read. {first}", values::count(self.problems.len(), "file"));
            text.headline.clear();
            text.error =
                Some(Error::new(Code::BatchFailed, message).hint("Check those files; --json lists each."));
        }
        text
    }
}
