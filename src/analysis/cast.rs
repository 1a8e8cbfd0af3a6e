//! Tells a colour cast from a colourful subject.
//!
//! In neutral light a picture's brightest values, its edges and its average all tend to grey. A
//! subject upsets one or two of those clues; a cast moves them all the same way. Each clue scores
//! every possible colour of light, with heavy tails so that one wrong clue is outvoted. A cast is
//! reported only when coloured light explains the picture much better than white light does.
//! The clues place the light only roughly; the surfaces that are nearly its colour then fix it.

use super::sample::{Sample, Spot};
use super::tones::Histogram;
use crate::pixels::{Plane, Space};

/// A channel at this level no longer tells how much light there was.
const CLIPPED: f32 = 0.99;
/// Encoded values are about this root of light.
const GAMMA: f32 = 2.4;
/// The colours of light that are tried lie this far apart, and this many steps to each side.
const STEP: f32 = 0.04;
const WARM_STEPS: i32 = 30;
const GREEN_STEPS: i32 = 14;
/// The natural logarithm of the odds for a cast at which it is reported.
const SURE: f32 = 2.2;
/// Above this mean saturation, a picture's colours say nothing of the light.
const VIVID: f32 = 0.7;
/// How far grey surfaces may move the estimate from where the clues put it.
const REACH: f32 = 0.35;
/// A patch up to this share of the picture may be a face rather than a grey in warm light.
const FACE: f32 = 0.06;

/// A colour apart from its brightness, as natural logarithms of ratios of light.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tint {
    /// Red against blue.
    pub warm: f32,
    /// Green against both.
    pub green: f32,
}

impl Tint {
    fn of(light: [f32; 3], power: f32) -> Self {
        let [red, green, blue] = light.map(|value| value.max(1e-4).ln() * power);
        Self { warm: (red - blue) / 2_f32.sqrt(), green: (2.0 * green - red - blue) / 6_f32.sqrt() }
    }

    fn logarithms(self) -> [f32; 3] {
        let (warm, green) = (self.warm / 2_f32.sqrt(), self.green / 6_f32.sqrt());
        [warm - green, 2.0 * green, -warm - green]
    }

    /// The gains on red, green and blue light that turn this colour grey.
    pub fn gains(self) -> [f32; 3] {
        self.logarithms().map(|logarithm| (-logarithm).exp())
    }

    pub fn strength(self) -> f32 {
        self.warm.hypot(self.green)
    }

    pub fn name(self) -> &'static str {
        match self.green.atan2(self.warm).to_degrees() as i32 {
            -135..-60 => "magenta",
            -60..-15 => "red",
            -15..15 => "warm orange",
            15..55 => "yellow",
            55..120 => "green",
            120..165 => "cyan",
            _ => "blue",
        }
    }

    /// This colour moved to `other`, but by no more than `reach`.
    fn towards(self, other: Self, reach: f32) -> Self {
        let (warm, green) = (other.warm - self.warm, other.green - self.green);
        let share = (reach / warm.hypot(green)).min(1.0);
        Self { warm: self.warm + warm * share, green: self.green + green * share }
    }

    /// The squared distance. Real light and real scenes vary less towards green than towards warm.
    fn distance(self, warm: f32, green: f32) -> f32 {
        (self.warm - warm).powi(2) + 2.5 * (self.green - green).powi(2)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub light: Tint,
    /// Whether the light clearly is not white.
    pub is_cast: bool,
}

/// The likeliest colour of the light; white if nothing shows it.
pub fn measure(sample: &Sample, space: &Space) -> Estimate {
    let Some(clues) = Clues::of(sample, space) else { return Estimate::default() };
    let lamplight = clues.lamplight();
    // Lamps clip to white whatever their colour. A close-up of a flower has no such white.
    if let Some(light) = lamplight.filter(|_| clues.white > 0.002) {
        return Estimate { light, is_cast: true };
    }
    let (rough, odds) = weigh(&clues);
    if clues.vividness >= VIVID {
        return Estimate { light: lamplight.unwrap_or(rough), is_cast: false };
    }
    let surfaces = Surfaces::of(sample, space);
    let light = rough.towards(surfaces.grey_near(surfaces.grey_near(rough, 0.15), 0.1), REACH);
    if surfaces.may_be_skin(light) {
        return Estimate::default();
    }
    Estimate { light, is_cast: odds > SURE && rough.strength().min(light.strength()) > 0.12 }
}

/// The mean of all lights by their likelihood, and the logarithm of the odds that it is coloured.
fn weigh(clues: &Clues) -> (Tint, f32) {
    let (mut coloured, mut white, mut total, mut mean) = (0.0, 0.0, 0.0, Tint::default());
    for (across, down) in
        (-WARM_STEPS..=WARM_STEPS).flat_map(|x| (-GREEN_STEPS..=GREEN_STEPS).map(move |y| (x, y)))
    {
        let light = Tint { warm: across as f32 * STEP, green: down as f32 * STEP };
        let (chance, distance) = (clues.score(light).exp(), light.distance(0.0, 0.0).sqrt());
        coloured += chance * f32::from(distance > 0.2);
        white += chance * f32::from(distance < 0.09);
        total += chance;
        mean = Tint { warm: mean.warm + chance * light.warm, green: mean.green + chance * light.green };
    }
    // The more vivid the picture, the less its colours say about the light.
    let odds = (coloured / white).ln() - 3.0 * clues.vividness;
    (Tint { warm: mean.warm / total, green: mean.green / total }, odds)
}

/// The linear light of each spot, and how much it counts.
struct Surfaces(Vec<([f32; 3], f32)>);

impl Surfaces {
    fn of(sample: &Sample, space: &Space) -> Self {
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
    fn grey_near(&self, light: Tint, tolerance: f32) -> Tint {
        let greys = self.greys(light, tolerance);
        mean_tint(greys.map(|(colour, weight)| (colour, weight * colour.iter().sum::<f32>())), 1.0)
            .unwrap_or(light)
    }

    /// Whether only a small patch has this warm colour, while the picture leans the other way.
    fn may_be_skin(&self, light: Tint) -> bool {
        let roots = self.0.iter().map(|&(colour, weight)| (colour.map(f32::sqrt), weight));
        let overall = mean_tint(roots, 2.0).unwrap_or(light);
        let patch: f32 = self.greys(light, 0.15).map(|grey| grey.1).sum();
        light.warm > 0.2
            && light.warm * overall.warm + light.green * overall.green < 0.0
            && patch < FACE * self.0.iter().map(|surface| surface.1).sum::<f32>()
    }
}

/// The colour of a weighted mean; none if that is black.
fn mean_tint(colours: impl Iterator<Item = ([f32; 3], f32)>, power: f32) -> Option<Tint> {
    let sums =
        colours.fold([0.0; 3], |sums, (colour, weight)| [0, 1, 2].map(|c| sums[c] + colour[c] * weight));
    let top = sums.into_iter().fold(0.0, f32::max);
    (top > 1e-20).then(|| Tint::of(sums.map(|sum| sum / top), power))
}

/// The level that each channel reaches, ignoring one stray pixel in a thousand.
pub fn ceilings(sample: &Sample) -> [f32; 3] {
    [0, 1, 2].map(|c| Histogram::of(sample.spots.iter().copied(), |spot| spot.colour[c]).percentile(99.9))
}

struct Clues {
    /// The logarithm of each channel's highest light, and whether that was clipped.
    ceilings: [(f32, bool); 3],
    average: Tint,
    /// The mean change of colour between distant spots, and between neighbours.
    shapes: Tint,
    texture: Tint,
    /// How much of the texture has each colour. Shine and grey things make a peak at the light's.
    votes: Plane,
    /// The share of the picture that is pure white.
    white: f32,
    /// Mean saturation, from 0 to 1.
    vividness: f32,
}

impl Clues {
    /// None for a picture without colour.
    fn of(sample: &Sample, space: &Space) -> Option<Self> {
        let chroma = sample.mean(|spot| spot.strongest() - spot.weakest());
        if chroma < 0.004 {
            return None;
        }
        let tops = ceilings(sample);
        let average = [0, 1, 2].map(|c| sample.mean(|spot| trust(spot) * spot.colour[c].powf(2.2)));
        Some(Self {
            ceilings: [0, 1, 2].map(|c| (space.decode_light(c, tops[c]).max(1e-4).ln(), tops[c] > CLIPPED)),
            average: Tint::of(average, 1.0),
            shapes: mean_change(sample, (sample.width.max(sample.height()) / 43).max(1)),
            texture: mean_change(sample, 1),
            votes: votes(sample),
            white: sample.share(|spot| spot.weakest() > 0.96),
            vividness: chroma / sample.mean(Spot::strongest),
        })
    }

    /// Under street lamps everything is one strong colour.
    fn lamplight(&self) -> Option<Tint> {
        let clues = [self.average, self.shapes, self.texture];
        let all = |sign: f32| clues.iter().all(|tint| tint.warm * sign > 0.75 && tint.green > 0.15);
        // Such light has next to no blue, so a full correction would only show that channel's noise.
        let share = (1.25 / self.shapes.strength()).min(0.9);
        let light = Tint { warm: self.shapes.warm * share, green: self.shapes.green * share };
        (all(1.0) || all(-1.0)).then_some(light)
    }

    /// The logarithm of how likely this light is, given the clues.
    fn score(&self, light: Tint) -> f32 {
        let near = |distance: f32, width: f32| -(distance / (width * width)).ln_1p();
        let (x, y) = cell(light);
        // Skin, wood and earth make the average scene somewhat warm.
        0.9 * near(self.ceiling_misfit(light), 0.08)
            + 0.85 * near(self.average.distance(light.warm + 0.2, light.green + 0.05), 0.4)
            + 0.55 * near(self.shapes.distance(light.warm + 0.12, light.green), 0.2)
            + 0.15 * near(self.texture.distance(light.warm + 0.08, light.green), 0.12)
            + 0.3 * (self.votes.sample(x, y) + 1e-4).ln()
            - 3.5 * light.distance(0.0, 0.0)
    }

    /// How far the ceilings are from a white in this light. A clipped one may really be higher.
    fn ceiling_misfit(&self, light: Tint) -> f32 {
        let logarithms = light.logarithms();
        let rests = [0, 1, 2].map(|c| (self.ceilings[c].0 - logarithms[c], self.ceilings[c].1));
        let known = rests.iter().filter(|rest| !rest.1);
        let count = known.clone().count();
        if count == 0 {
            return 0.0;
        }
        let level = known.map(|rest| rest.0).sum::<f32>() / count as f32;
        let misfit =
            |(rest, clipped): (f32, bool)| if clipped { (rest - level).max(0.0) } else { rest - level };
        rests.map(|rest| misfit(rest).powi(2)).iter().sum()
    }
}

/// Clipped spots count only where there is nothing else.
fn trust(spot: Spot) -> f32 {
    if spot.strongest() < CLIPPED { 1.0 } else { 0.01 }
}

fn changes(sample: &Sample, distance: usize) -> impl Iterator<Item = ([f32; 3], f32)> {
    sample.pairs(distance).map(|(from, to)| {
        let weight = from.weight() * to.weight() * trust(from).min(trust(to));
        ([0, 1, 2].map(|c| to.colour[c] - from.colour[c]), weight)
    })
}

fn mean_change(sample: &Sample, distance: usize) -> Tint {
    let add = |sums: [f32; 3], (change, weight): ([f32; 3], f32)| {
        [0, 1, 2].map(|c| sums[c] + change[c].abs() * weight)
    };
    Tint::of(changes(sample, distance).fold([0.0; 3], add), GAMMA)
}

fn cell(tint: Tint) -> (f32, f32) {
    (tint.warm / STEP + WARM_STEPS as f32, tint.green / STEP + GREEN_STEPS as f32)
}

fn votes(sample: &Sample) -> Plane {
    let mut votes = Plane::from_fn(2 * WARM_STEPS as u32 + 1, 2 * GREEN_STEPS as u32 + 1, |_, _| 0.0);
    let mut total = f32::MIN_POSITIVE;
    for (change, weight) in changes(sample, 1) {
        let step: f32 = change.iter().sum();
        if step.abs() > 0.12 {
            let (x, y) = cell(Tint::of(change.map(|value| value * step.signum()), GAMMA));
            let (x, y) = (x.round() as i32 as u32, y.round() as i32 as u32);
            total += weight * step.abs();
            if x < votes.width && y < votes.height {
                votes.values[(y * votes.width + x) as usize] += weight * step.abs();
            }
        }
    }
    votes.values.iter_mut().for_each(|vote| *vote /= total);
    votes.blurred(2.0)
}
