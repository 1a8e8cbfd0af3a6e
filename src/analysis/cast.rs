//! Tells a colour cast from a colourful subject.
//!
//! In neutral light a picture's brightest values, its edges and its average all tend to grey. A
//! subject upsets one or two of those clues; a cast moves them all the same way. Each clue scores
//! every possible colour of light, with heavy tails so that one wrong clue is outvoted. A cast is
//! reported only when coloured light explains the picture much better than white light does.
//! JPEG greys the finest detail, so the picture is judged twice: by its detail, and by broad areas.
//! The weights are maximum-likelihood fits to photos under white and randomly coloured light.
//! The clues place the light only roughly; the surfaces that are nearly its colour then fix it.

use super::sample::{Sample, Spot};
use super::tones::Histogram;
use crate::pixels::{Plane, Space, luma};

/// A channel at this level no longer tells how much light there was.
const CLIPPED: f32 = 0.99;
/// Encoded values are about this root of light.
const GAMMA: f32 = 2.4;
/// The colours of light that are tried lie this far apart, and this many steps to each side.
const STEP: f32 = 0.04;
const WARM_STEPS: i32 = 30;
const GREEN_STEPS: i32 = 14;
/// The natural logarithm of the odds for a cast at which it is reported.
const SURE: f32 = 0.6;
/// A light nearer to white than this is no fault.
const SLIGHT: f32 = 0.201;
/// The share of an uncertain cast that is taken out.
const CAUTION: f32 = 0.9;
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

    fn scaled(self, factor: f32) -> Self {
        Self { warm: self.warm * factor, green: self.green * factor }
    }

    fn plus(self, other: Self) -> Self {
        Self { warm: self.warm + other.warm, green: self.green + other.green }
    }

    /// This colour moved to `other`, but by no more than `reach`.
    fn towards(self, other: Self, reach: f32) -> Self {
        let way = other.plus(self.scaled(-1.0));
        self.plus(way.scaled((reach / way.strength()).min(1.0)))
    }

    /// The squared distance. Real light and real scenes vary less towards green than towards warm.
    fn distance(self, warm: f32, green: f32) -> f32 {
        (self.warm - warm).powi(2) + 2.5 * (self.green - green).powi(2)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub light: Tint,
    /// If the light clearly is not white, as much of its colour as it is safe to take out.
    pub cast: Option<Tint>,
}

/// The likeliest colour of the light; white if nothing shows it.
pub fn measure(sample: &Sample, space: &Space) -> Estimate {
    let Some(clues) = Clues::of(sample, space) else { return Estimate::default() };
    let lamplight = clues.lamplight();
    // Lamps clip to white whatever their colour. A close-up of a flower has no such white.
    if let Some(light) = lamplight.filter(|_| clues.white > 0.002) {
        return Estimate { light, cast: Some(light) };
    }
    // White light is far commoner than any one colour, and a vivid picture says less about the light.
    let by_detail = weigh(|light| clues.score_detail(light), 5.23 + 1.37 * clues.vividness);
    let Verdict { rough, if_coloured, odds } = if by_detail.odds > SURE {
        by_detail
    } else {
        let by_areas = weigh(|light| clues.score_areas(light), 6.55);
        if by_areas.odds > SURE { by_areas } else { by_detail }
    };
    if clues.vividness >= VIVID {
        return Estimate { light: lamplight.unwrap_or(rough), cast: None };
    }
    let surfaces = Surfaces::of(sample, space);
    let light = rough.towards(surfaces.grey_near(surfaces.grey_near(rough, 0.15), 0.1), REACH);
    if surfaces.may_be_skin(light) {
        return Estimate::default();
    }
    // Too much correction harms more than too little. Only a mostly grey picture leaves no doubt.
    let trusted = ((surfaces.grey_share(light) - 0.3) / 0.4).clamp(0.0, 1.0);
    let cast = if_coloured.scaled(CAUTION * (1.0 - trusted)).plus(light.scaled(trusted));
    Estimate { light, cast: (odds > SURE && light.strength() > 0.12).then_some(cast) }
}

struct Verdict {
    /// The mean of all lights by their likelihood, and that of the clearly coloured ones.
    rough: Tint,
    if_coloured: Tint,
    /// The logarithm of the odds that the light is clearly coloured rather than white.
    odds: f32,
}

/// `score` is the logarithm of each light's likelihood, to which white adds its `head_start`.
fn weigh(score: impl Fn(Tint) -> f32, head_start: f32) -> Verdict {
    let lights = (-WARM_STEPS..=WARM_STEPS).flat_map(|x| {
        (-GREEN_STEPS..=GREEN_STEPS).map(move |y| Tint { warm: x as f32 * STEP, green: y as f32 * STEP })
    });
    let chances: Vec<(Tint, f32)> = lights.map(|light| (light, score(light).exp())).collect();
    let mean_from = |least: f32| {
        let kept = chances.iter().filter(|(light, _)| light.distance(0.0, 0.0) >= least * least);
        let total: f32 = kept.clone().map(|(_, chance)| chance).sum();
        (kept.fold(Tint::default(), |mean, (light, chance)| mean.plus(light.scaled(chance / total))), total)
    };
    let (if_coloured, coloured) = mean_from(SLIGHT);
    let white = score(Tint::default()) + head_start;
    Verdict { rough: mean_from(0.0).0, if_coloured, odds: coloured.ln() - white }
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

    /// The share of the picture that would be grey under `light`.
    fn grey_share(&self, light: Tint) -> f32 {
        let total: f32 = self.0.iter().map(|surface| surface.1).sum();
        self.greys(light, 0.15).map(|grey| grey.1).sum::<f32>() / total.max(f32::MIN_POSITIVE)
    }

    /// Whether only a small patch has this warm colour, while the picture leans the other way.
    fn may_be_skin(&self, light: Tint) -> bool {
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

/// The logarithm of each channel's highest light, and whether that was clipped.
struct Ceilings([(f32, bool); 3]);

struct Clues {
    ceilings: Ceilings,
    broad_ceilings: Ceilings,
    average: Tint,
    /// The mean change of colour between distant spots, and between neighbours.
    shapes: Tint,
    texture: Tint,
    /// How much of the texture has each colour. Shine and grey things make a peak at the light's.
    votes: Plane,
    broad_votes: Plane,
    /// How much of the picture's light has each colour.
    colours: Plane,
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
        let broad = sample.averaged(sample.width.max(sample.height()) / 75);
        let colours = sample.spots.iter().step_by(3).map(|&spot| {
            let light = spot.light(space);
            (Tint::of(light, 1.0), spot.weight() * trust(spot) * luma(light[0], light[1], light[2]))
        });
        let average = [0, 1, 2].map(|c| sample.mean(|spot| trust(spot) * spot.colour[c].powf(2.2)));
        Some(Self {
            ceilings: Ceilings::of(sample, space),
            broad_ceilings: Ceilings::of(&broad, space),
            average: Tint::of(average, 1.0),
            shapes: mean_change(sample, (sample.width.max(sample.height()) / 43).max(1)),
            texture: mean_change(sample, 1),
            votes: votes(sample, 1),
            broad_votes: votes(&broad, 4),
            colours: tally(colours).blurred(1.0),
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
        let light = self.shapes.scaled(share);
        (all(1.0) || all(-1.0)).then_some(light)
    }

    /// The logarithm of how likely this light is. Skin, wood and earth make most scenes a little warm.
    fn score_detail(&self, light: Tint) -> f32 {
        1.13 * near(self.ceilings.misfit(light), 0.08)
            + 1.09 * near(self.average.distance(light.warm + 0.2, light.green + 0.05), 0.4)
            + 0.11 * near(self.shapes.distance(light.warm + 0.12, light.green), 0.2)
            + 0.32 * near(self.texture.distance(light.warm + 0.08, light.green), 0.12)
            + 0.73 * support(&self.votes, light, 1e-4)
            - 3.58 * light.distance(0.0, 0.0)
    }

    /// The same, from the clues that survive compression.
    fn score_areas(&self, light: Tint) -> f32 {
        0.69 * near(self.broad_ceilings.misfit(light), 0.08)
            + 0.27 * near(self.average.distance(light.warm + 0.2, light.green + 0.05), 0.4)
            + 0.37 * near(self.shapes.distance(light.warm + 0.12, light.green), 0.2)
            + 0.77 * support(&self.broad_votes, light, 1e-4)
            + 0.82 * support(&self.colours, light, 1e-3)
            - 3.68 * light.distance(0.0, 0.0)
    }
}

/// The logarithm of a heavy-tailed likelihood, for a squared `distance`.
fn near(distance: f32, width: f32) -> f32 {
    -(distance / (width * width)).ln_1p()
}

/// The logarithm of this light's share of a [`tally`], which counts as at least `floor`.
fn support(tally: &Plane, light: Tint, floor: f32) -> f32 {
    let (x, y) = cell(light);
    (tally.sample(x, y) + floor).ln()
}

impl Ceilings {
    /// One stray pixel in a thousand is ignored.
    fn of(sample: &Sample, space: &Space) -> Self {
        Self([0, 1, 2].map(|c| {
            let top = Histogram::of(sample.spots.iter().copied(), |spot| spot.colour[c]).percentile(99.9);
            (space.decode_light(c, top).max(1e-4).ln(), top > CLIPPED)
        }))
    }

    /// How far they are from a white in this light. A clipped one may really be higher.
    fn misfit(&self, light: Tint) -> f32 {
        let logarithms = light.logarithms();
        let rests = [0, 1, 2].map(|c| (self.0[c].0 - logarithms[c], self.0[c].1));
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

fn votes(sample: &Sample, distance: usize) -> Plane {
    let edges = changes(sample, distance).filter_map(|(change, weight)| {
        let step: f32 = change.iter().sum();
        let rise = change.map(|value| value * step.signum());
        (step.abs() > 0.12).then(|| (Tint::of(rise, GAMMA), weight * step.abs()))
    });
    tally(edges).blurred(2.0)
}

/// The share of the weight that each colour has.
fn tally(tints: impl Iterator<Item = (Tint, f32)>) -> Plane {
    let mut shares = Plane::from_fn(2 * WARM_STEPS as u32 + 1, 2 * GREEN_STEPS as u32 + 1, |_, _| 0.0);
    let mut total = f32::MIN_POSITIVE;
    for (tint, weight) in tints {
        let (x, y) = cell(tint);
        let (x, y) = (x.round() as i32 as u32, y.round() as i32 as u32);
        total += weight;
        if x < shares.width && y < shares.height {
            shares.values[(y * shares.width + x) as usize] += weight;
        }
    }
    shares.values.iter_mut().for_each(|share| *share /= total);
    shares
}
