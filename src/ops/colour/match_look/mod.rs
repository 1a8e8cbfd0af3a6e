//! `--match`: gives the picture another photo's tones and colours.

mod transfer;

use super::survey::Survey;
use crate::error::{Error, Result};
use crate::limits;
use crate::notice::Notice;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};
use crate::pixels::Source;
use crate::scene::Scene;
use crate::values::{cite, rounded};
use transfer::{Look, Transfer};

pub const OP: Op = Op {
    name: "match",
    aliases: &["match-look", "match-color"],
    group: Group::Advanced,
    summary: "Take on another photo's tones and colours",
    details: "In CIELAB, bends lightness along a smooth curve towards the reference's histogram, and gives a \
              and b the reference's mean and spread. It works best between photos of similar things; between \
              unlike ones add --strength 50. The answer gives the Lab means of both and their distance. The \
              step remembers what it measured, so it replays without the file.",
    keywords: "colour transfer, color transfer, reference, same look, copy style, consistent series, grade",
    value: Value::Required("FILE"),
    range: "a picture file",
    example: "reference.jpg",
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    if call.text().is_empty() {
        return Err(call.malformed());
    }
    if let Some(kept) = call.kept("transfer") {
        let transfer: Transfer = serde_json::from_str(kept).map_err(Error::internal)?;
        return Ok(Action::colour(move |scene| Ok(transfer.tones(&scene.space))));
    }
    let call = call.clone();
    Ok(Action::resolve(move |picture, scene| resolve(&call, picture, scene)))
}

fn resolve(call: &Call, picture: &Source, scene: &Scene) -> Result<Vec<Call>> {
    let bytes = scene.host.read_file(call.text(), limits::FILE_BYTES)?;
    let reference = scene.decode(bytes).map_err(|error| error.within(call.text()))?;
    let wanted = Look::of(&Survey::of(&reference, None)?, &scene.space).ok_or_else(|| {
        Error::invalid(format!("{} is wholly transparent, so it has no look to match.", cite(call.text())))
            .hint("Choose another reference picture.")
    })?;
    let survey = Survey::of(picture.as_ref(), scene.region.as_deref())?;
    let Some(own) = Look::of(&survey, &scene.space) else { return Ok(Vec::new()) };
    let transfer = Transfer::between(&own, &wanted);
    scene.tell(Notice::note("MATCHED", comparison(own.mean(|colour| colour), wanted.mean(|colour| colour))));
    Ok(vec![call.clone().keeping("transfer", serde_json::to_string(&transfer).map_err(Error::internal)?)])
}

fn comparison(own: [f32; 3], wanted: [f32; 3]) -> String {
    let shown = |value: f32| rounded(f64::from(value) * 100.0, 1).to_string();
    let distance = (0..3).map(|c| (own[c] - wanted[c]).powi(2)).sum::<f32>().sqrt();
    let [own, wanted] = [own, wanted].map(|mean| mean.map(shown).join(","));
    format!("Matched the Lab mean {own} to the reference's {wanted}, a distance of {}.", shown(distance))
}
