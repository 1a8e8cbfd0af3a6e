//! `--remove`: takes out what is in a region, and rebuilds what was behind it.

use std::sync::Arc;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Call, Group, Op, RegionUse, Setting};
use crate::pixels::{Mask, Source, gather, inpaint};
use crate::region::grow;

pub const OP: Op = Op {
    name: "remove",
    aliases: &["remove-object", "content-aware-fill"],
    group: Group::Retouch,
    summary: "Take out a person or thing, and rebuild what was behind it",
    details: "Works offline, at any size: edges such as a horizon are carried straight through, and texture is \
              copied from around. Select all of the thing, with its shadow and reflection; too much is better than \
              too little. It cannot invent what appears nowhere else, such as the rest of a face: for that use \
              --prompt.",
    keywords: "remove object, remove person, take out, delete, get rid of, tourist, photobomb, power line, date \
               stamp, magic eraser, inpainting",
    range: "any region; --in object:WxH+X+Y finds the thing in a loose box",
    example: "--in 26%x32%+12%+52%",
    extremes: &["--in 1x1+0+0", "--in not:1x1+0+0", "--in 100%x100%+0+0", "--in 50%x50% --rim 1000"],
    settings: &[RIM],
    region_use: |_| RegionUse::Operand,
    needs_region: true,
    wants_strokes: true,
    parse,
    ..Op::BASE
};

pub const RIM: Setting = Setting::new(
    "rim",
    "PX",
    "also take out this much around the region; default the soft rim that is measured there, or 0 with --hard",
);

pub fn rim(call: &Call) -> Result<Option<f64>> {
    call.setting_number(RIM.name, &["px"], 0.0..=crate::base::limits::RADIUS)
}

fn parse(call: &Call) -> Result<Action> {
    let rim = rim(call)?;
    Ok(Action::filter(move |source, context| rebuilt(source, &*super::region(&OP, context)?, rim, context)))
}

/// `source` with every pixel that `mask` touches, and a `rim` around them, filled from the rest.
pub fn rebuilt(source: &Source, mask: &Mask, rim: Option<f64>, context: &OpContext) -> Result<Source> {
    let mut picture = Arc::unwrap_or_clone(gather(source)?);
    let hole = mask.clone().hardened(1);
    let measured = if rim.is_some() || context.hard { 0 } else { inpaint::rim_width(&picture, &hole) };
    if measured > 0 {
        let message =
            format!("Also took out a soft rim of {measured} px around the region; --rim 0 leaves it.");
        context.notify(Notice::note(NoticeCode::RimRemoved, message));
    }
    // The half pixel takes in the neighbours by a corner.
    let hole = grow(hole, rim.unwrap_or(if measured > 0 { f64::from(measured) + 0.5 } else { 0.0 }), true);
    if !hole.weights.contains(&0) {
        return Err(Error::invalid(
            "The region covers the whole picture, so there is nothing to rebuild it from.",
        )
        .hint("Select less of it."));
    }
    inpaint::inpaint(&mut picture, &hole);
    Ok(picture.into_source())
}
