//! What a picture's surfaces would be under a given light: grey, skin or paper.

use super::{Tint, trust};
use crate::analysis::sample::{Sample, Spot};
use crate::analysis::tones::Histogram;
use crate::pixels::Space;

/// A patch up to this share of the picture may be a face rather than a grey in warm light.
const FACE: f32 = 0.06;

/// The linear light of each spot, and how much it counts.
pub struct Surfaces(Vec<([f32; 3], f32)>);

impl Surfaces {
    pub fn of(sample: &Sample, space: &Space) -> Self {
        let spots = sample.spots.iter().step_by(1 + sample.spots.len() / 20_000);
        Self(spots.map(|&spot| (spot.light(space), spot.weight() * trust(spot))).collect())
    }

    /// Each surface, counting as far as it would be grey, within about `tolerance`, under `light`.
    fn greys(&self, light: Tint, tolerance: f32) -> impl Iterator<Item = ([f32; 3], f32)> {
        let gains = light.gains();
        self.0.iter().map(move |&(colour, weight)| {
            let [red, green, blue] = [0, 1, 2].map(|c| colour[c] * gains[c]);
            let distance = (red - green).hypot(blue - green) / ((red + green + blue) / 3.0).max(1e-6);
            (colour, weight * (1.0 + (distance / tolerance).powi(2)).powi(-3))
        })
    }

    /// The colour of the surfaces that are nearly grey under `light`. Bright ones are the surest.
    pub fn grey_near(&self, light: Tint, tolerance: f32) -> Tint {
        let greys = self.greys(light, tolerance);
        mean_tint(greys.map(|(colour, weight)| (colour, weight * colour.iter().sum::<f32>())), 1.0)
            .unwrap_or(light)
    }

    /// The share of the picture that would be grey under `light`.
    pub fn grey_share(&self, light: Tint) -> f32 {
        let total: f32 = self.0.iter().map(|surface| surface.1).sum();
        self.greys(light, 0.15).map(|grey| grey.1).sum::<f32>() / total.max(f32::MIN_POSITIVE)
    }

    /// Whether taking out `cast` would turn what looks like healthy skin yellow or green.
    pub fn skin_turns_sallow(&self, cast: Tint) -> bool {
        // Skin of any shade is warm, and a little to the red of the line from blue to amber.
        let is_skin =
            |tint: Tint| (0.3..1.1).contains(&tint.warm) && (-0.3..-0.03).contains(&(tint.green / tint.warm));
        let tints = self
            .0
            .iter()
            .filter(|(colour, _)| colour[0] > 0.1)
            .map(|&(colour, weight)| (Tint::of(colour, 1.0), weight));
        let mut skin = 0.0;
        let mut sallow = 0.0;
        for (tint, weight) in tints.filter(|&(tint, _)| is_skin(tint)) {
            let corrected = tint.plus(cast.scaled(-1.0));
            skin += weight;
            sallow += weight * f32::from(corrected.green > -0.03 * corrected.warm);
        }
        let total: f32 = self.0.iter().map(|surface| surface.1).sum();
        cast.green < -0.05 && skin > FACE * total && sallow > 0.5 * skin
    }

    /// Whether only a small patch has this warm colour, while the picture leans the other way.
    pub fn may_be_skin(&self, light: Tint) -> bool {
        let roots = self.0.iter().map(|&(colour, weight)| (colour.map(f32::sqrt), weight));
        let overall = mean_tint(roots, 2.0).unwrap_or(light);
        light.warm > 0.2
            && light.warm * overall.warm + light.green * overall.green < 0.0
            && self.grey_share(light) < FACE
    }
}

/// The colour of a weighted mean; none if that is black.
fn mean_tint(colours: impl Iterator<Item = ([f32; 3], f32)>, power: f32) -> Option<Tint> {
    let sums =
        colours.fold([0.0; 3], |sums, (colour, weight)| [0, 1, 2].map(|c| sums[c] + colour[c] * weight));
    let top = sums.into_iter().fold(0.0, f32::max);
    (top > 1e-20).then(|| Tint::of(sums.map(|sum| sum / top), power))
}

/// The colour of the paper, if the picture is a printed page with nothing lighter on it.
pub fn paper(sample: &Sample, space: &Space) -> Option<Tint> {
    let channels = [0, 1, 2].map(|c| sample.histogram(|spot| spot.colour[c]));
    let paper = Spot { colour: channels.each_ref().map(Histogram::median), alpha: 1.0, selected: 1.0 };
    let is_paper = |spot: Spot| (0..3).all(|c| (spot.colour[c] - paper.colour[c]).abs() < 0.04);
    let lightest = (0..3).all(|c| channels[c].percentile(99.0) < paper.colour[c] + 0.05);
    if paper.luma() < 0.7 || !lightest || sample.share(is_paper) < 0.55 {
        return None;
    }
    // Print is nearly all edge, unlike a product on a coloured backdrop.
    let is_ink = |spot: Spot| spot.luma() < 0.8 * paper.luma();
    let ink = sample.spots.iter().filter(|&&spot| is_ink(spot)).count();
    let edges = sample.pairs(1).filter(|&(from, to)| is_ink(from) != is_ink(to)).count();
    (ink > sample.spots.len() / 100 && edges > ink / 2).then(|| Tint::of(paper.light(space), 1.0))
}
