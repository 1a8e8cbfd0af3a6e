//! What a picture's surfaces would be under a given light: grey, skin or paper.

use crate::analysis::sample::{CLIPPED, Sample, Spot};
use crate::analysis::tint::Tint;
use crate::analysis::tones::Histogram;
use crate::pixels::Space;

/// The share of the picture that a face takes up, at least, where it is the subject.
const FACE: f32 = 0.06;

/// The linear light of each spot, and how much it counts.
pub struct Surfaces(Vec<([f32; 3], f32)>);

impl Surfaces {
    pub fn of(sample: &Sample, space: &Space) -> Self {
        let spots = sample.spots.iter().step_by(1 + sample.spots.len() / 6000);
        // Clipped spots count only where there is nothing else.
        let trust = |spot: Spot| if spot.strongest() < CLIPPED { 1.0 } else { 0.01 };
        // Black has no colour, though its channels are equal.
        let lit = spots.filter(|spot| spot.strongest() > 0.06);
        Self(lit.map(|&spot| (spot.light(space), spot.weight() * trust(spot))).collect())
    }

    /// Each surface, counting as far as it would be grey, within about `tolerance`, under `light`.
    fn greys(&self, light: Tint, tolerance: f32) -> impl Iterator<Item = ([f32; 3], f32)> {
        let gains = light.gains();
        self.0.iter().map(move |&(colour, weight)| {
            let [red, green, blue] = [0, 1, 2].map(|c| colour[c] * gains[c]);
            let reach = tolerance * ((red + green + blue) / 3.0).max(1e-6);
            let misfit = ((red - green).powi(2) + (blue - green).powi(2)) / reach.powi(2);
            (colour, weight * (1.0 + misfit).powi(-3))
        })
    }

    /// The share of the picture that would be grey under `light`.
    pub fn grey_share(&self, light: Tint, tolerance: f32) -> f32 {
        self.greys(light, tolerance).map(|grey| grey.1).sum::<f32>() / self.total()
    }

    fn total(&self) -> f32 {
        self.0.iter().map(|surface| surface.1).sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// A colour near `light` that surfaces from dark to pale share exactly, as those of a studio, a
    /// chart or a black-and-white print do. It shows the light better than any estimate.
    pub fn exact_grey(&self, light: Tint) -> Option<Tint> {
        let brightness = |colour: [f32; 3]| colour.iter().sum::<f32>();
        let mut grey = light;
        for tolerance in [0.3, 0.2, 0.1, 0.05] {
            grey = mean_tint(self.greys(grey, tolerance), 1.0)?;
        }
        let share = self.grey_share(grey, 0.05);
        if share < 0.06 || share < 0.7 * self.grey_share(grey, 0.2) {
            return None;
        }
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (colour, weight) in self.greys(grey, 0.05) {
            sum += weight * brightness(colour);
            squares += weight * brightness(colour).powi(2);
        }
        // One plain wall or sky has a single brightness.
        let relative_variance = squares * share * self.total() / (sum * sum) - 1.0;
        (relative_variance > 0.1).then_some(grey)
    }

    /// The colour of the whole, in which dark surfaces count nearly as much as pale ones.
    pub fn overall(&self) -> Tint {
        let roots = self.0.iter().map(|&(colour, weight)| (colour.map(|light| light.sqrt().sqrt()), weight));
        mean_tint(roots, 4.0).unwrap_or_default()
    }

    /// The light of sodium lamps, if everything is their strong yellow. No photo's light was fitted so far out.
    pub fn lamplight(&self) -> Option<Tint> {
        let light = self.overall();
        let is_amber = |colour: [f32; 3]| colour[0] > 2.5 * colour[2];
        let amber: f32 = self.0.iter().filter(|surface| is_amber(surface.0)).map(|surface| surface.1).sum();
        // Such light has next to no blue, so a full correction would only show that channel's noise.
        let share = (1.25 / light.strength()).min(0.9);
        (light.warm > 1.2 && light.green > 0.3 && amber > 0.9 * self.total()).then(|| light.scaled(share))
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
            let corrected = tint.less(cast);
            skin += weight;
            sallow += weight * f32::from(corrected.green > -0.03 * corrected.warm);
        }
        cast.green < -0.05 && skin > FACE * self.total() && sallow > 0.5 * skin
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
    let channels = Histogram::of_channels(sample.spots.iter().copied());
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
