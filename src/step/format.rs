//! Which steps fit format 1 of sessions and recipes.
//!
//! A release that reads only format 1 ignores a setting or a resolved value that it does not know, and so would
//! replay the step to other pixels. Marking the file as format 2 makes it refuse the file. These tables describe
//! that release, and never change.

use super::spec::StepSpec;
use crate::ops::{Call, ValueKind};
use crate::region::Region;

/// Operations that have no settings and store nothing.
const PLAIN: &str = "resize fit stretch straighten flip auto target brightness contrast saturation exposure \
                     highlights shadows whites blacks temperature tint vibrance grayscale sepia invert sigmoidal \
                     levels lab-levels gamma curves white-balance hue hsl even-light sharpen denoise clarity dehaze \
                     pixelate heal";

/// The others, each with its settings and the names of its resolved values.
const WITH_NAMES: &[(&str, &str, &str)] = &[
    ("arrow", "color size width opacity", ""),
    ("blur", "", "isolated"),
    ("border", "color", ""),
    ("box", "color size width fill radius opacity", ""),
    ("cover", "at", ""),
    ("crop", "at", ""),
    ("drop-shadow", "offset color opacity", ""),
    ("flatten", "color", ""),
    ("grain", "size seed", ""),
    ("lut", "", "file"),
    ("match", "", "transfer"),
    ("overlay", "at margin size width opacity blend tile angle", "file"),
    ("pad", "color at", ""),
    ("perspective", "size color", ""),
    ("prompt", "seed", "reply fitting"),
    ("raw", "", "imagemagick"),
    ("redact", "color", "region"),
    ("remove-background", "", "mask"),
    ("rotate", "color", ""),
    ("round", "color", ""),
    (
        "text",
        "at size color font bold outline outline-color backdrop align width margin line-height opacity angle",
        "fonts color outline",
    ),
    ("threshold", "size offset", ""),
    ("trim", "margin", ""),
    ("vignette", "size at", ""),
];

impl StepSpec {
    /// The oldest format of a session or a recipe that holds it.
    pub fn oldest_format(&self) -> u64 {
        if self.feathers_each || self.region.as_ref().is_some_and(Region::needs_format_3) {
            3
        } else {
            1 + u64::from(self.needs_format_2())
        }
    }

    /// Whether a release that reads only format 1 would misread it, or fail on it.
    fn needs_format_2(&self) -> bool {
        !(self.calls.iter().all(is_in_format_1) && self.region.as_ref().is_none_or(Region::is_in_format_1))
    }
}

fn is_in_format_1(call: &Call) -> bool {
    let lists = |names: &str, name: &str| names.split(' ').any(|listed| listed == name);
    let entry = WITH_NAMES
        .iter()
        .find(|(op, ..)| *op == call.op)
        .map(|&(_, settings, resolved)| (settings, resolved));
    let Some((settings, resolved)) = entry.or(lists(PLAIN, &call.op).then_some(("", ""))) else {
        return false;
    };
    let takes_region = call.operation().is_ok_and(|op| op.kind == ValueKind::Region);
    call.settings.keys().all(|name| lists(settings, name))
        && call.resolved.keys().all(|name| lists(resolved, name))
        && !(takes_region && call.text().parse().is_ok_and(|region: Region| !region.is_in_format_1()))
}
