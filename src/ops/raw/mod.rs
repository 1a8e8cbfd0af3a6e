//! `--raw`: ImageMagick as the last layer.

use super::{Action, Call, Clipping, Group, Op, Value, resized_under_blend};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::external::magick::{self, Options, Program};
use crate::host::{OpContext, Permission};
use crate::pixels::{Placement, Source, gather};

pub const OPS: &[&Op] = &[&OP];

/// The version that first ran the step.
const VERSION: &str = "imagemagick";

const OP: Op = Op {
    name: "raw",
    aliases: &["magick", "imagemagick"],
    group: Group::Raw,
    summary: "Run ImageMagick's own operators on the picture",
    details: "Takes what would stand between the input and the output of a magick command, in quotes, and runs \
              it with the installed ImageMagick, 7 or 6. Either version's spellings work. Only picture \
              operators are allowed: no files, coders or profiles, and settings such as -quality belong to \
              save. Tone operators leave transparency alone unless -channel says otherwise.",
    keywords: "ImageMagick, convert, mogrify, fx, morphology, distort, colorspace, LAB, channel, escape hatch",
    value: Value::Quoted("\"OPTIONS\""),
    range: "ImageMagick's operators, in quotes",
    example: "'-modulate 100,120'",
    extremes: &["'-colorspace LAB -channel 0 -level 5%,95% +channel -colorspace sRGB'"],
    clipping: Clipping::Watched,
    placement: |call| match Options::parse(call.text()) {
        Ok(options) if options.name_a_place() => Placement::Absolute,
        _ => Placement::Free,
    },
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let options = Options::parse(call.text())?;
    let call = call.clone();
    Ok(match call.resolved(VERSION).map(String::from) {
        Some(version) => Action::filter(move |source, context| run(&options, &version, source, context)),
        None => Action::resolve(move |_, context| resolve(&call, &options, context)),
    })
}

fn program(context: &OpContext) -> Result<&'static Program> {
    context.host.permit(Permission::Program)?;
    magick::require()
}

fn resolve(call: &Call, options: &Options, context: &OpContext) -> Result<Vec<Call>> {
    options.notices().into_iter().for_each(|notice| context.notify(notice));
    if options.is_empty() {
        return Ok(Vec::new());
    }
    let version = &program(context)?.version;
    context.notify(Notice::note(NoticeCode::ImagemagickVersion, format!("Ran ImageMagick {version}.")));
    Ok(vec![call.clone().with_resolved(VERSION, version)])
}

fn run(options: &Options, version: &str, source: &Source, context: &OpContext) -> Result<Source> {
    let program = program(context)?;
    if program.version != version {
        let message = format!(
            "A --raw step made with ImageMagick {version} was replayed with {}, so it may look different.",
            program.version
        );
        context.notify(Notice::warning(NoticeCode::ImagemagickChanged, message));
    }
    let (picture, complaint) = program.run(options, gather(source)?.as_ref(), context.host.pixel_limit())?;
    // The operations after this one would read the step's mask at the wrong size.
    if context.region.is_some() && picture.shape().bounds() != source.shape().bounds() {
        return Err(resized_under_blend());
    }
    complaint.into_iter().for_each(|notice| context.notify(notice));
    Ok(picture.into_source())
}
