//! `--match`: gives the picture another photo's tones and colours.

mod skin;
mod transfer;

use crate::analysis::sample::Sample;
use crate::error::{Error, Result};
use crate::limits;
use crate::notice::Notice;
use crate::ops::auto::trial;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};
use crate::pixels::Source;
use crate::scene::Scene;
use crate::values::{cite, rounded};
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
    if let Some(transfer) = call.kept_json::<Transfer>(KEPT)? {
        if !transfer.is_sound() {
            return Err(call.damaged());
        }
        return Ok(Action::colour(move |scene| Ok(transfer.tones(&scene.space))));
    }
    let call = call.clone();
    Ok(Action::resolve(move |picture, scene| resolve(&call, picture, scene)))
}

fn resolve(call: &Call, picture: &Source, scene: &Scene) -> Result<Vec<Call>> {
    let bytes = scene.host.read_file(call.text(), limits::FILE_BYTES)?;
    let reference = scene.decode(bytes).map_err(|error| error.within(call.text()))?;
    let reference = Sample::of_source(&reference.into_source(), None)?;
    let wanted = Look::in_lab(&reference, &scene.space).ok_or_else(|| {
        Error::invalid(format!("{} is wholly transparent, so it has no look to match.", cite(call.text())))
            .hint("Choose another reference picture.")
    })?;
    let mut own = Sample::of_source(picture, scene.region.as_deref())?;
    // The change is measured at full strength, with the region only as a weight.
    own.spots.iter_mut().for_each(|spot| (spot.alpha, spot.selected) = (spot.weight(), 1.0));
    let Some(mut transfer) = Transfer::between(&own, &reference, &wanted, &scene.space) else {
        return Ok(Vec::new());
    };
    let stored = |transfer: &Transfer| call.clone().keeping_json(KEPT, transfer).map(|call| vec![call]);
    let distance = |sample: &Sample| {
        let distance = Look::in_lab(sample, &scene.space).map_or(0.0, |look| look.distance(&wanted));
        rounded(f64::from(distance) * 100.0, 1)
    };
    let mut matched = trial::after(&own, &stored(&transfer)?, scene)?;
    if distance(&matched) >= ALIKE {
        for blush in skin::BLUSHES {
            if !skin::turned_green(&own, &matched, &scene.space) {
                break;
            }
            transfer.blush = blush;
            matched = trial::after(&own, &stored(&transfer)?, scene)?;
        }
    }
    let (before, after) = (distance(&own), distance(&matched));
    let message = format!(
        "The distance to the reference's look is {after} at full strength (was {before}), in Lab units."
    );
    scene.tell(Notice::note("MATCHED", message));
    if transfer.blush > 0.0 {
        let message = "The colours of skin were kept redder than the reference's, or they would look green.";
        scene.tell(Notice::note("SKIN_SPARED", message));
    }
    stored(&transfer)
}
