//! `--remove-background`: a cut-out made on this machine.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::external::models::cut_out;
use crate::ops::{Action, Call, Group, Op};
use crate::pixels::{Mask, Placement};
use crate::region::{Count, connected_parts, load_mask, store_subject};

pub const OP: Op = Op {
    name: "remove-background",
    aliases: &["remove-bg", "rembg", "cut-out", "cutout"],
    group: Group::Ai,
    summary: "Make everything but the subject transparent, offline",
    details: "A small model finds the main person or object, and the edge is fitted to the picture at full size. \
              It needs no API key and sends nothing; it works offline after a first download. For hair in a portrait, try \
              --model modnet. Save as PNG or WebP to keep the transparency, or add --flatten white. To mend the \
              result, see --keep and --erase; on a plain backdrop, --color-key keeps finer hair.",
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
            cut_out(picture, load_mask(&name, picture.shape(), context)?.into())
        }),
        None => Action::resolve(move |picture, context| {
            let name = store_subject(picture, context)?;
            stray_parts(&load_mask(&name, picture.shape(), context)?)
                .into_iter()
                .for_each(|warning| context.notify(warning));
            Ok(vec![call.clone().with_resolved("mask", name)])
        }),
    })
}

/// The warning for parts that lie apart from the subject and are much smaller than it.
fn stray_parts(mask: &Mask) -> Option<Notice> {
    let parts = connected_parts(mask).ok()?;
    let areas: Vec<u64> = parts.iter().map(|part| part.area(mask)).collect();
    let largest = *areas.iter().max()?;
    let is_stray = |index: &usize| areas[*index] * 5 < largest;
    let (strays, kept): (Vec<usize>, Vec<usize>) = (0..parts.len()).partition(is_stray);
    // Faint specks beside hair are not worth a warning.
    let worst = strays
        .iter()
        .copied()
        .max_by_key(|&index| areas[index])
        .filter(|&index| areas[index] * 5000 >= largest)?;
    let numbers: Vec<String> = kept.iter().map(|index| (index + 1).to_string()).collect();
    let pick = if kept.len() == 1 { "largest".into() } else { numbers.join(",") };
    let message = format!(
        "Besides the subject the cut-out has {}, the largest at {}. Unless that belongs to it, drop it.",
        Count(strays.len()),
        parts[worst].bounds
    );
    Some(
        Notice::warning(NoticeCode::StrayParts, message)
            .fix(Suggestion::edit(["--keep", "--in", "opaque", "--pick", &pick])),
    )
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_much_smaller_part_is_stray() {
        let fix = |widths: &[u32]| {
            let is_inside =
                |x: u32, _| f32::from(widths.get(x as usize / 20).is_some_and(|&width| x % 20 < width));
            stray_parts(&Mask::from_fn(60, 10, is_inside)).map(|warning| warning.fix.unwrap().to_string())
        };
        assert_eq!(fix(&[18, 12]), None);
        assert_eq!(fix(&[18, 2]).unwrap(), "image edit --keep --in opaque --pick largest");
        assert_eq!(fix(&[18, 2, 12]).unwrap(), "image edit --keep --in opaque --pick 1,3");
    }
}
