//! `--redact`: covers a region with an opaque colour, so that nothing of it is left.

use std::sync::Arc;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Op, Setting, Value, ValueKind};
use crate::pixels::{
    Area, Colour, Mask, Patch, Picture, Placement, Rect, Sample, Source, by_layout, patched,
};
use crate::region::{Region, Stored};

/// The region's [`Stored`] assets, which may be none. Its presence marks a resolved call.
const KEPT: &str = "region";
const EMPTY: &str = "The region selects nothing, so nothing was hidden.";

pub const OP: Op = Op {
    name: "redact",
    aliases: &["blackout", "black-out"],
    summary: "Cover a region for good",
    details: "Replaces every pixel that the region touches with a solid, opaque colour, so unlike --blur and \
              --pixelate it cannot be undone from a saved file. Give the region as the value or with --in, and \
              repeat the flag for several. --in sensitive finds emails, phone and card numbers, IBANs, IP \
              addresses and keys; text:WORDS finds a name. A session keeps the original until you close it.",
    keywords: "hide, secret, censor, black out, black box, black bar, privacy, password, conceal, cover up, licence plate, \
               email, api key, pii",
    value: Value::Optional("REGION"),
    kind: ValueKind::Region,
    range: "WxH+X+Y or any region",
    example: "30%x10%+5%+5%",
    extremes: &["1x1+0+0", "100%x100%+0+0 --color white"],
    settings: &[Setting::new("color", "COLOR", "an opaque colour (default black)")],
    solid: true,
    clipping: Clipping::Intended,
    placement: |call| call.text().parse().map_or(Placement::Free, |region: Region| region.placement()),
    calls_service: |call| call.text().parse().is_ok_and(|region: Region| region.calls_service()),
    uses_model: |call| call.text().parse().is_ok_and(|region: Region| region.uses_model()),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let region: Option<Region> = call.value.as_deref().map(str::parse).transpose()?;
    let colour = call.setting_colour("color")?.unwrap_or(Colour::BLACK);
    if !colour.is_opaque() {
        return Err(Error::invalid("--redact needs an opaque --color, or what it hides would show through."));
    }
    let call = call.clone();
    let Some(stored) = call.resolved(KEPT).map(Stored::from) else {
        return Ok(Action::resolve(move |source, context| {
            let mut stored = Stored::default();
            if target(region.as_ref(), &mut stored, source, context)?.is_none() {
                return Err(Error::invalid(EMPTY).suggest("Example", OP.example_command()));
            }
            notify_of_limits(context);
            Ok(vec![call.clone().with_resolved(KEPT, stored)])
        }));
    };
    Ok(Action::filter(move |source, context| {
        // A colour that was there at first may be absent from a replay, such as a later frame.
        let Some(target) = target(region.as_ref(), &mut stored.clone(), source, context)? else {
            context.notify(Notice::warning(NoticeCode::NothingHidden, EMPTY));
            return Ok(source.clone());
        };
        cover(source, target, context.space.encode(colour))
    }))
}

/// What `sensitive` can miss is a warning here, so that no answer leaves it out for being long.
fn notify_of_limits(context: &OpContext) {
    // Not a fix to run now: closing has to wait until the picture is saved.
    let original = format!("a session keeps the original until `{}`", Suggestion::command("close"));
    let (found, others): (Vec<_>, Vec<_>) = context
        .take_notices()
        .into_iter()
        .partition(|notice| notice.code == NoticeCode::SensitiveFound && !notice.is_warning());
    others.into_iter().for_each(|notice| context.notify(notice));
    if found.is_empty() {
        let message = format!("A saved file holds nothing of the redacted pixels, but {original}.");
        context.notify(Notice::note(NoticeCode::OriginalKept, message));
    }
    for Notice { code, message, .. } in found {
        context.notify(Notice::warning(code, format!("{message} Also, {original}.")));
    }
}

/// The pixels to cover.
struct Target {
    bounds: Rect,
    /// None for a plain box, so that a hundred of them do not each cost a mask of the whole picture.
    mask: Option<Arc<Mask>>,
}

/// None if the region selects nothing.
fn target(
    region: Option<&Region>,
    stored: &mut Stored,
    source: &Source,
    context: &OpContext,
) -> Result<Option<Target>> {
    let mask = match (region, &context.region) {
        (Some(region), None) => {
            if let Some(bounds) =
                Area::parse(region.first_term()).and_then(|area| area.clipped(source.shape()))
            {
                return Ok(Some(Target { bounds, mask: None }));
            }
            region.select(stored, source, context)?.map(|selection| selection.mask)
        }
        (None, Some(mask)) => Some(mask.clone()),
        // With both, only their overlap would be hidden.
        _ => {
            return Err(Error::usage("--redact takes one region, as its value or with --in.")
                .suggest("Example", OP.example_command()));
        }
    };
    Ok(mask.and_then(|mask| Some(Target { bounds: mask.bounds_above(0)?, mask: Some(mask) })))
}

fn cover(source: &Source, Target { bounds, mask }: Target, colour: [f32; 4]) -> Result<Source> {
    fn fill<T: Sample, const N: usize>(
        picture: &mut Picture,
        view: Rect,
        part: Rect,
        mask: Option<&Mask>,
        colour: [f32; 4],
    ) {
        let solid = std::array::from_fn(|channel| T::from_unit(colour[channel]));
        for (y, row) in picture.rows_within::<T, N>(view, part) {
            let is_covered = |&x: &u32| mask.is_none_or(|mask| mask.row(y)[x as usize] > 0);
            part.columns().filter(is_covered).for_each(|x| row[(x - part.x) as usize] = solid);
        }
    }
    let bytes = mask.as_ref().map_or(0, |mask| mask.weights.len());
    let paint = move |picture: &mut Picture, view, part| {
        by_layout!(picture.shape(), fill(picture, view, part, mask.as_deref(), colour));
    };
    patched(source, Patch { bounds, bytes, paint: Arc::new(paint) })
}
