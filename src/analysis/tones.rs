//! How a picture's tones are spread between black and white.

use std::ops::Range;

use super::sample::{Sample, Spot};
use crate::pixels::Sample as _;

/// The weight at each of 256 levels.
#[derive(Clone)]
pub struct Histogram(pub [f64; 256]);

impl Histogram {
    pub fn of(spots: impl IntoIterator<Item = Spot>, measure: impl Fn(Spot) -> f32) -> Self {
        let mut weights = [0.0; 256];
        for spot in spots {
            weights[u8::from_unit(measure(spot)).index()] += f64::from(spot.weight());
        }
        Self(weights)
    }

    /// Those of red, green and blue.
    pub fn of_channels(spots: impl IntoIterator<Item = Spot>) -> [Self; 3] {
        let mut channels = [[0.0; 256]; 3];
        for spot in spots {
            for (weights, value) in channels.iter_mut().zip(spot.colour) {
                weights[u8::from_unit(value).index()] += f64::from(spot.weight());
            }
        }
        channels.map(Self)
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    /// The level, from 0 to 1, that `percent` of the weight lies at or below.
    pub fn percentile(&self, percent: f64) -> f32 {
        let wanted = self.total() * percent / 100.0;
        let mut below = 0.0;
        let reached = |&weight: &f64| {
            below += weight;
            weight > 0.0 && below >= wanted
        };
        self.0.iter().position(reached).unwrap_or(0) as f32 / 255.0
    }

    pub fn median(&self) -> f32 {
        self.percentile(50.0)
    }

    /// The shares, from 0 to 1, in `count` equal bands from black to white.
    pub fn bands(&self, count: usize) -> Vec<f64> {
        let total = self.total().max(f64::MIN_POSITIVE);
        self.0.chunks(256 / count).map(|band| band.iter().sum::<f64>() / total).collect()
    }
}

impl Sample {
    pub fn histogram(&self, measure: impl Fn(Spot) -> f32) -> Histogram {
        Histogram::of(self.spots.iter().copied(), measure)
    }
}

/// Levels are encoded values from 0 to 1.
pub struct Tones {
    pub luma: Histogram,
    pub mean: f32,
    /// The ends of the range that any channel uses, ignoring a few stray pixels.
    pub black: f32,
    pub white: f32,
}

impl Tones {
    pub fn of(sample: &Sample) -> Self {
        Self {
            luma: sample.histogram(Spot::luma),
            mean: sample.mean(Spot::luma),
            black: sample.histogram(Spot::weakest).percentile(0.1),
            white: sample.histogram(Spot::strongest).percentile(99.99),
        }
    }

    /// Whether it has the many tones of a photo or a scan. Flat artwork has no exposure to judge.
    pub fn is_continuous(&self) -> bool {
        let least = self.luma.total() * 0.0005;
        self.luma.0.iter().filter(|&&weight| weight > least).count() >= 12
    }
}

/// The range that the scene itself spans. Compression flings single pixels' channels past it, so
/// they count only by their luma, and colours count over small areas.
#[derive(Clone, Copy)]
pub struct Span {
    /// The ends, ignoring one pixel in a thousand.
    pub black: f32,
    pub white: f32,
    /// The ends, ignoring far fewer.
    pub floor: f32,
    pub peak: f32,
}

impl Span {
    pub fn of(sample: &Sample) -> Self {
        let luma = sample.histogram(Spot::luma);
        let areas = sample.averaged(2);
        let weakest = areas.histogram(Spot::weakest);
        let strongest = areas.histogram(Spot::strongest);
        Self {
            black: luma.percentile(0.1).min(weakest.percentile(0.1)),
            white: luma.percentile(99.9).max(strongest.percentile(99.9)),
            floor: luma.percentile(0.01).min(weakest.percentile(0.05)),
            peak: luma.percentile(99.99).max(strongest.percentile(99.95)),
        }
    }
}

/// Whether the spots that are `extreme` make a plain ground, such as paper or a backdrop. A ground
/// surrounds the subject or meets it at an edge, whereas clipped tones end a gentle slope through
/// `approach`.
pub fn is_ground(sample: &Sample, extreme: impl Fn(Spot) -> bool, approach: Range<f32>) -> bool {
    if sample.rim().share(&extreme) > 0.95 && sample.share(&extreme) < 0.98 {
        return true;
    }
    let mut plain = 0.0;
    let mut sloping = 0.0;
    let mut inked = 0.0;
    for (from, to) in sample.pairs(1) {
        let step = (from.luma() - to.luma()).abs();
        if extreme(from) && extreme(to) && step < 0.003 {
            plain += from.weight();
        } else if approach.contains(&from.luma()) && step > 0.0 && step < 0.04 {
            sloping += from.weight();
        } else if extreme(from) != extreme(to) && step > 0.15 {
            inked += from.weight();
        }
    }
    // The soft edges of small print look like slopes, so a page that is full of it needs less proof.
    plain > sloping * if inked > 0.1 * plain { 1.5 } else { 4.0 }
}
