//! `--raw`: ImageMagick as the last layer.

use super::{Action, Call, Clipping, Group, Op, Value, resized_under_blend};
use crate::error::Result;
use crate::magick::{self, Options, Program};
use crate::notice::Notice;
use crate::pixels::{Source, gather};
use crate::scene::{Outside, Scene};
use crate::values::Placement;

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
    let (options, call) = (Options::parse(call.text())?, call.clone());
    Ok(match call.kept(VERSION).map(String::from) {
        Some(version) => Action::filter(move |source, scene| run(&options, &version, source, scene)),
        None => Action::resolve(move |_, scene| resolve(&call, &options, scene)),
    })
}

fn program(scene: &Scene) -> Result<&'static Program> {
    scene.host.permit(Outside::Program)?;
    magick::require()
}

fn resolve(call: &Call, options: &Options, scene: &Scene) -> Result<Vec<Call>> {
    options.notices().into_iter().for_each(|notice| scene.tell(notice));
    if options.is_empty() {
        return Ok(Vec::new());
    }
    let version = &program(scene)?.version;
    scene.tell(Notice::note("IMAGEMAGICK_VERSION", format!("Ran ImageMagick {version}.")));
    Ok(vec![call.clone().keeping(VERSION, version)])
}

fn run(options: &Options, version: &str, source: &Source, scene: &Scene) -> Result<Source> {
    let program = program(scene)?;
    if program.version != version {
        let message = format!(
            "A --raw step made with ImageMagick {version} was replayed with {}, so it may look different.",
            program.version
        );
        scene.tell(Notice::warning("IMAGEMAGICK_CHANGED", message));
    }
    let (picture, complaint) = program.run(options, gather(source)?.as_ref(), scene.host.pixel_limit())?;
    // The operations after this one would read the step's mask at the wrong size.
    if scene.region.is_some() && picture.shape().bounds() != source.shape().bounds() {
        return Err(resized_under_blend());
    }
    complaint.into_iter().for_each(|notice| scene.tell(notice));
    Ok(picture.into_source())
}
