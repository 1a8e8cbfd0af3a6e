//! Judges whether a match has spoilt the colours that everyone knows: those of skin and of sky.

use crate::analysis::sample::Sample;
use crate::ops::colour::lab::Lab;
use crate::pixels::wheel::{Wheel, clipped, wrapped};
use crate::pixels::{Space, ease};

/// A smaller share of the picture is not worth weakening the look for.
const MIN_SHARE: f32 = 0.02;
/// Two pictures that share more of their colours than this, once matched, show the same kind of scene.
const MIN_OVERLAP: f32 = 0.72;

struct MemoryColour {
    likeness: fn(Wheel) -> f32,
    /// The mean changes that it can take: in degrees of hue, in its strongest channel and in saturation.
    limits: [f32; 3],
}

const COLOURS: [MemoryColour; 2] = [
    // Skin.
    MemoryColour {
        likeness: |wheel| {
            wheel.skin_hue().powi(4)
                * ease(wheel.purity(), 0.1, 0.2)
                * ease(wheel.purity(), 0.7, 0.5)
                * ease(wheel.high, 0.25, 0.45)
        },
        limits: [10.0, 0.08, 0.055],
    },
    // Sky.
    MemoryColour {
        likeness: |wheel| {
            ease(wrapped(wheel.hue - 212.0).abs(), 30.0, 18.0)
                * ease(wheel.purity(), 0.05, 0.15)
                * ease(wheel.high, 0.35, 0.5)
        },
        limits: [12.0, 1.0, 1.0],
    },
];

pub fn are_spoilt(before: &Sample, after: &Sample) -> bool {
    let visible: f32 = before.spots.iter().map(|spot| spot.weight()).sum();
    COLOURS.iter().any(|colour| {
        let mut total = 0.0;
        let mut sums = [0.0; 3];
        for (before, after) in before.spots.iter().zip(&after.spots) {
            let [old, new] = [before, after].map(|spot| Wheel::of(clipped(spot.colour)));
            let weight = before.weight() * (colour.likeness)(old);
            // A colour that has turned grey has no hue to be wrong.
            let turn = wrapped(new.hue - old.hue) * ease(new.purity(), 0.0, 0.08);
            let changes = [turn, new.high - old.high, new.purity() - old.purity()];
            sums.iter_mut().zip(changes).for_each(|(sum, change)| *sum += weight * change.abs());
            total += weight;
        }
        total > MIN_SHARE * visible && sums.iter().zip(colour.limits).any(|(sum, limit)| sum / total > limit)
    })
}

/// Whether the two have much the same colours in the same amounts. A grey reference suits any scene.
pub fn are_alike(matched: &Sample, reference: &Sample, space: &Space) -> bool {
    let is_grey = reference.mean(|spot| spot.strongest() - spot.weakest()) < 0.02;
    let [own, wanted] = [matched, reference].map(|sample| histogram(sample, space));
    is_grey || own.iter().zip(&wanted).map(|(own, wanted)| own.min(*wanted)).sum::<f32>() > MIN_OVERLAP
}

/// The share of the picture in each cell of a coarse grid in Lab, split between neighbouring cells.
fn histogram(sample: &Sample, space: &Space) -> Vec<f32> {
    const SIDE: usize = 26;
    const CELL: f32 = 0.06;
    let lab = Lab::new(space);
    let mut shares = vec![0.0; 4 * SIDE * SIDE];
    for spot in sample.spots.iter().step_by(5) {
        let [lightness, a, b] = lab.of(spot.light(space));
        let [a, b] = [a, b].map(|value| (value / CELL + SIDE as f32 / 2.0).clamp(0.0, SIDE as f32 - 1.001));
        let place = [(3.0 * lightness).clamp(0.0, 2.999), a, b];
        for corner in 0..8 {
            let is_upper = |axis: usize| corner >> axis & 1 == 1;
            let [layer, row, column] =
                [0, 1, 2].map(|axis| place[axis] as usize + usize::from(is_upper(axis)));
            let parts = [0, 1, 2]
                .map(|axis| if is_upper(axis) { place[axis].fract() } else { 1.0 - place[axis].fract() });
            shares[(layer * SIDE + row) * SIDE + column] += spot.weight() * parts.iter().product::<f32>();
        }
    }
    let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    shares.iter().map(|share| share / total).collect()
}
