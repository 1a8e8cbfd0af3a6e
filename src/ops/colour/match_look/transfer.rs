//! Measures a look, and finds the smooth change that takes one to another.

use serde::{Deserialize, Serialize};

use crate::ops::Tone;
use crate::ops::colour::lab::{self, Lab};
use crate::ops::colour::relight::ease;
use crate::ops::colour::spline::Spline;
use crate::ops::colour::survey::Survey;
use crate::pixels::Space;

/// The shares of a picture, darkest first, at which its lightness is measured.
const RANKS: [f32; 9] = [0.005, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.995];
/// Greater stretches than these show noise and bands.
const MOST_CONTRAST_GAIN: f32 = 4.0;
const MOST_COLOUR_GAIN: f32 = 2.0;
/// No part of the curve is this many times steeper or flatter than the whole. Exact histogram
/// matching would tear a plain sky or wall apart.
const MOST_UNEVEN: f32 = 1.8;

/// A picture's visible colours in Lab, darkest first, with weights that sum to 1.
pub struct Look(Vec<([f32; 3], f32)>);

impl Look {
    pub fn of(survey: &Survey, space: &Space) -> Option<Self> {
        let (lab, total) = (Lab::new(space), survey.spots.iter().map(|spot| spot.weight).sum::<f32>());
        let visible = survey.spots.iter().filter(|spot| spot.weight > 0.0);
        let mut colours: Vec<_> =
            visible.map(|spot| (lab.of(spot.light(space)), spot.weight / total)).collect();
        colours.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        (!colours.is_empty()).then_some(Self(colours))
    }

    pub fn mean<const N: usize>(&self, of: impl Fn([f32; 3]) -> [f32; N]) -> [f32; N] {
        let sums = self.0.iter().fold([0.0; N], |sums: [f64; N], &(colour, weight)| {
            let values = of(colour);
            std::array::from_fn(|at| sums[at] + f64::from(values[at] * weight))
        });
        sums.map(|sum| sum as f32)
    }

    fn colour_spread(&self) -> f32 {
        let [_, mean_a, mean_b] = self.mean(|colour| colour);
        self.mean(|[_, a, b]| [(a - mean_a).powi(2) + (b - mean_b).powi(2)])[0].sqrt()
    }

    fn lightness_at(&self, rank: f32) -> f32 {
        let mut below = 0.0;
        let reached = self.0.iter().find(|(_, weight)| {
            below += weight;
            below >= rank
        });
        reached.unwrap_or(&self.0[self.0.len() - 1]).0[0]
    }
}

/// What a step stores: all that it takes to repeat the change.
#[derive(Serialize, Deserialize)]
pub struct Transfer {
    /// Points of the curve from old lightness to new.
    lightness: Vec<[f32; 2]>,
    /// One gain serves both a and b, since two would turn hues.
    gain: f32,
    shifts: [f32; 2],
}

impl Transfer {
    pub fn between(own: &Look, wanted: &Look) -> Self {
        let lightness = lightness_curve(own, wanted);
        let curve = Spline::through(lightness.clone());
        // The small addition leaves the gain at 1 between two pictures that have no spread.
        let gain = ((wanted.colour_spread() + 1e-4) / (own.colour_spread() + 1e-4)).min(MOST_COLOUR_GAIN);
        let (from, to) = (own.mean(|[_, a, b]| [a, b]), wanted.mean(|[_, a, b]| [a, b]));
        let [reached] = own.mean(|[lightness, ..]| [tintable(curve.at(lightness))]);
        let shifts = [0, 1].map(|c| (to[c] - from[c] * gain) / reached.max(0.3));
        Self { lightness, gain, shifts }
    }

    pub fn tones(&self, space: &Space) -> Vec<Tone> {
        let (curve, gain, shifts) = (Spline::through(self.lightness.clone()), self.gain, self.shifts);
        lab::tones(
            space,
            |lightness| curve.at(lightness),
            #[inline(always)]
            move |[lightness, a, b]| {
                let share = tintable(lightness);
                [a * gain + shifts[0] * share, b * gain + shifts[1] * share]
            },
        )
    }
}

/// How much of a cast a tone takes: black takes none, as under a coloured lamp.
#[inline(always)]
fn tintable(lightness: f32) -> f32 {
    ease(lightness, -0.02, 0.2)
}

/// Points from black to white that give `own` nearly the histogram of `wanted`, and its mean.
fn lightness_curve(own: &Look, wanted: &Look) -> Vec<[f32; 2]> {
    let mut points = RANKS.map(|rank| [own.lightness_at(rank), wanted.lightness_at(rank)]).to_vec();
    let (low, high) = (points[0][1], points[points.len() - 1][1]);
    points.dedup_by(|next, kept| next[0] - kept[0] < 0.005);
    let width = points[points.len() - 1][0] - points[0][0];
    let rise = (high - low).min(width * MOST_CONTRAST_GAIN);
    let shape = evened(&points);
    let curve = |start: f32, bend: f32| {
        let placed =
            shape.iter().map(|&[input, part]| [input, start + rise * (part + bend * part * (1.0 - part))]);
        extended(placed.collect())
    };
    let [goal] = wanted.mean(|[lightness, ..]| [lightness]);
    let shortfall = |points| {
        let curve = Spline::through(points);
        goal - own.mean(|[lightness, ..]| [curve.at(lightness)])[0]
    };
    // The mean is met by sliding the curve as far as the reference's range allows, then by bending it.
    let start = low + shortfall(curve(low, 0.0)).min(high - low - rise).max(0.0);
    let (straight, bent) = (shortfall(curve(start, 0.0)), shortfall(curve(start, 1.0)));
    curve(start, (straight / (straight - bent).max(1e-4)).clamp(-0.7, 0.7))
}

/// The points with their slopes held near the overall one, and their outputs scaled to run from 0 to 1.
fn evened(points: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let slope = ((last[1] - first[1]) / (last[0] - first[0]).max(1e-6)).max(1e-3);
    let (mut evened, mut total) = (vec![[first[0], 0.0]], 0.0);
    for pair in points.windows(2) {
        let even = slope * (pair[1][0] - pair[0][0]);
        total += (pair[1][1] - pair[0][1]).clamp(even / MOST_UNEVEN, even * MOST_UNEVEN);
        evened.push([pair[1][0], total]);
    }
    evened.into_iter().map(|[input, output]| [input, output / total.max(1e-9)]).collect()
}

/// Adds points for black and white, so that the few tones beyond the measured ones keep some detail.
fn extended(points: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let black = (first[0] > 1e-3).then_some([0.0, (first[1] - first[0]).max(0.0)]);
    let white = (last[0] < 1.0 - 1e-3).then_some([1.0, (last[1] + 1.0 - last[0]).min(1.0)]);
    black.into_iter().chain(points).chain(white).collect()
}
