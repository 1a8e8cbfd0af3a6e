//! `--remove-background`: a cut-out made on this machine.

use crate::base::error::Result;
use crate::external::models::cut_out;
use crate::ops::{Action, Call, Group, Op};
use crate::pixels::Placement;
use crate::region::{keep_subject, kept_mask};

pub const OP: Op = Op {
    name: "remove-background",
    aliases: &["remove-bg", "rembg", "cut-out", "cutout"],
    group: Group::Ai,
    summary: "Make everything but the subject transparent, with no key",
    details: "A small model finds the main person or object, and the edge is fitted to the picture at full size. \
              It needs no key and sends nothing; it works offline after a first download. For hair in a portrait, try \
              --model modnet. Save as PNG or WebP to keep the transparency, or add --flatten white.",
    keywords: "cut out, transparent, isolate, subject, matte, alpha, product shot, white background, sticker",
    featured: true,
    placement: |_| Placement::Absolute,
    uses_model: |_| true,
    parse,
    ..Op::BASE
};

const VERBS: [&str; 7] = ["remove", "delete", "erase", "cut", "strip", "transparent", "removal"];
const FILLERS: [&str; 13] =
    ["please", "the", "make", "out", "from", "of", "this", "my", "its", "image", "photo", "picture", "a"];

fn parse(call: &Call) -> Result<Action> {
    let call = call.clone();
    Ok(match call.resolved("mask").map(String::from) {
        Some(name) => Action::filter(move |picture, context| {
            cut_out(picture, kept_mask(&name, picture.shape(), context)?.into())
        }),
        None => Action::resolve(move |picture, context| {
            Ok(vec![call.clone().with_resolved("mask", keep_subject(picture, context)?)])
        }),
    })
}

/// Whether a prompt asks for this operation and for nothing more.
pub fn is_asked_by(prompt: &str) -> bool {
    let prompt = prompt.to_lowercase();
    let words = prompt
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !FILLERS.contains(word));
    match words.collect::<Vec<_>>()[..] {
        [verb, "background" | "bg"] | ["background" | "bg", verb] => VERBS.contains(&verb),
        _ => false,
    }
}
