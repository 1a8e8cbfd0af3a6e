//! `new`: a blank picture, saved or opened.

use super::shared::context::Context;
use super::shared::made::{DeliveryFlags, Made, only_word, pair};
use super::shared::operations::StepsAndFiles;
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::error::Result;
use crate::host::Host;
use crate::pixels::{Colour, Fill, Shape, Space};

pub const COMMAND: Command = Command {
    name: "new",
    aliases: &["blank", "canvas"],
    group: Group::Make,
    usage: "WxH [--color FILL] [OPS…] [-o FILE]",
    summary: "Make a blank picture, such as a card, in a colour or a gradient",
    details: "With -o it is saved, and without it a session opens. A --color before the first operation is the \
              canvas's; after --text it is the text's.",
    keywords: "blank canvas, empty, from scratch, solid color, gradient, title card, placeholder",
    examples: &[
        "image new 600x315 --color navy..teal,135 --text 'Winter walks' --font modern --bold -o card.png",
        "image new 256x256 --color transparent",
    ],
    leading_flags: &["color", "colour"],
    consent: "replacing an existing file, or a session, named with --session, that has unsaved work",
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// A colour, transparent, or a gradient such as navy..teal,135; default white
    #[arg(long, alias = "colour", value_name = "FILL", value_parser = str::parse::<Fill>)]
    color: Option<Fill>,
    #[command(flatten)]
    delivery: DeliveryFlags,
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<Made> {
    let size = only_word(context, files, "one size, WxH")?;
    let [width, height] = pair(&size.to_string_lossy(), "A size is WxH in pixels")
        .map_err(|error| context.with_example(error, "Example"))?;
    context.pixel_limit().check(width, height)?;
    let fill = arguments.color.unwrap_or(arguments.delivery.background().unwrap_or(Colour::WHITE).into());
    let delivery = arguments.delivery.check(context, "canvas", steps)?;

    let pixels = fill.source(Shape { alpha: !fill.is_opaque(), ..Shape::rgb8(width, height) }, &Space::SRGB);
    delivery.deliver(context, pixels, Space::SRGB, "a blank canvas".into())
}
