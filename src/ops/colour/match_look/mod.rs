//! `--match`: gives the picture another photo's tones and colours.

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
use crate::ops::{Action, Call, Clipping, Group, Op, Value, ValueKind};
use crate::pixels::Source;
use transfer::{Look, Transfer};

const KEPT: &str = "transfer";
/// A match that ends nearer than this, in Lab units, is between like scenes, so even a green cast is meant.
const ALIKE: f64 = 2.0;

pub const OP: Op = Op {
    name: "match",
    aliases: &["match-look", "match-color"],
    group: Group::Advanced,
    summary: "Take on another photo's tones and colours",
    details: "Bends red, green and blue along smooth curves towards the reference's histograms, then matches \
              lightness and the strength of colour in CIELAB. It works best between photos of similar things; \
              between unlike ones skin is kept from turning green, but add --strength 50. \
              The answer gives the distance between the looks before \
              and after: the mean Lab difference of their tones, darkest to lightest, where under 2 is hard \
              to see. The step remembers what it measured, so it replays without the file.",
    keywords: "colour transfer, color transfer, reference, same look, copy style, consistent series, grade",
    value: Value::Required("FILE"),
    kind: ValueKind::File,
    range: "a picture file",
    example: "reference.jpg",
    extremes: &["logo.png"],
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    if call.text().is_empty() {
        return Err(call.malformed());
    }
    if let Some(transfer) = call.resolved_json::<Transfer>(KEPT)? {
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
    let stored = |transfer: &Transfer| call.clone().with_resolved_json(KEPT, transfer).map(|call| vec![call]);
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
    let (before, after) = (distance(&own), distance(&matched));
    let message = format!(
        "The distance to the reference's look is {after} at full strength (was {before}), in Lab units."
    );
    context.notify(Notice::note(NoticeCode::Matched, message));
    if transfer.blush > 0.0 {
        let message = "The colours of skin were kept redder than the reference's, or they would look green.";
        context.notify(Notice::note(NoticeCode::SkinSpared, message));
    }
    stored(&transfer)
}
