//! `--color-key`: makes a plain backdrop transparent.

mod backdrop;
mod matte;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value};
use crate::pixels::{Colour, Picture, Shape, Source, gather};
use backdrop::Backdrop;

pub const OP: Op = Op {
    name: "color-key",
    aliases: &["chroma-key", "green-screen"],
    group: Group::Retouch,
    summary: "Make a plain backdrop transparent, with a soft edge",
    details: "Takes out the border's colour, or the one given, and unmixes it from hair, whiskers and soft edges, \
              so no fringe is left. White, grey or black goes only where it joins the border, which spares white \
              inside a drawing; any other colour goes everywhere. For a busy background, use --remove-background.",
    keywords: "blue screen, chroma, despill, white to transparent, colour to alpha, clip art, logo, signature, fringe",
    value: Value::Optional("COLOR"),
    range: "a colour; default the border's",
    example: "6ea0dc --tolerance 10",
    extremes: &["", "white --tolerance 0", "lime --tolerance 100"],
    settings: &[Setting::new(
        "tolerance",
        "PERCENT",
        "how far the backdrop strays from its colour, 0 to 100; default measured on the border",
    )],
    clipping: Clipping::Intended,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let colour: Option<Colour> = call.value.as_deref().map(str::parse).transpose()?;
    if colour.is_some_and(|colour| !colour.is_opaque()) {
        return Err(Error::invalid("--color-key needs an opaque colour."));
    }
    let tolerance =
        call.setting_number("tolerance", &["%"], 0.0..=100.0)?.map(|percent| percent as f32 / 100.0);
    let call = call.clone();
    Ok(Action::filter(move |source, context| key(&call, source, colour, tolerance, context)))
}

fn key(
    call: &Call,
    source: &Source,
    colour: Option<Colour>,
    tolerance: Option<f32>,
    context: &OpContext,
) -> Result<Source> {
    let picture = gather(source)?;
    let typed =
        colour.map(|colour| context.space.encode(colour)).map(|[red, green, blue, _]| [red, green, blue]);
    let Some(backdrop) = Backdrop::measure(&picture, typed, tolerance) else {
        let message = "The border is already transparent, so --color-key needs to be given a colour.";
        context.notify(Notice::warning(NoticeCode::NoBackdrop, message));
        return Ok(source.clone());
    };
    let name = in_srgb(backdrop.colour, context);
    let Some(keyed) = matte::key_out(&picture, &backdrop) else {
        let place = if backdrop.is_neutral() { " at the border" } else { "" };
        let message =
            format!("Found no {name}{place}, so nothing was keyed out. A higher --tolerance takes more.");
        context.notify(Notice::warning(NoticeCode::NoBackdrop, message));
        return Ok(source.clone());
    };
    context.notify(if typed.is_none() && !backdrop.is_plain {
        let message = format!("The border is not one plain colour, so only {name} was keyed out.");
        Notice::warning(NoticeCode::NoBackdrop, message)
            .fix(call.replaced_by(&[Call::bare("remove-background")]))
    } else {
        let percent = (backdrop.tolerance * 100.0).round();
        Notice::note(NoticeCode::Keyed, format!("Keyed out {name}, with a --tolerance of {percent}."))
    });
    Ok(keyed.into_source())
}

fn in_srgb([red, green, blue]: [f32; 3], context: &OpContext) -> Colour {
    let mut pixel = Picture::from_fn(Shape::rgb8(1, 1), |_, _| [red, green, blue, 1.0]);
    context.space.convert_to_srgb(&mut pixel);
    Colour(pixel.get(0, 0))
}
