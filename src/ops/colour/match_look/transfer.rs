//! Measures a look, and finds the smooth change that takes one to another.

use serde::{Deserialize, Serialize};

use super::skin;
use crate::analysis::sample::{Sample, Spot};
use crate::ops::Tone;
use crate::ops::colour::lab::{self, Lab};
use crate::ops::colour::spline::Spline;
use crate::pixels::{Space, ease};

/// The shares of a picture, darkest first, at which its tones are measured.
const RANKS: [f32; 9] = [0.005, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.995];
/// Greater stretches than these show noise and bands.
const MAX_CONTRAST_GAIN: f32 = 4.0;
const MAX_COLOUR_GAIN: f32 = 2.0;
/// No part of the curve is this many times steeper or flatter than the whole. Exact histogram
/// matching would tear a plain sky or wall apart.
const MAX_UNEVEN: f32 = 1.8;

/// Looks are compared in this many equal shares, darkest to lightest.
const BANDS: usize = 5;

/// A picture's visible colours, darkest first, with weights that sum to 1. The first of a colour's
/// values is its lightness: it is in Lab, or one channel alone.
pub struct Look<const N: usize = 3>(Vec<([f32; N], f32)>);

impl<const N: usize> Look<N> {
    fn of(sample: &Sample, measure: impl Fn(Spot) -> [f32; N]) -> Option<Self> {
        let total: f32 = sample.spots.iter().map(|spot| spot.weight()).sum();
        let visible = sample.spots.iter().filter(|spot| spot.weight() > 0.0);
        let mut colours: Vec<_> = visible.map(|&spot| (measure(spot), spot.weight() / total)).collect();
        colours.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        (!colours.is_empty()).then_some(Self(colours))
    }

    fn mean<const M: usize>(&self, of: impl Fn([f32; N]) -> [f32; M]) -> [f32; M] {
        let sums = self.0.iter().fold([0.0; M], |sums: [f64; M], &(colour, weight)| {
            let values = of(colour);
            std::array::from_fn(|at| sums[at] + f64::from(values[at] * weight))
        });
        sums.map(|sum| sum as f32)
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

impl Look {
    pub fn in_lab(sample: &Sample, space: &Space) -> Option<Self> {
        let lab = Lab::new(space);
        Self::of(sample, |spot| lab.of(spot.light(space)))
    }

    /// The mean difference in colour between bands of the same rank.
    pub fn distance(&self, other: &Self) -> f32 {
        let apart = |(a, b): ([f32; 3], [f32; 3])| (0..3).map(|c| (a[c] - b[c]).powi(2)).sum::<f32>().sqrt();
        self.bands().into_iter().zip(other.bands()).map(apart).sum::<f32>() / BANDS as f32
    }

    fn bands(&self) -> [[f32; 3]; BANDS] {
        let mut means = [[0.0; 3]; BANDS];
        let mut start = 0.0;
        for &(colour, weight) in &self.0 {
            let end = start + weight * BANDS as f32;
            for (band, mean) in means.iter_mut().enumerate() {
                let within = (end.min(band as f32 + 1.0) - f32::max(start, band as f32)).max(0.0);
                *mean = [0, 1, 2].map(|c| mean[c] + colour[c] * within);
            }
            start = end;
        }
        means
    }

    fn colour_spread(&self) -> f32 {
        let [_, mean_a, mean_b] = self.mean(|colour| colour);
        self.mean(|[_, a, b]| [(a - mean_a).powi(2) + (b - mean_b).powi(2)])[0].sqrt()
    }
}

/// What a step stores: all that it takes to repeat the change.
#[derive(Clone, Serialize, Deserialize)]
pub struct Transfer {
    /// How much red the colours of skin are given before anything else.
    #[serde(default)]
    pub blush: f32,
    /// Points of the curves for red, green and blue. They carry the tint of each tone, which a shift
    /// in Lab cannot, and keep blue from turning purple.
    channels: [Vec<[f32; 2]>; 3],
    /// Points of the curve from the lightness that those leave to the new one.
    lightness: Vec<[f32; 2]>,
    /// One gain serves both a and b, since two would turn hues.
    gain: f32,
    shifts: [f32; 2],
}

impl Transfer {
    /// `wanted` is the look of `reference`. None if nothing of `own` is visible.
    pub fn between(own: &Sample, reference: &Sample, wanted: &Look, space: &Space) -> Option<Self> {
        let channel = |c: usize| {
            let [own, wanted] = [own, reference].map(|sample| Look::of(sample, |spot| [spot.colour[c]]));
            Some(lightness_curve(&own?, &wanted?))
        };
        let channels = [channel(0)?, channel(1)?, channel(2)?];
        let own = look_after(own, &channels, space)?;
        let lightness = lightness_curve(&own, wanted);
        let curve = Spline::through(lightness.clone());
        // The small addition leaves the gain at 1 between two pictures that have no spread.
        let gain = ((wanted.colour_spread() + 1e-4) / (own.colour_spread() + 1e-4)).min(MAX_COLOUR_GAIN);
        let (from, to) = (own.mean(|[_, a, b]| [a, b]), wanted.mean(|[_, a, b]| [a, b]));
        let [reached] = own.mean(|[lightness, ..]| [tintable(curve.at(lightness))]);
        let shifts = [0, 1].map(|c| (to[c] - from[c] * gain) / reached.max(0.3));
        Some(Self { blush: 0.0, channels, lightness, gain, shifts })
    }

    /// The change that takes on only these shares of the look's colour and of its tone.
    #[must_use]
    pub fn eased(&self, [colour, tone]: [f32; 2], own: &Sample, wanted: &Look, space: &Space) -> Self {
        let eased = |points: &[[f32; 2]], share: f32| -> Vec<[f32; 2]> {
            points.iter().map(|&[input, output]| [input, input + (output - input) * share]).collect()
        };
        let channels = self.channels.each_ref().map(|points| eased(points, colour));
        let lightness = look_after(own, &channels, space).map(|own| lightness_curve(&own, wanted));
        Self {
            blush: self.blush * colour,
            // The channels' curves have taken the tones part of the way already.
            lightness: eased(lightness.as_ref().unwrap_or(&self.lightness), (tone - colour) / (1.0 - colour)),
            channels,
            gain: 1.0 + (self.gain - 1.0) * colour,
            shifts: self.shifts.map(|shift| shift * colour),
        }
    }

    /// Whether each curve has the points that it needs, as a stored one may not.
    pub fn is_sound(&self) -> bool {
        self.channels.iter().chain([&self.lightness]).all(|points| points.len() >= 2)
    }

    pub fn tones(&self, space: &Space) -> Vec<Tone> {
        let curve = Spline::through(self.lightness.clone());
        let gain = self.gain;
        let shifts = self.shifts;
        let channels = self.channels.clone().map(Spline::through);
        let curved = Tone::curve(move |channel, value| channels[channel].at(value.clamp(0.0, 1.0)));
        let in_lab = lab::tones(
            space,
            |lightness| curve.at(lightness),
            #[inline(always)]
            move |[lightness, a, b]| {
                let share = tintable(lightness);
                [a * gain + shifts[0] * share, b * gain + shifts[1] * share]
            },
        );
        let blush = self.blush;
        let blushed = (blush > 0.0).then(|| {
            Tone::per_pixel(
                #[inline(always)]
                move |colour| skin::blushed(colour, blush),
            )
        });
        blushed.into_iter().chain([curved]).chain(in_lab).collect()
    }
}

/// The look of `sample` once its channels have been through their curves.
fn look_after(sample: &Sample, channels: &[Vec<[f32; 2]>; 3], space: &Space) -> Option<Look> {
    let curves = channels.clone().map(Spline::through);
    let mut curved = sample.clone();
    curved.spots.iter_mut().for_each(|spot| spot.colour = [0, 1, 2].map(|c| curves[c].at(spot.colour[c])));
    Look::in_lab(&curved, space)
}

/// How much of a cast a tone takes: black takes none, as under a coloured lamp.
#[inline(always)]
fn tintable(lightness: f32) -> f32 {
    ease(lightness, -0.02, 0.2)
}

/// Points from black to white that give `own` nearly the histogram of `wanted`, and its mean.
fn lightness_curve<const N: usize>(own: &Look<N>, wanted: &Look<N>) -> Vec<[f32; 2]> {
    let mut points = RANKS.map(|rank| [own.lightness_at(rank), wanted.lightness_at(rank)]).to_vec();
    let (low, high) = (points[0][1], points[points.len() - 1][1]);
    points.dedup_by(|next, kept| next[0] - kept[0] < 0.005);
    let width = points[points.len() - 1][0] - points[0][0];
    let rise = (high - low).min(width * MAX_CONTRAST_GAIN);
    let shape = evened(&points);
    let curve = |start: f32, bend: f32| {
        let placed =
            shape.iter().map(|&[input, part]| [input, start + rise * (part + bend * part * (1.0 - part))]);
        extended(placed.collect())
    };
    let [goal] = wanted.mean(|colour| [colour[0]]);
    let shortfall = |points| {
        let curve = Spline::through(points);
        goal - own.mean(|colour| [curve.at(colour[0])])[0]
    };
    // The mean is met by sliding the curve as far as the reference's range allows, then by bending it.
    let start = low + shortfall(curve(low, 0.0)).min(high - low - rise).max(0.0);
    let straight = shortfall(curve(start, 0.0));
    let bent = shortfall(curve(start, 1.0));
    curve(start, (straight / (straight - bent).max(1e-4)).clamp(-0.7, 0.7))
}

/// The points with their slopes held near the overall one, and their outputs scaled to run from 0 to 1.
fn evened(points: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let slope = ((last[1] - first[1]) / (last[0] - first[0]).max(1e-6)).max(1e-3);
    let mut evened = vec![[first[0], 0.0]];
    let mut total = 0.0;
    for pair in points.windows(2) {
        let even = slope * (pair[1][0] - pair[0][0]);
        total += (pair[1][1] - pair[0][1]).clamp(even / MAX_UNEVEN, even * MAX_UNEVEN);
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
