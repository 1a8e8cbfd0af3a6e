//! Scores every possible colour of light against a picture.
//!
//! In neutral light a picture's brightest values, its edges and many of its surfaces tend to grey. A
//! subject upsets one or two of those features; a cast moves them all the same way. Each has heavy
//! tails, so that one wrong feature is outvoted. Filters on the histograms of colour add what else
//! is usual in neutral light, such as skin, leaves and sky (convolutional colour constancy).
//! JPEG greys the finest detail, so one model looks at small areas alone, and another at pixels too.

use super::{CLIPPED, Tint, trust};
use crate::analysis::fitted::{Term, weighted_sum, weights};
use crate::analysis::sample::{Sample, Spot};
use crate::pixels::{Plane, Space, luma};

/// Encoded values are about this root of light.
const GAMMA: f32 = 2.4;
/// The colours of light that are tried lie this far apart, and this many steps to each side.
const STEP: f32 = 0.05;
const WARM_STEPS: i32 = 24;
const GREEN_STEPS: i32 = 11;
/// The steps from the light's colour at which the filters read a histogram.
const WARM_OFFSETS: [i32; 7] = [-15, -10, -5, 0, 5, 10, 15];
const GREEN_OFFSETS: [i32; 7] = [-6, -3, 0, 3, 6, 9, 12];
/// A histogram's cells to each side of white.
const WARM_CELLS: i32 = WARM_STEPS + 15;
const GREEN_CELLS: i32 = GREEN_STEPS + 12;
/// Small and broad areas lie about this many to the long side.
const SMALL_AREAS: usize = 140;
const BROAD_AREAS: usize = 65;

/// Every colour of light that is tried.
pub fn lights() -> impl Iterator<Item = Tint> {
    (-WARM_STEPS..=WARM_STEPS).flat_map(|x| {
        (-GREEN_STEPS..=GREEN_STEPS).map(move |y| Tint { warm: x as f32 * STEP, green: y as f32 * STEP })
    })
}

#[derive(Clone, Copy)]
pub enum Model {
    /// For any picture.
    Areas,
    /// Much sharper where the finest detail has kept its colour. After JPEG it sees only white light.
    Pixels,
}

pub struct Evidence {
    /// The very brightest pixels, small areas and broad areas.
    maxima: [ChannelMaxima; 3],
    average: Tint,
    /// The mean change of colour between distant areas, neighbouring areas and neighbouring pixels.
    shapes: Tint,
    texture: Tint,
    grain: Tint,
    /// The logarithm of how much of each channel is clipped.
    clipping: [f32; 3],
    /// The logarithm of each colour's share of the edges between pixels, small areas and broad
    /// areas, and of the highlights.
    /// Shine and grey things make a peak at the light's colour.
    peaks: [Plane; 4],
    /// The smoothed histograms that the filters read: of surfaces, highlights and edges.
    histograms: [Plane; 3],
    /// The logarithm of the mean gap between the strongest and the weakest channel.
    log_chroma: f32,
    /// The share of the picture that is pure white.
    pub white: f32,
    /// Mean saturation, from 0 to 1.
    pub saturation: f32,
}

impl Evidence {
    /// None for a picture without colour.
    pub fn of(sample: &Sample, space: &Space) -> Option<Self> {
        let side = sample.width.max(sample.height());
        let small = sample.averaged(side / SMALL_AREAS);
        let chroma = small.mean(|spot| spot.strongest() - spot.weakest());
        if chroma < 0.004 {
            return None;
        }
        let broad = sample.averaged(side / BROAD_AREAS);
        let colours = |power: i32| {
            histogram(broad.spots.iter().map(|&spot| {
                let light = spot.light(space);
                // The offset keeps the noise in deep shadow from counting as colour.
                let tint = Tint::of(light.map(|value| value + 0.002), 1.0);
                (tint, spot.weight() * trust(spot) * luma(light[0], light[1], light[2]).sqrt().powi(power))
            }))
        };
        let surfaces = colours(1);
        let highlights = colours(5);
        let fine_edges = edge_histogram(&small, 1);
        let broad_edges = edge_histogram(&broad, 3);
        let average = [0, 1, 2].map(|c| broad.mean(|spot| trust(spot) * spot.colour[c].powi(2)));
        Some(Self {
            maxima: [(sample, 99.99), (&small, 99.99), (&broad, 99.9)]
                .map(|(areas, rank)| ChannelMaxima::of(areas, rank, space)),
            average: Tint::of(average, GAMMA / 2.0),
            shapes: mean_change(&broad, 2),
            texture: mean_change(&small, 1),
            grain: mean_change(sample, 1),
            clipping: [0, 1, 2].map(|c| (300.0 * small.share(|spot| spot.colour[c] > 0.98)).ln_1p()),
            peaks: [&edge_histogram(sample, 1), &fine_edges, &broad_edges, &highlights]
                .map(|shares| smoothed(shares, 0.9, |share| (1000.0 * share + 1.0).ln())),
            histograms: [&surfaces, &highlights, &fine_edges]
                .map(|shares| smoothed(shares, 1.8, |share| 10.0 * share.sqrt())),
            log_chroma: (chroma + 0.02).ln(),
            white: sample.share(|spot| spot.weakest() > 0.96),
            saturation: chroma / small.mean(Spot::strongest),
        })
    }

    /// Under street lamps everything is one strong colour.
    pub fn lamplight(&self) -> Option<Tint> {
        let means = [self.average, self.shapes, self.texture];
        let all = |sign: f32| means.iter().all(|tint| tint.warm * sign > 0.75 && tint.green > 0.15);
        // Such light has next to no blue, so a full correction would only show that channel's noise.
        let share = (1.25 / self.shapes.strength()).min(0.9);
        (all(1.0) || all(-1.0)).then_some(self.shapes.scaled(share))
    }

    /// The logarithm of how likely this light is, apart from a constant.
    pub fn score(&self, light: Tint, model: Model) -> f32 {
        let (weights, filters) = match model {
            Model::Areas => (weights::CAST, &weights::CAST_FILTERS),
            Model::Pixels => (weights::LOSSLESS_CAST, &weights::LOSSLESS_CAST_FILTERS),
        };
        let taps = filters.as_flattened().as_flattened();
        let filtered: f32 = self.filter_inputs(light).zip(taps).map(|(input, tap)| input * tap).sum();
        weighted_sum(weights, &self.features(light)) + filtered
    }

    /// Those of single pixels come last, and [`Model::Areas`] has no weights for them.
    pub fn features(&self, light: Tint) -> [Term; 27] {
        let [pixels, small, broad] = self.maxima.each_ref().map(|maxima| maxima.misfit(light));
        let logarithms = light.logarithms();
        let clipping: f32 = (0..3).map(|c| self.clipping[c] * logarithms[c]).sum();
        let [least_clipped, most_clipped] =
            [f32::min, f32::max].map(|pick| pick(pick(self.clipping[0], self.clipping[1]), self.clipping[2]));
        let [pixel_edges, fine_edges, broad_edges, highlights] =
            self.peaks.each_ref().map(|peaks| read(peaks, light, 0, 0));
        let near_mean = |mean: Tint| near(mean.distance(light.warm + 0.06, light.green), 0.25);
        let is_white = f32::from(light.strength() == 0.0);
        let colourfulness = self.log_chroma + 2.0;
        [
            ("small_maxima_exact", near(small, 0.04)),
            ("small_maxima", near(small, 0.2)),
            ("broad_maxima_exact", near(broad, 0.04)),
            ("broad_maxima", near(broad, 0.2)),
            // A cast clips the channels that it raises.
            ("clipping_agrees", clipping),
            ("clipping_agrees_in_direction", clipping / (light.strength() + 0.1)),
            ("fine_edge_peak", fine_edges),
            ("broad_edge_peak", broad_edges),
            ("highlight_peak", highlights),
            ("mean_texture", near_mean(self.texture)),
            ("mean_shapes", near_mean(self.shapes)),
            ("mean_colour", near_mean(self.average)),
            ("warm", light.warm),
            ("green", light.green),
            ("warm_squared", 4.0 * light.warm.powi(2)),
            ("green_squared", 8.0 * light.green.powi(2)),
            ("strength", 4.0 * light.strength()),
            ("slight", f32::from(light.strength() < super::SLIGHT)),
            // The more colourful the picture, the likelier that a strong colour is the subject's.
            ("strength_by_colourfulness", 2.0 * light.strength() * colourfulness),
            ("white", 4.0 * is_white),
            ("white_by_colourfulness", is_white * colourfulness),
            ("white_by_uneven_clipping", is_white * (most_clipped - least_clipped)),
            ("white_by_pure_white", is_white * (1000.0 * self.white).ln_1p()),
            ("pixel_maxima_exact", near(pixels, 0.04)),
            ("pixel_maxima", near(pixels, 0.2)),
            ("pixel_edge_peak", pixel_edges),
            ("pixel_mean_change", near_mean(self.grain)),
        ]
    }

    /// What each tap of each filter is multiplied by, in the order of the weights.
    pub fn filter_inputs(&self, light: Tint) -> impl Iterator<Item = f32> {
        self.histograms.iter().flat_map(move |histogram| {
            GREEN_OFFSETS
                .into_iter()
                .flat_map(move |green| WARM_OFFSETS.map(|warm| read(histogram, light, warm, green)))
        })
    }
}

/// The logarithm of a heavy-tailed likelihood, for a squared `distance`.
fn near(distance: f32, width: f32) -> f32 {
    -(distance / (width * width)).ln_1p()
}

/// Each channel's highest light.
struct ChannelMaxima([Maximum; 3]);

#[derive(Clone, Copy)]
struct Maximum {
    log_light: f32,
    is_clipped: bool,
}

impl ChannelMaxima {
    /// Values above the percentile `rank` are ignored as strays.
    fn of(sample: &Sample, rank: f64, space: &Space) -> Self {
        Self([0, 1, 2].map(|c| {
            let top = sample.histogram(|spot| spot.colour[c]).percentile(rank);
            Maximum { log_light: space.decode_light(c, top).max(1e-4).ln(), is_clipped: top > CLIPPED }
        }))
    }

    /// How far they are from a white in this light. A clipped one may really be higher.
    fn misfit(&self, light: Tint) -> f32 {
        let logarithms = light.logarithms();
        let balanced =
            [0, 1, 2].map(|c| Maximum { log_light: self.0[c].log_light - logarithms[c], ..self.0[c] });
        let known = balanced.iter().filter(|maximum| !maximum.is_clipped);
        let count = known.clone().count();
        // With every channel clipped, the whites are as likely neutral as the light's colour.
        if count == 0 {
            return 0.0;
        }
        let level = known.map(|maximum| maximum.log_light).sum::<f32>() / count as f32;
        let misfit = |maximum: Maximum| {
            let excess = maximum.log_light - level;
            if maximum.is_clipped { excess.max(0.0) } else { excess }
        };
        balanced.map(|maximum| misfit(maximum).powi(2)).iter().sum()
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

fn edge_histogram(sample: &Sample, distance: usize) -> Plane {
    histogram(changes(sample, distance).filter_map(|(change, weight)| {
        let step: f32 = change.iter().sum();
        let rise = change.map(|value| value * step.signum());
        (step.abs() > 0.1).then(|| (Tint::of(rise, GAMMA), weight * step.abs()))
    }))
}

/// The column and row of a colour in a histogram, which may lie outside it.
fn cell(tint: Tint) -> [i32; 2] {
    let steps = |value: f32, centre: i32| (value / STEP + centre as f32 + 0.5) as i32;
    [steps(tint.warm, WARM_CELLS), steps(tint.green, GREEN_CELLS)]
}

fn read(histogram: &Plane, light: Tint, warm_offset: i32, green_offset: i32) -> f32 {
    let [x, y] = cell(light);
    histogram.get((x + warm_offset) as u32, (y + green_offset) as u32)
}

/// The share of the weight that each colour has.
fn histogram(tints: impl Iterator<Item = (Tint, f32)>) -> Plane {
    let width = 2 * WARM_CELLS + 1;
    let height = 2 * GREEN_CELLS + 1;
    let mut values = vec![0.0; (width * height) as usize];
    let mut total = f32::MIN_POSITIVE;
    for (tint, weight) in tints {
        let [x, y] = cell(tint);
        total += weight;
        if (0..width).contains(&x) && (0..height).contains(&y) {
            values[(y * width + x) as usize] += weight;
        }
    }
    values.iter_mut().for_each(|share| *share /= total);
    Plane { width: width as u32, height: height as u32, values }
}

fn smoothed(shares: &Plane, sigma: f32, compress: fn(f32) -> f32) -> Plane {
    let mut plane = shares.blurred(sigma);
    plane.values.iter_mut().for_each(|share| *share = compress(share.max(0.0)));
    plane
}
