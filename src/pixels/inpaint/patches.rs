//! Finds, for each patch of a hole, a patch outside it that looks alike (PatchMatch), and blends them.
//!
//! Patches overlap by half. Each is shifted in colour to meet its target, so gradients come out smooth.

use fastrand::Rng;
use rayon::prelude::*;

use super::level::{Features, Level, State, unpack};
use crate::pixels::ease;
use crate::pixels::simd::vectorised;

pub const PATCH: usize = 8;
const STRIDE: usize = PATCH / 2;

/// How much more a cell outside the hole counts than an estimated one.
const KNOWN_WEIGHT: f32 = 4.0;
/// A match that continues no neighbour's must be this much better, which keeps pieces of texture whole.
const HANDICAP: f32 = 1.1;
/// The costs of a difference in the patches' mean colour and texture, beside 1 for one in their pattern.
const COLOUR_WEIGHT: f32 = 0.5;
const FINE_TEXTURE_WEIGHT: f32 = 40.0;
const COARSE_TEXTURE_WEIGHT: f32 = 5.0;
/// How much of the difference in mean colour is made up.
const BIAS_SHARE: f32 = 0.95;

type Offset = (i32, i32);

#[derive(Clone, Copy)]
struct Match {
    offset: Offset,
    /// What is added to the source's colour.
    bias: [f32; 3],
    cost: f32,
}

/// The match of each patch that touches the hole. Patch `i, j` is centred on `i * STRIDE, j * STRIDE`.
pub struct Field {
    columns: usize,
    matches: Vec<Option<Match>>,
}

/// The patches that lie wholly outside the hole.
pub struct Sources {
    /// By the place of the top left corner.
    usable: Vec<bool>,
    /// An even sample of those places.
    sample: Vec<(i32, i32)>,
}

impl Sources {
    /// None if there are too few to build from.
    pub fn of(level: &Level) -> Option<Self> {
        let Level { width, height, .. } = *level;
        let mut usable = vec![false; width * height];
        let mut clear_rows = vec![0; width];
        for y in (0..height).rev() {
            let mut clear_cells = 0;
            for x in (0..width).rev() {
                clear_cells = if level.state(x, y) == State::Known { clear_cells + 1 } else { 0 };
                clear_rows[x] = if clear_cells >= PATCH { clear_rows[x] + 1 } else { 0 };
                usable[y * width + x] = clear_rows[x] >= PATCH;
            }
        }
        let count = usable.iter().filter(|&&usable| usable).count();
        let places = (0..usable.len()).filter(|&index| usable[index]).step_by(count / 10_000 + 1);
        let sample = places.map(|index| ((index % width) as i32, (index / width) as i32)).collect();
        (count >= PATCH * PATCH).then_some(Self { usable, sample })
    }
}

/// How hard a level is searched.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How often the hole is blended anew from its matches.
    pub rounds: u64,
    /// The passes of search in each round.
    pub passes: u64,
    /// The reach of the first random try around the best match so far; each further one has half.
    pub radius: i32,
    /// How many patches from anywhere are tried.
    pub guesses: usize,
}

impl Field {
    /// A first match for each patch: that of its place in the level above, or else any.
    pub fn new(level: &Level, sources: &Sources, coarser: Option<&Self>) -> Self {
        let columns = level.width / STRIDE + 2;
        let mut matches = vec![None; columns * (level.height / STRIDE + 2)];
        matches.par_chunks_mut(columns).enumerate().for_each(|(j, row)| {
            let mut random = Rng::with_seed(j as u64);
            for (i, found) in row.iter_mut().enumerate().filter(|&(i, _)| touches_hole(level, i, j)) {
                let mut search = Search::new(level, sources, i, j);
                for (i, j) in [(i / 2, j / 2), (i.div_ceil(2), j / 2), (i / 2, j.div_ceil(2))] {
                    if let Some(Match { offset, .. }) = coarser.and_then(|coarser| coarser.get(i, j)) {
                        search.consider((2 * offset.0, 2 * offset.1), 1.0);
                    }
                }
                while search.best.is_none() {
                    search.guess(&mut random);
                }
                *found = search.best;
            }
        });
        Self { columns, matches }
    }

    fn get(&self, i: usize, j: usize) -> Option<Match> {
        *self.matches.get(j.checked_mul(self.columns)? + i).filter(|_| i < self.columns)?
    }

    /// One pass of propagation and random search. Rows read each other as they were before it, so the
    /// result does not depend on the number of threads.
    #[must_use]
    pub fn improved(&self, level: &Level, sources: &Sources, effort: Effort, pass: u64) -> Self {
        let mut matches = self.matches.clone();
        matches.par_chunks_mut(self.columns).enumerate().for_each(|(j, row)| {
            let mut random = Rng::with_seed(pass << 32 | j as u64);
            let mut previous: Option<Match> = None;
            for step in 0..self.columns {
                let i = if pass.is_multiple_of(2) { step } else { self.columns - 1 - step };
                let Some(own) = row[i] else { continue };
                let mut search = Search::new(level, sources, i, j);
                search.consider(own.offset, 1.0);
                let above = j.checked_sub(1).and_then(|j| self.get(i, j));
                for neighbour in [previous, above, self.get(i, j + 1)].into_iter().flatten() {
                    search.consider(neighbour.offset, 1.0);
                }
                (0..effort.guesses).for_each(|_| search.guess(&mut random));
                search.wander(effort.radius, &mut random);
                row[i] = search.best;
                previous = search.best;
            }
        });
        Self { columns: self.columns, matches }
    }

    /// The blend of the four patches over a pixel of a picture `scale` times as large as the field's level.
    /// `source` gives that picture's pixels outside the hole.
    #[inline]
    pub fn blend(
        &self,
        (x, y): (usize, usize),
        scale: usize,
        source: impl Fn(usize, usize) -> Option<Features>,
    ) -> Option<Features> {
        let span = STRIDE * scale;
        let shares = |at: usize| {
            let part = ((at % span) as f32 + 0.5) / span as f32;
            // Texture changes hands quickly, since an average of unlike textures is a blur.
            let quick = ease(part, 0.3, 0.7).clamp(1e-3, 1.0 - 1e-3);
            [(at / span, 1.0 - part, 1.0 - quick), (at / span + 1, part, quick)]
        };
        let mut sum = [0.0; 8];
        let mut bias = [0.0; 3];
        let mut totals = [0.0; 2];
        for (j, slow_down, quick_down) in shares(y) {
            for (i, slow_across, quick_across) in shares(x) {
                let Some(found) = self.get(i, j) else { continue };
                let moved = |at: usize, by: i32| at.checked_add_signed(by as isize * scale as isize);
                let place = moved(x, found.offset.0).zip(moved(y, found.offset.1));
                let Some(features) = place.and_then(|(x, y)| source(x, y)) else { continue };
                let quick = quick_down * quick_across;
                let slow = slow_down * slow_across;
                sum = std::array::from_fn(|channel| sum[channel] + features[channel] * quick);
                bias = std::array::from_fn(|channel| bias[channel] + found.bias[channel] * slow);
                totals = [totals[0] + quick, totals[1] + slow];
            }
        }
        (totals[0] > 0.0).then(|| {
            let mut features: Features = std::array::from_fn(|channel| sum[channel] / totals[0]);
            (0..3).for_each(|channel| features[channel] += bias[channel] / totals[1] * features[3]);
            features
        })
    }
}

/// The top left corner of patch `i, j`, moved inside the level.
fn corner(level: &Level, i: usize, j: usize) -> (usize, usize) {
    let along = |index: usize, side: usize| (index.saturating_sub(1) * STRIDE).min(side - PATCH);
    (along(i, level.width), along(j, level.height))
}

fn touches_hole(level: &Level, i: usize, j: usize) -> bool {
    let (left, top) = corner(level, i, j);
    let row = |y: usize| &level.states[y * level.width + left..][..PATCH];
    (top..top + PATCH).any(|y| row(y).iter().any(|&state| state != State::Known))
}

/// The search for one patch's match.
struct Search<'a> {
    level: &'a Level,
    sources: &'a Sources,
    corner: (i32, i32),
    target: [Features; PATCH * PATCH],
    /// They sum to 1.
    weights: [f32; PATCH * PATCH],
    best: Option<Match>,
}

impl<'a> Search<'a> {
    fn new(level: &'a Level, sources: &'a Sources, i: usize, j: usize) -> Self {
        let (left, top) = corner(level, i, j);
        let target = std::array::from_fn(|at| level.get(left + at % PATCH, top + at / PATCH));
        let is_hole = |at: usize| level.state(left + at % PATCH, top + at / PATCH) == State::Hole;
        let mut weights: [f32; PATCH * PATCH] =
            std::array::from_fn(|at| if is_hole(at) { 1.0 } else { KNOWN_WEIGHT });
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        Self { level, sources, corner: (left as i32, top as i32), target, weights, best: None }
    }

    fn guess(&mut self, random: &mut Rng) {
        let (x, y) = self.sources.sample[random.u32(..self.sources.sample.len() as u32) as usize];
        self.consider((x - self.corner.0, y - self.corner.1), HANDICAP);
    }

    fn wander(&mut self, mut radius: i32, random: &mut Rng) {
        while let Some(Match { offset, .. }) = self.best.filter(|_| radius > 0) {
            let nearby = (offset.0 + random.i32(-radius..=radius), offset.1 + random.i32(-radius..=radius));
            self.consider(nearby, HANDICAP);
            radius /= 2;
        }
    }

    /// Takes the patch at `offset` if it is usable and its cost times `handicap` is the least so far.
    fn consider(&mut self, offset: Offset, handicap: f32) {
        let Level { width, height, .. } = *self.level;
        let (x, y) = ((self.corner.0 + offset.0) as usize, (self.corner.1 + offset.1) as usize);
        let is_new = self.best.is_none_or(|best| best.offset != offset);
        if !(is_new && x < width && y < height && self.sources.usable[y * width + x]) {
            return;
        }
        let (means, squares) = self.differences(y * width + x);
        let square = |channels: std::ops::Range<usize>| channels.map(|c| means[c] * means[c]).sum::<f32>();
        let shape = squares[..4].iter().sum::<f32>() - square(0..3);
        let unlike = shape
            + COLOUR_WEIGHT * square(0..3)
            + FINE_TEXTURE_WEIGHT * square(4..6)
            + COARSE_TEXTURE_WEIGHT * square(6..8);
        // Things change in size and light with distance, above all up and down the picture.
        let distance = (offset.0.abs() + 2 * offset.1.abs()) as f32 / (width + height) as f32;
        let cost = (unlike + 1e-6) * (1.0 + distance);
        if self.best.is_none_or(|best| cost * handicap < best.cost) {
            self.best = Some(Match {
                offset,
                bias: [means[0], means[1], means[2]].map(|mean| mean * BIAS_SHARE),
                cost,
            });
        }
    }

    /// The weighted mean and mean square of the target less the patch whose corner is cell `first`.
    fn differences(&self, first: usize) -> (Features, Features) {
        vectorised(
            #[inline(always)]
            || {
                let mut means = [0.0; 8];
                let mut squares = [0.0; 8];
                for row in 0..PATCH {
                    let cells = &self.level.cells[first + row * self.level.width..][..PATCH];
                    for (column, cell) in cells.iter().enumerate() {
                        let source = unpack(cell);
                        let at = row * PATCH + column;
                        for channel in 0..8 {
                            let error = self.target[at][channel] - source[channel];
                            means[channel] += error * self.weights[at];
                            squares[channel] += error * (error * self.weights[at]);
                        }
                    }
                }
                (means, squares)
            },
        )
    }
}
