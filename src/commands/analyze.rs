//! `analyze`: what is wrong with a picture, and the commands that fix it.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::culling::Culling;
use super::shared::details::{Details, PointColour};
use super::shared::findings::Findings;
use super::shared::lookup::{NamedPicture, PictureLookup};
use super::shared::made::InputFlags;
use super::shared::region_flags::RegionFlags;
use super::shared::report::{Bounds, Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::{self, Position};
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};
use crate::codecs::{Format, read};
use crate::ops::{self, Finding};
use crate::pixels::{Point, gather};
use crate::region::Region;
use crate::session::Session;

pub const COMMAND: Command = Command {
    name: "analyze",
    aliases: &["analyse", "diagnose", "inspect", "identify", "stats"],
    group: Group::Look,
    usage: "[PATH | INPUTS…] [--verbose] [--in REGION] [--at X,Y]",
    summary: "Name the picture's faults, each with the command that fixes it",
    details: "Looks for wrong exposure, clipping, flat contrast, a colour cast, a backlit subject, blur, noise, \
              tilt and empty borders, in the session's picture or in a file. The worst comes first; run the \
              fixes in that order, as each allows for those before it. A good photo has no findings, nor has \
              one that is dark or warm on purpose. It cannot know what was meant, so look before you fix. Given a \
              folder, a glob or several files it culls them: each one's faults and sharpness, and the groups of \
              duplicates with the best first. It deletes nothing.",
    keywords: "what is wrong, faults, quality, cull a shoot, keepers, duplicates, near duplicates, dedupe, burst, best \
               shot, sharpest, blurry photos, dimensions, dominant colors, color of a pixel",
    examples: &[
        "image analyze",
        "image analyze photo.jpg --verbose",
        "image analyze --in 50%x50%+25%+25%",
        "image analyze --at 10,10 --at 50%,50%",
        "image analyze photos",
    ],
    featured: true,
    scope: Scope::SessionOrFile,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// A file to look at in place of the session's picture; or files, folders and quoted globs to cull
    paths: Vec<PathBuf>,
    #[command(flatten)]
    inputs: InputFlags,
    /// Add channel stats, percentiles, a histogram, colours, a brightness map and the content's box
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    region: RegionFlags,
    /// Give the colour of this pixel; may be repeated
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    at: Vec<Point>,
}

fn point(text: &str) -> Result<Point> {
    Point::parse(text).ok_or_else(|| {
        Error::invalid(format!("--at takes X,Y in pixels or percent, not {}.", quoted(text)))
            .suggest("Example", Suggestion::command("analyze").args(["--at", "10,20"]))
    })
}

#[derive(Serialize, JsonSchema)]
struct Analysis {
    #[serde(flatten)]
    position: Option<Position>,
    #[serde(flatten)]
    findings: Findings,
    stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<MeasuredRegion>,
    /// The file that was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(flatten)]
    file: FileFacts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<PointColour>,
    #[serde(flatten)]
    details: Option<Details>,
    /// What was analysed, in words.
    #[serde(skip)]
    name: String,
}

#[derive(Serialize, JsonSchema)]
struct MeasuredRegion {
    #[serde(flatten)]
    bounds: Bounds,
    stats: Stats,
}

/// What the file says about itself. For a session, that is its source.
#[derive(Serialize, JsonSchema)]
struct FileFacts {
    format: Format,
    bytes: u64,
    frames: u32,
    dpi: Option<[f64; 2]>,
    profile: String,
    camera: Option<String>,
    artist: Option<String>,
    copyright: Option<String>,
    has_location: bool,
}

/// Of one picture, or else of many.
#[derive(Serialize, JsonSchema)]
struct Analyzed {
    #[serde(flatten)]
    one: Option<Analysis>,
    #[serde(flatten)]
    many: Option<Culling>,
}

fn run(context: &Context, Arguments { paths, inputs, verbose, region, at }: Arguments) -> Result<Analyzed> {
    let region = region.region()?;
    let is_many = match &paths[..] {
        _ if inputs.files_from.is_some() => true,
        [] => false,
        [typed] => {
            let path = context.input_path(typed)?;
            path.is_dir() || (!path.exists() && typed.to_string_lossy().contains(['*', '?']))
        }
        _ => true,
    };
    if !is_many {
        let one = analyze(context, paths.first().map(PathBuf::as_path), verbose, region, &at)?;
        return Ok(Analyzed { one: Some(one), many: None });
    }
    if verbose || region.is_some() || !at.is_empty() {
        return Err(Error::usage("--verbose, --in and --at are for one picture.")
            .hint("Leave them out, or name one file."));
    }
    Ok(Analyzed { one: None, many: Some(Culling::of(context, &inputs.paths(context, paths, None)?)?) })
}

impl Report for Analyzed {
    fn present(&self) -> Presentation {
        self.one
            .as_ref()
            .map(Analysis::present)
            .or(self.many.as_ref().map(Culling::present))
            .unwrap_or_default()
    }
}

fn analyze(
    context: &Context,
    path: Option<&Path>,
    verbose: bool,
    region: Option<Region>,
    at: &[Point],
) -> Result<Analysis> {
    let lookup = PictureLookup::new(context);
    let mut subject = lookup.file_or_current(path)?;
    let picture = gather(&subject.pixels)?;
    subject.pixels = picture.clone();
    let part = lookup.select(&subject, region.as_ref(), None)?;
    let mut op_context = lookup.op_context(&subject.space);
    op_context.region = part.as_ref().map(|part| part.mask.clone());
    let mut findings = ops::diagnose(&picture, &op_context)?;
    Findings::notify_doubts(context, &subject, op_context.take_notices());
    context.notify_all(lookup.used_session().and_then(|session| withdraw_blur(&mut findings, session)));

    let stats = subject.stats_of(part.as_ref())?;
    let region = region.as_ref().zip(part.map(|part| part.bounds));
    let within = match region {
        Some((typed, bounds)) if typed.to_string() == bounds.to_string() => format!(", region {bounds}"),
        Some((typed, bounds)) => format!(", region {} within {bounds}", values::brief(typed)),
        None => String::new(),
    };
    Ok(Analysis {
        position: lookup.position(),
        findings: Findings::of(context, &subject, &findings, region),
        stats,
        region: region.map(|(_, bounds)| MeasuredRegion { bounds: bounds.into(), stats }),
        source: subject.file.as_ref().map(|(input, _)| input.describe()),
        file: FileFacts::of(&lookup, &subject)?,
        points: at
            .iter()
            .map(|point| PointColour::at(point, &picture, &subject.space))
            .collect::<Result<_>>()?,
        details: verbose.then(|| Details::measure(&picture, &op_context)).transpose()?,
        name: format!("{}{within}", subject.name),
    })
}

impl Report for Analysis {
    fn present(&self) -> Presentation {
        let mut text = self.findings.present(&self.name);
        text.lines.extend(state::stats_section(&self.stats, None));
        if self.source.is_some() || self.details.is_some() {
            text.line(self.file.line());
        }
        for (label, name) in [("Artist", &self.file.artist), ("Copyright", &self.file.copyright)] {
            text.lines.extend(name.as_ref().map(|name| format!("{label}: {}", values::brief(name))));
        }
        if self.file.has_location {
            text.line("Location: the file holds a GPS location or place, which save removes by default");
        }
        text.lines.extend(self.points.iter().map(PointColour::line));
        text.lines.extend(self.details.iter().flat_map(Details::lines));
        text
    }
}

impl FileFacts {
    fn of(lookup: &PictureLookup, subject: &NamedPicture) -> Result<Self> {
        let (info, bytes) = match &subject.file {
            Some((input, info)) => (info.clone(), input.bytes.len()),
            None => {
                let session = lookup.session()?;
                let bytes = session.source()?;
                (read::inspect(&bytes, &session.read_options())?, bytes.len())
            }
        };
        Ok(Self {
            format: info.format,
            bytes: bytes as u64,
            frames: info.frames,
            dpi: info.metadata.dpi,
            profile: info.space.name().into(),
            camera: info.metadata.camera(),
            artist: info.metadata.artist(),
            copyright: info.metadata.copyright(),
            has_location: info.metadata.has_location(),
        })
    }

    fn line(&self) -> String {
        let mut facts = vec![self.format.to_string(), describe_bytes(self.bytes), self.profile.clone()];
        facts.extend((self.frames > 1).then(|| format!("{} frames", self.frames)));
        facts.extend(self.dpi.map(|[across, _]| format!("{across:.0} dpi")));
        facts.extend(self.camera.as_ref().map(|camera| format!("camera {}", values::brief(camera))));
        format!("File: {}", facts.join(", "))
    }
}

/// Sharpening never makes a blurred picture measure as sharp, and more of it only adds halos.
fn withdraw_blur(findings: &mut Vec<Finding>, session: &Session) -> Option<Notice> {
    let steps = session.steps();
    let calls = steps.iter().flat_map(|step| &step.resolved.calls);
    calls
        .rev()
        .find(|call| ["sharpen", "blur"].contains(&call.op.as_str()))
        .filter(|call| call.op == "sharpen")?;
    findings.remove(findings.iter().position(|finding| finding.code == ops::FindingCode::Blurry)?);
    Some(Notice::note(
        NoticeCode::StillSoft,
        "It has been sharpened and is still soft; it will look best made smaller.",
    ))
}
