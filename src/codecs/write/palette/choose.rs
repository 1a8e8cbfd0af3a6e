//! Chooses a palette: splits the cluster with the most variance until there are enough, then runs k-means.

use rayon::prelude::*;

use super::finder::{Finder, Point, colour, point};
use super::{CLEAR, Rgba};

const REFINEMENTS: usize = 4;

/// A colour, and the number of pixels that it stands for.
type Member = (Point, f32);

/// A weighted sample of visible colours.
#[derive(Clone, Default)]
pub struct Histogram(Vec<Member>);

impl Histogram {
    /// About `count` of the runs of equal pixels. Sampling runs keeps the few pixels of a line or
    /// a letter on a flat ground in the sample.
    pub fn sampled<I: Iterator<Item = Rgba>>(pixels: impl Fn() -> I, count: usize) -> Self {
        let mut total = 0;
        for_each_run(pixels(), |_, _| total += 1);
        // An odd step does not fall into line with the usual even widths.
        let step: usize = (total / count) | 1;
        let mut runs = Vec::new();
        let mut until_next = 0;
        for_each_run(pixels(), |colour, length| {
            // A long run is always taken, or a flat ground could be missed.
            if length >= step.max(16) {
                runs.push((u32::from_le_bytes(colour), length as f32));
            } else if until_next == 0 {
                runs.push((u32::from_le_bytes(colour), (length * step) as f32));
                until_next = step - 1;
            } else {
                until_next -= 1;
            }
        });
        runs.sort_unstable_by_key(|&(colour, _)| colour);
        let merged =
            |same: &[(u32, f32)]| (point(same[0].0.to_le_bytes()), same.iter().map(|run| run.1).sum());
        Self(runs.chunk_by(|a, b| a.0 == b.0).map(merged).collect())
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The mean squared distance from the pixels to their nearest entries.
    pub fn error(&self, finder: &Finder) -> f32 {
        let total: f32 = self.0.iter().map(|(_, weight)| weight).sum();
        let errors = self.0.iter().map(|(point, weight)| finder.nearest(point).error() * weight);
        errors.sum::<f32>() / total.max(1.0)
    }

    /// At most `limit` colours, the clearest first.
    pub fn palette(&self, limit: usize) -> Vec<Rgba> {
        let mut means = split(&mut self.0.clone(), limit);
        for _ in 0..REFINEMENTS {
            let mut clusters = vec![Moments::default(); means.len()];
            let finder = Finder::without_cells(means);
            let nearest: Vec<u8> =
                self.0.par_iter().map(|(point, _)| finder.nearest(point).index()).collect();
            self.0.iter().zip(nearest).for_each(|(member, index)| clusters[usize::from(index)].add(member));
            means = clusters.iter().filter(|cluster| cluster.weight > 0.0).map(Moments::mean).collect();
        }
        let mut colours: Vec<Rgba> = means.into_iter().map(colour).collect();
        colours.sort_by_key(|&colour| u32::from_le_bytes(colour));
        colours.dedup();
        colours
    }
}

/// Calls `visit` with the colour and length of each run of equal, visible pixels.
fn for_each_run(pixels: impl Iterator<Item = Rgba>, mut visit: impl FnMut(Rgba, usize)) {
    let mut current = CLEAR;
    let mut length = 0;
    pixels.chain([CLEAR]).for_each(|pixel| {
        if pixel != current {
            if current != CLEAR {
                visit(current, length);
            }
            current = pixel;
            length = 0;
        }
        length += 1;
    });
}

/// Weighted sums over a cluster of points.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sums: [f64; 4],
    squares: [f64; 4],
}

impl Moments {
    fn add(&mut self, (point, weight): &Member) {
        self.weight += f64::from(*weight);
        for (axis, value) in point.iter().map(|&value| f64::from(value)).enumerate() {
            self.sums[axis] += f64::from(*weight) * value;
            self.squares[axis] += f64::from(*weight) * value * value;
        }
    }

    fn mean(&self) -> Point {
        self.sums.map(|sum| (sum / self.weight) as f32)
    }
}

struct Cluster<'a> {
    members: &'a mut [Member],
    mean: Point,
    /// The axis with the greatest squared error, and that error.
    axis: usize,
    error: f64,
}

impl<'a> Cluster<'a> {
    fn new(members: &'a mut [Member]) -> Option<Self> {
        let mut moments = Moments::default();
        members.iter().for_each(|member| moments.add(member));
        let error = |axis: usize| moments.squares[axis] - moments.sums[axis].powi(2) / moments.weight;
        let axis = (0..4).max_by(|&a, &b| error(a).total_cmp(&error(b)))?;
        (!members.is_empty()).then(|| Self { members, mean: moments.mean(), axis, error: error(axis) })
    }

    /// The members below the mean, and the rest.
    fn halves(self) -> impl Iterator<Item = Self> {
        let mut below = 0;
        for index in 0..self.members.len() {
            if self.members[index].0[self.axis] < self.mean[self.axis] {
                self.members.swap(index, below);
                below += 1;
            }
        }
        let (low, high) = self.members.split_at_mut(below);
        [low, high].into_iter().filter_map(Self::new)
    }
}

/// The means of at most `limit` clusters.
fn split(members: &mut [Member], limit: usize) -> Vec<Point> {
    let mut clusters = Vec::from_iter(Cluster::new(members));
    for _ in 1..limit {
        let widest = (0..clusters.len()).max_by(|&a, &b| clusters[a].error.total_cmp(&clusters[b].error));
        let Some(widest) = widest else { break };
        let halves = clusters.swap_remove(widest).halves();
        clusters.extend(halves);
    }
    clusters.iter().map(|cluster| cluster.mean).collect()
}
