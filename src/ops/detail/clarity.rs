//! `--clarity`: local contrast that leaves strong edges alone.

use super::amount::Amount;
use super::neighbourhood::{Neighbourhood, likeness};
use super::repaint::repaint;
use crate::base::error::Result;
use crate::ops::{Action, Clipping, Op, Proxying, Value};
use crate::pixels::{Source, gather, luma};

const AMOUNT: Amount = Amount { lowest: -100.0, default: 30.0 };
/// Differences in luma up to about this are texture; much larger ones are edges.
const TEXTURE: f32 = 0.1;

pub const OP: Op = Op {
    name: "clarity",
    aliases: &["structure"],
    summary: "Bring out texture with local contrast",
    details: "Raises the contrast between nearby midtones and leaves strong edges, black and white as they \
              are. 20 to 40 suits landscapes, buildings and products. It ages skin, which -20 softens. The \
              look is the same at any picture size.",
    keywords: "local contrast, texture, punch, definition, microcontrast, pop, flat, soften skin",
    value: Value::Optional("N"),
    range: "-100 to 100, default 30",
    example: "30",
    extremes: &["-100", "100"],
    clipping: Clipping::Scalable(|call, share| AMOUNT.gentler(call, share)),
    proxying: Proxying::SAME,
    parse: |call| AMOUNT.action(call, |amount| Action::filter(move |source, _| clarify(source, amount))),
    ..Op::BASE
};

fn clarify(source: &Source, amount: f32) -> Result<Source> {
    // Beyond these gains a brighter pixel could come out darker than its neighbour.
    let gain = amount * if amount > 0.0 { 1.8 } else { 0.9 };
    let whole = gather(source)?;
    let tone = |[red, green, blue]: [f32; 3]| luma(red, green, blue);
    let texture = Neighbourhood::new(&whole, tone, |difference| difference * likeness(difference, TEXTURE));
    Ok(repaint(&(whole as Source), move |y, colours| {
        let texture_at = texture.row(y);
        for (x, colour) in colours.iter_mut().enumerate() {
            let old = tone(*colour);
            let outer = (2.0 * old - 1.0) * (2.0 * old - 1.0);
            *colour = relit(*colour, old, old + gain * texture_at(x, old) * (1.0 - outer * outer));
        }
    }))
}

/// `colour` with its luma moved from `old` to `new` and its hue kept, even where a channel would clip.
#[inline(always)]
fn relit(colour: [f32; 3], old: f32, new: f32) -> [f32; 3] {
    const TINY: f32 = 1e-6;
    let new = new.clamp(0.0, 1.0);
    let (high, low) = (colour[0].max(colour[1]).max(colour[2]), colour[0].min(colour[1]).min(colour[2]));
    let room =
        ((1.0 - new + TINY) / (high - old + TINY).max(TINY)).min((new + TINY) / (old - low + TINY).max(TINY));
    // Chroma that follows luma half-way looks unchanged: more is garish, less is chalky.
    let chroma = (0.5 + 0.5 * (new + TINY) / (old + TINY)).min(room);
    colour.map(|value| new + (value - old) * chroma)
}
