//! `--match`: gives the picture another photo's tones and colours.

mod memory_colours;
mod skin;
mod transfer;

use crate::analysis::sample::Sample;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::values::{quoted, rounded};
use crate::host::OpContext;
use crate::ops::auto::trial;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value, ValueKind};
use crate::pixels::Source;
use transfer::{Look, Transfer};

const FULL: Setting = Setting::switch("full", "take all of the look, even if it spoils skin or sky");
const TRANSFER: &str = "transfer";
/// A match that ends nearer than this, in Lab units, is between like scenes, so even a green cast is meant.
const ALIKE: f64 = 2.0;

/// The shares of the colour and of the tone of a match between unlike scenes that are tried, until skin
/// and sky look right.
const SHARES: [[f32; 2]; 6] = [[0.7, 0.8], [0.45, 0.65], [0.25, 0.5], [0.12, 0.5], [0.12, 0.3], [0.05, 0.15]];

pub const OP: Op = Op {
    name: "match",
    aliases: &["match-look", "match-color"],
    group: Group::Advanced,
    summary: "Take on another photo's tones and colours",
    details: "Bends red, green and blue along smooth curves towards the reference's histograms, then matches \
              lightness and the strength of colour in CIELAB. It works best between photos of similar things; \
              between unlike ones skin is kept from turning green, and it stops short of spoiling skin or sky. \
              The answer gives the distance between the looks before \
              and after: the mean Lab difference of their tones, darkest to lightest, where under 2 is hard \
              to see. The step remembers what it measured, so it replays without the file.",
    keywords: "colour transfer, color transfer, reference, same look, copy style, consistent series, grade",
    value: Value::Required("FILE"),
    kind: ValueKind::File,
    range: "a picture file",
    example: "reference.jpg",
    extremes: &["logo.png"],
    settings: &[FULL],
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    if call.text().is_empty() {
        return Err(call.malformed());
    }
    if let Some(transfer) = call.resolved_json::<Transfer>(TRANSFER)? {
        if !transfer.is_sound() {
            return Err(call.damaged());
        }
        return Ok(Action::colour(move |context| Ok(transfer.tones(&context.space))));
    }
    let call = call.clone();
    Ok(Action::resolve(move |picture, context| resolve(&call, picture, context)))
}

fn resolve(call: &Call, picture: &Source, context: &OpContext) -> Result<Vec<Call>> {
    let bytes = context.host.read_file(call.text(), limits::FILE_BYTES)?;
    let reference = context.decode(bytes).map_err(|error| error.within(call.text()))?;
    let reference = Sample::of_source(&reference.into_source(), None)?;
    let wanted = Look::in_lab(&reference, &context.space).ok_or_else(|| {
        Error::invalid(format!("{} is wholly transparent, so it has no look to match.", quoted(call.text())))
            .hint("Choose another reference picture.")
    })?;
    let mut own = Sample::of_source(picture, context.region.as_deref())?;
    // The change is measured at full strength, with the region only as a weight.
    own.spots.iter_mut().for_each(|spot| (spot.alpha, spot.selected) = (spot.weight(), 1.0));
    let Some(mut transfer) = Transfer::between(&own, &reference, &wanted, &context.space) else {
        return Ok(Vec::new());
    };
    let stored =
        |transfer: &Transfer| call.clone().with_resolved_json(TRANSFER, transfer).map(|call| vec![call]);
    let distance = |sample: &Sample| {
        let distance = Look::in_lab(sample, &context.space).map_or(0.0, |look| look.distance(&wanted));
        rounded(f64::from(distance) * 100.0, 1)
    };
    let mut matched = trial::after(&own, &stored(&transfer)?, context)?;
    if distance(&matched) >= ALIKE {
        for blush in skin::BLUSHES {
            if !skin::turned_green(&own, &matched, &context.space) {
                break;
            }
            transfer.blush = blush;
            matched = trial::after(&own, &stored(&transfer)?, context)?;
        }
    }
    let mut eased = None;
    if call.setting(FULL.name).is_none() && !memory_colours::are_alike(&matched, &reference, &context.space) {
        let full = transfer.clone();
        for shares in SHARES {
            if !memory_colours::are_spoilt(&own, &matched) {
                break;
            }
            eased = Some(shares);
            transfer = full.eased(shares, &own, &wanted, &context.space);
            matched = trial::after(&own, &stored(&transfer)?, context)?;
        }
    }
    let [before, after] = [&own, &matched].map(distance);
    let message = format!(
        "The distance to the reference's look is {after} (was {before}), in Lab units, before any --strength."
    );
    context.notify(Notice::note(NoticeCode::Matched, message));
    if transfer.blush > 0.0 {
        let message = "The colours of skin were kept redder than the reference's, or they would look green.";
        context.notify(Notice::note(NoticeCode::SkinSpared, message));
    }
    if let Some([colour, tone]) = eased.map(|shares| shares.map(|share| (100.0 * share).round())) {
        let message = format!(
            "The scenes differ, so it took {colour}% of the colour and {tone}% of the tone: more would spoil skin or sky. --full takes all."
        );
        context.notify(Notice::note(NoticeCode::MatchEased, message));
    }
    stored(&transfer)
}
