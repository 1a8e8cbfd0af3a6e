//! `analyze`: what is wrong with a picture, and the commands that fix it.

mod details;
mod fixes;

use std::path::PathBuf;

use serde_json::json;

use super::output::box_json;
use super::subject::{Desk, Subject, typed_region};
use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::quoted;
use crate::codecs::metadata::Metadata;
use crate::codecs::{Info, read};
use crate::commands::{Command, Context, Group, Report, Request, state};
use crate::ops::{self, Finding};
use crate::pixels::{Point, gather};
use crate::session::Session;

pub const COMMAND: Command = Command {
    name: "analyze",
    aliases: &["analyse", "diagnose", "inspect", "identify", "stats"],
    group: Group::Look,
    usage: "[PATH] [--verbose] [--in REGION] [--at X,Y]",
    summary: "Name the picture's faults, each with the command that fixes it",
    details: "Looks for wrong exposure, clipping, flat contrast, a colour cast, a backlit subject, blur, noise, \
              tilt and empty borders, in the session's picture or in a file. The worst comes first; run the \
              fixes in that order, as each allows for those before it. A good photo has no findings, nor has \
              one that is dark or warm on purpose. It cannot know what was meant, so look before you fix.",
    examples: &[
        "image analyze",
        "image analyze photo.jpg --verbose",
        "image analyze --in 50%x50%+25%+25%",
        "image analyze --at 10,10 --at 50%,50%",
    ],
    featured: true,
    on_session: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// A file to look at in place of the session's picture
    path: Option<PathBuf>,
    /// Add channel stats, percentiles, a histogram, colours, a brightness map and the content's box
    #[arg(short, long)]
    verbose: bool,
    /// Measure and judge only this part
    #[arg(long = "in", value_name = "REGION", value_parser = typed_region)]
    region: Option<String>,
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

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { path, verbose, region, at } = request.arguments()?;
    let desk = Desk::new(context);
    let mut subject = desk.file_or_current(path.as_deref())?;
    let picture = gather(&subject.pixels)?;
    subject.pixels = picture.clone();
    let part = desk.select(&subject, region.as_deref(), None)?;
    let mut op_context = desk.op_context(&subject.space);
    op_context.region = part.as_ref().map(|part| part.mask.clone());
    let mut findings = ops::diagnose(&picture, &op_context)?;
    desk.used_session()
        .and_then(|session| withdraw_blur(&mut findings, session))
        .into_iter()
        .for_each(|note| desk.notify(note));

    let within = region.as_deref().zip(part.as_ref()).map_or(String::new(), |(typed, part)| {
        let bounds = part.bounds.to_string();
        if typed == bounds {
            format!(", region {bounds}")
        } else {
            format!(", region {} within {bounds}", state::brief(typed))
        }
    });
    let verdict =
        if findings.is_empty() { "no faults found".into() } else { state::count(findings.len(), "finding") };
    let mut report = Report::done(format!("Analyzed {}{within}: {verdict}", subject.name));
    fixes::add(
        &mut report,
        context,
        &subject,
        &findings,
        region.as_deref().zip(part.as_ref().map(|part| part.bounds)),
    );
    let stats = subject.stats_of(part.as_ref())?;
    state::add_stats(&mut report, &stats, None);
    if let Some(part) = &part {
        let mut region = box_json(part.bounds);
        region["stats"] = json!(stats);
        report.set("region", region);
    }
    add_file(&mut report, &desk, &subject, verbose)?;
    details::add_points(&mut report, &picture, &subject.space, &at)?;
    if verbose {
        details::add(&mut report, &picture, &op_context)?;
    }
    Ok(desk.sign(report))
}

/// Sharpening never makes a blurred picture measure as sharp, and more of it only adds halos.
fn withdraw_blur(findings: &mut Vec<Finding>, session: &Session) -> Option<Notice> {
    let steps = session.steps();
    let calls = steps.iter().flat_map(|step| &step.resolved.calls);
    calls
        .rev()
        .find(|call| ["sharpen", "blur"].contains(&call.op.as_str()))
        .filter(|call| call.op == "sharpen")?;
    findings.remove(findings.iter().position(|finding| finding.code == "BLURRY")?);
    Some(Notice::note(
        NoticeCode::StillSoft,
        "It has been sharpened and is still soft; it will look best made smaller.",
    ))
}

/// What the file says about itself. For a session that is its source, in full text only when asked.
fn add_file(report: &mut Report, desk: &Desk, subject: &Subject, verbose: bool) -> Result<()> {
    if let Some((input, info)) = &subject.file {
        report.set("source", input.describe());
        describe_file(report, info, input.bytes.len(), true);
    } else {
        let session = desk.session()?;
        let bytes = session.source()?;
        describe_file(report, &read::inspect(&bytes, &session.read_options())?, bytes.len(), verbose);
    }
    Ok(())
}

/// Who made the picture and whether it says where: what to know before sharing it.
fn describe_origin(report: &mut Report, metadata: &Metadata) {
    for (label, text) in [("Artist", metadata.artist()), ("Copyright", metadata.copyright())] {
        report.lines.extend(text.as_ref().map(|text| format!("{label}: {}", state::brief(text))));
        report.set(&label.to_lowercase(), text);
    }
    let location = metadata.has_location();
    if location {
        report.line("Location: the file holds a GPS location or place, which save removes by default");
    }
    report.set("has_location", location);
}

fn describe_file(report: &mut Report, info: &Info, bytes: usize, in_text: bool) {
    let camera = info.metadata.camera();
    let mut facts = vec![info.format.to_string(), describe_bytes(bytes as u64), info.space.name().into()];
    facts.extend((info.frames > 1).then(|| format!("{} frames", info.frames)));
    facts.extend(info.metadata.dpi.map(|[across, _]| format!("{across:.0} dpi")));
    facts.extend(camera.as_ref().map(|camera| format!("camera {}", state::brief(camera))));
    report.lines.extend(in_text.then(|| format!("File: {}", facts.join(", "))));
    report.set("format", info.format);
    report.set("bytes", bytes);
    report.set("frames", info.frames);
    report.set("dpi", info.metadata.dpi);
    report.set("profile", info.space.name());
    report.set("camera", camera);
    describe_origin(report, &info.metadata);
}
