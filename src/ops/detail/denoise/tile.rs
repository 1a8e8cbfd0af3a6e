//! Non-local means in a few passes of widening reach, on tiles that fit the cache.
//!
//! A tile is one flat run of values, so that a neighbour is a fixed distance away and every loop
//! vectorises. What wraps round the end of a row only ever reaches the margin.

use super::noise::{Noise, NoiseByTone};
use super::{join, split};
use crate::pixels::simd::vectorised;
use crate::pixels::{Picture, Sample};

/// The sum of the passes' reaches.
pub const MARGIN: usize = PASSES[0].reach() + PASSES[1].reach() + PASSES[2].reach();
const TILE: usize = 128;
/// A pixel's weight in its own mean: about that of a neighbour which differs by noise alone.
const OWN_WEIGHT: f32 = 0.5;
/// With texture to be put back, smoothing can be this much more tolerant, which catches specks.
const DETAIL_TOLERANCE: f32 = 1.2;

struct Pass {
    /// Neighbours lie on a square grid, this many steps to each side.
    steps: usize,
    /// The length of a step, in pixels.
    step: usize,
    /// The differences in luma and in chroma, in deviations of the noise, at which a neighbour stops counting.
    tolerance: [f32; 2],
    smooths_luma: bool,
}

/// Each pass finds less noise left than the one before.
const PASSES: [Pass; 3] = [
    Pass { steps: 2, step: 1, tolerance: [3.0, 7.0], smooths_luma: true },
    Pass { steps: 1, step: 3, tolerance: [1.0, 3.5], smooths_luma: true },
    Pass { steps: 1, step: 6, tolerance: [2.5, 2.0], smooths_luma: false },
];

impl Pass {
    /// Patches are three pixels square, which adds one.
    const fn reach(&self) -> usize {
        self.steps * self.step + 1
    }

    /// The distance to one of each pair of opposite neighbours.
    fn distances(&self, stride: usize) -> impl Iterator<Item = usize> {
        let side = 2 * self.steps + 1;
        let after_centre = side * side / 2 + 1..side * side;
        after_centre
            .map(move |index| ((index / side - self.steps) * stride + index % side - self.steps) * self.step)
    }
}

pub struct Strength {
    noise: Noise,
    /// The shares of the change in luma and in chroma that are applied.
    applied: [f32; 2],
    detail: Option<Detail>,
}

/// What `--detail` adds.
pub struct Detail {
    /// From 0 to 1.
    pub texture: f32,
    pub by_tone: NoiseByTone,
}

impl Strength {
    pub fn new(measured: Noise, amount: f32, detail: Option<Detail>) -> Self {
        // The floor lets a high amount smooth a picture whose noise is too blotchy to measure.
        let assumed = |deviation: f32| deviation * (0.7 + 0.8 * amount) + 0.001 + 0.016 * amount * amount;
        let noise =
            Noise { luma: assumed(measured.luma), chroma: assumed(measured.chroma.max(measured.luma)) };
        Self { noise, applied: [1.0 - (1.0 - amount).powi(3), (amount * 4.0).min(1.0)], detail }
    }

    /// A pixel's luma and chroma from what it was and what smoothing made of it.
    #[inline(always)]
    fn mixed(&self, old: [f32; 3], smooth: [f32; 3]) -> [f32; 3] {
        let mut mixed: [f32; 3] =
            std::array::from_fn(|c| old[c] + (smooth[c] - old[c]) * self.applied[c.min(1)]);
        if let Some(detail) = &self.detail {
            // Pores are as faint as the noise and specks are stronger, so what comes back is capped.
            let cap = 1.5 * self.noise.luma * detail.by_tone.at(smooth[0]);
            let removed = old[0] - mixed[0];
            mixed[0] += detail.texture * removed * cap / (cap * cap + removed * removed).sqrt();
        }
        mixed
    }
}

/// Fills `strip` from `padded`, which has [`MARGIN`] more rows above and below.
pub fn clean_strip<T: Sample, const N: usize>(padded: &Picture, strength: &Strength, strip: &mut Picture) {
    let (width, height) = (strip.width() as usize, strip.height() as usize);
    let (from, to) = (padded.pixels::<T, N>(), strip.pixels_mut::<T, N>());
    let parts = |pixel: &[T; N]| split([pixel[0].unit(), pixel[1].unit(), pixel[2].unit()]);
    let mut tile = Tile::default();
    for (top, left) in (0..height).step_by(TILE).flat_map(|y| (0..width).step_by(TILE).map(move |x| (y, x))) {
        let (columns, rows) = (TILE.min(width - left), TILE.min(height - top));
        tile.reshape(columns + 2 * MARGIN, rows + 2 * MARGIN);
        for (y, row) in from.chunks(width).skip(top).take(rows + 2 * MARGIN).enumerate() {
            for x in 0..tile.stride {
                let pixel = &row[(left + x).saturating_sub(MARGIN).min(width - 1)];
                tile.set(x, y, parts(pixel), if N == 4 { pixel[N - 1].unit() } else { 1.0 });
            }
        }
        if let Some(detail) = &strength.detail {
            tile.sensitivity.clear();
            tile.sensitivity.extend(
                tile.values[0].iter().map(|&tone| (DETAIL_TOLERANCE * detail.by_tone.at(tone)).powi(-2)),
            );
        }
        tile.clean(strength.noise);
        for (y, x) in (0..rows).flat_map(|y| (0..columns).map(move |x| (y, x))) {
            let at = (top + y) * width + left + x;
            let pixel = &from[at + MARGIN * width];
            let colour = join(strength.mixed(parts(pixel), tile.get(x + MARGIN, y + MARGIN)));
            to[at] = std::array::from_fn(|c| if c < 3 { T::from_unit(colour[c]) } else { pixel[c] });
        }
    }
}

#[derive(Default)]
struct Tile {
    stride: usize,
    values: [Vec<f32>; 3],
    alpha: Vec<f32>,
    /// How much each pixel's differences count; empty if all count alike.
    sensitivity: Vec<f32>,
    /// Weighted sums of how far the neighbours differ, and the sum of the weights.
    sums: [Vec<f32>; 3],
    total: Vec<f32>,
    /// For each pixel and its neighbour at one distance: first how unlike they are, then their weight.
    pairs: Vec<f32>,
    columns: Vec<f32>,
}

impl Tile {
    fn reshape(&mut self, width: usize, height: usize) {
        self.stride = width;
        let others = [&mut self.alpha, &mut self.total, &mut self.pairs, &mut self.columns];
        for run in self.values.iter_mut().chain(&mut self.sums).chain(others) {
            run.resize(width * height, 0.0);
        }
    }

    #[inline(always)]
    fn set(&mut self, x: usize, y: usize, values: [f32; 3], alpha: f32) {
        let at = y * self.stride + x;
        self.values.iter_mut().zip(values).for_each(|(run, value)| run[at] = value);
        self.alpha[at] = alpha;
    }

    #[inline(always)]
    fn get(&self, x: usize, y: usize) -> [f32; 3] {
        std::array::from_fn(|channel| self.values[channel][y * self.stride + x])
    }

    fn clean(&mut self, noise: Noise) {
        let mut inset = 0;
        for pass in &PASSES {
            inset += pass.reach();
            let start = inset * (self.stride + 1);
            let count = self.alpha.len() - 2 * start;
            let scales = [noise.luma * pass.tolerance[0], noise.chroma * pass.tolerance[1]]
                .map(|limit| limit.powi(-2) / 9.0);
            let first = usize::from(!pass.smooths_luma);
            self.sums.iter_mut().for_each(|sums| sums.fill(0.0));
            self.total.fill(OWN_WEIGHT);
            vectorised(
                #[inline(always)]
                || {
                    for distance in pass.distances(self.stride) {
                        self.weigh(start - distance, count + distance, distance, scales);
                        self.add(start, count, distance, first);
                    }
                    for (values, sums) in self.values.iter_mut().zip(&self.sums).skip(first) {
                        for ((value, sum), total) in values.iter_mut().zip(sums).zip(&self.total) {
                            *value += sum / total;
                        }
                    }
                },
            );
        }
    }

    /// Sets `count` pairs from `start` to the weight that their patches' likeness earns.
    #[inline(always)]
    fn weigh(&mut self, start: usize, count: usize, distance: usize, scales: [f32; 2]) {
        let stride = self.stride;
        let from = start - self.stride - 1;
        let length = count + 2 * self.stride + 2;
        let [luma, blue, red] = &self.values;
        let [luma, blue, red, alpha] = [luma, blue, red, &self.alpha]
            .map(|run| (&run[from..][..length], &run[from + distance..][..length]));
        let unlike = &mut self.pairs[from..][..length];
        for (i, unlike) in unlike.iter_mut().enumerate() {
            let luma = luma.0[i] - luma.1[i];
            let blue = blue.0[i] - blue.1[i];
            let red = red.0[i] - red.1[i];
            *unlike =
                (luma * luma * scales[0] + (blue * blue + red * red) * scales[1]) * (alpha.0[i] * alpha.1[i]);
        }
        for (unlike, sensitivity) in unlike.iter_mut().zip(self.sensitivity.get(from..).unwrap_or_default()) {
            *unlike *= sensitivity;
        }
        let columns = &mut self.columns[..count + 2];
        for (((sum, above), own), below) in
            columns.iter_mut().zip(&*unlike).zip(&unlike[stride..]).zip(&unlike[2 * stride..])
        {
            *sum = above + own + below;
        }
        let weights = &mut unlike[stride + 1..][..count];
        let left = &columns[..count];
        let middle = &columns[1..][..count];
        let right = &columns[2..][..count];
        let alpha = (&alpha.0[stride + 1..][..count], &alpha.1[stride + 1..][..count]);
        for i in 0..count {
            let likeness = 1.0 - (left[i] + middle[i] + right[i]);
            weights[i] = if likeness > 0.0 { likeness * likeness } else { 0.0 } * (alpha.0[i] * alpha.1[i]);
        }
    }

    /// Adds the pull of the neighbours at `distance` before and after, to the channels from `first`.
    #[inline(always)]
    fn add(&mut self, start: usize, count: usize, distance: usize, first: usize) {
        let earlier = &self.pairs[start - distance..][..count];
        let later = &self.pairs[start..][..count];
        for (values, sums) in self.values.iter().zip(&mut self.sums).skip(first) {
            let [before, own, after] =
                [start - distance, start, start + distance].map(|at| &values[at..][..count]);
            let sums = &mut sums[start..][..count];
            for i in 0..count {
                sums[i] += earlier[i] * (before[i] - own[i]) + later[i] * (after[i] - own[i]);
            }
        }
        for ((total, earlier), later) in self.total[start..].iter_mut().zip(earlier).zip(later) {
            *total += earlier + later;
        }
    }
}
