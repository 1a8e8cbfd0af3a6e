//! Scores every possible colour of light against a picture.
//!
//! In neutral light a picture's brightest values, its edges and many of its surfaces tend to grey. A
//! subject upsets one or two of those clues; a cast moves them all the same way. Each clue has heavy
//! tails, so that one wrong clue is outvoted. JPEG greys the finest detail, so most clues are also
//! taken from broad areas. `docs/checking.md` tells how the weights were fitted.

use super::{CLIPPED, Tint, trust};
use crate::analysis::sample::{Sample, Spot};
use crate::pixels::{Plane, Space, luma};

/// Encoded values are about this root of light.
const GAMMA: f32 = 2.4;
/// The colours of light that are tried lie this far apart, and this many steps to each side.
const STEP: f32 = 0.04;
const WARM_STEPS: i32 = 30;
const GREEN_STEPS: i32 = 14;
/// Broad areas lie this many to the long side.
const AREAS: usize = 100;

/// Every colour of light that is tried.
pub fn lights() -> impl Iterator<Item = Tint> {
    (-WARM_STEPS..=WARM_STEPS).flat_map(|x| {
        (-GREEN_STEPS..=GREEN_STEPS).map(move |y| Tint { warm: x as f32 * STEP, green: y as f32 * STEP })
    })
}

pub struct Features {
    /// The very brightest spots, the very brightest areas, and the areas just under those.
    ceilings: [ChannelMaxima; 3],
    average: Tint,
    /// The mean change of colour between distant spots, and between neighbours.
    shapes: Tint,
    texture: Tint,
    /// How much of the texture has each colour. Shine and grey things make a peak at the light's.
    votes: Plane,
    broad_votes: Plane,
    /// How much of the picture's light has each colour.
    colours: Plane,
    /// The mean gap between the strongest and the weakest channel.
    chroma: f32,
    /// The share of the picture that is pure white.
    pub white: f32,
    /// Mean saturation, from 0 to 1.
    pub vividness: f32,
}

impl Features {
    /// None for a picture without colour.
    pub fn of(sample: &Sample, space: &Space) -> Option<Self> {
        let chroma = sample.mean(|spot| spot.strongest() - spot.weakest());
        if chroma < 0.004 {
            return None;
        }
        let side = sample.width.max(sample.height());
        let broad = sample.averaged(side / AREAS);
        let colours = broad.spots.iter().map(|&spot| {
            let light = spot.light(space);
            // The offset keeps the noise in deep shadow from counting as colour.
            let tint = Tint::of(light.map(|value| value + 0.002), 1.0);
            (tint, spot.weight() * trust(spot) * luma(light[0], light[1], light[2]))
        });
        let average = [0, 1, 2].map(|c| broad.mean(|spot| trust(spot) * spot.colour[c].powf(2.2)));
        Some(Self {
            ceilings: [(sample, 99.99), (&broad, 99.99), (&broad, 99.9)]
                .map(|(sample, rank)| ChannelMaxima::of(sample, rank, space)),
            average: Tint::of(average, 1.0),
            shapes: mean_change(sample, (side / 43).max(1)),
            texture: mean_change(sample, 1),
            votes: votes(sample, 1),
            broad_votes: votes(&broad, 4),
            colours: tally(colours),
            chroma,
            white: sample.share(|spot| spot.weakest() > 0.96),
            vividness: chroma / sample.mean(Spot::strongest),
        })
    }

    /// Under street lamps everything is one strong colour.
    pub fn lamplight(&self) -> Option<Tint> {
        let features = [self.average, self.shapes, self.texture];
        let all = |sign: f32| features.iter().all(|tint| tint.warm * sign > 0.75 && tint.green > 0.15);
        // Such light has next to no blue, so a full correction would only show that channel's noise.
        let share = (1.25 / self.shapes.strength()).min(0.9);
        let light = self.shapes.scaled(share);
        (all(1.0) || all(-1.0)).then_some(light)
    }

    /// The logarithm of how likely this light is.
    pub fn score(&self, light: Tint) -> f32 {
        let [spots, areas, lower] =
            self.ceilings.each_ref().map(|ceilings| near(ceilings.misfit(light), 0.06));
        let ceilings = 0.37 * spots + 0.53 * areas + 0.27 * lower;
        let edges = 0.99 * support(&self.votes, light) + 0.77 * support(&self.broad_votes, light);
        // Skin, wood and earth make most scenes a little warm.
        let texture = 0.66 * near(self.texture.distance(light.warm + 0.06, light.green), 0.35);
        // The more colourful the picture, the likelier that a strong colour is the subject's.
        let doubt = (4.65 + 1.72 * (self.chroma + 0.02).ln()).max(0.0);
        // Film and afternoon sun give a faint gold that nobody wants taken out.
        let golden = (-light.distance(0.18, 0.12) / 0.029).exp();
        let prior = -doubt * light.distance(0.0, 0.0) - 2.2 * light.warm - 1.94 * golden;
        ceilings + edges + texture + 0.75 * support(&self.colours, light) + prior
    }
}

/// The logarithm of a heavy-tailed likelihood, for a squared `distance`.
fn near(distance: f32, width: f32) -> f32 {
    -(distance / (width * width)).ln_1p()
}

/// The logarithm of this light's share of a [`tally`].
fn support(tally: &Plane, light: Tint) -> f32 {
    let (x, y) = cell(light);
    (tally.sample(x, y) + 1e-3).ln()
}

/// The logarithm of each channel's highest light, and whether that was clipped.
struct ChannelMaxima([(f32, bool); 3]);

impl ChannelMaxima {
    /// Values above the percentile `rank` are ignored as strays.
    fn of(sample: &Sample, rank: f64, space: &Space) -> Self {
        Self([0, 1, 2].map(|c| {
            let top = sample.histogram(|spot| spot.colour[c]).percentile(rank);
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
    tally(edges)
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
    shares.blurred(1.0)
}
