//! Carries edges straight through a hole, by interpolating along the lines whose two ends agree.
//!
//! Every direction is tried at every cell of a small copy. A direction scores well where the picture is
//! constant along it on both sides of the hole, and better still where both sides show the same edge.

use std::f32::consts::PI;

use rayon::prelude::*;

use super::level::{Features, Level, State, mix};
use super::tracer::{Line, NOISE, Tracer};
use crate::pixels::Plane;

/// A multiple of four, so that level, upright and diagonal lines are among them.
const DIRECTIONS: usize = 120;
/// The power of a direction's score that is its weight.
const SELECTIVITY: i32 = 4;

/// The estimate for one cell of the hole.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub features: Features,
    /// The angle of the best line, in radians.
    pub angle: f32,
    /// From 0 to 1: how clearly an edge runs along that line.
    pub confidence: f32,
}

/// An estimate for each of `holes`, which are the level's. At least one cell must be outside the hole.
pub fn interpolate(level: &Level, holes: &[(usize, usize)]) -> Vec<Estimate> {
    let tracer = Tracer::new(level);
    let neighbours = Neighbours::new(level, holes);
    let mut sums = vec![Sum::default(); holes.len()];
    for direction in 0..DIRECTIONS {
        let angle = direction as f32 * PI / DIRECTIONS as f32;
        let lines: Vec<_> = holes.par_iter().with_min_len(256).map(|&at| tracer.line(at, angle)).collect();
        let evidence = neighbours.evidence(&lines, angle.cos().abs() > angle.sin());
        for ((sum, line), [edge, mismatch]) in sums.iter_mut().zip(&lines).zip(evidence) {
            if let Some(line) = line {
                sum.add(line, angle, edge, mismatch);
            }
        }
    }
    let fallback = level.states.iter().position(|&state| state != State::Hole).unwrap_or(0);
    sums.iter().map(|sum| sum.estimate(level.get(fallback % level.width, fallback / level.width))).collect()
}

/// A cell of the hole, and the direction of the line through it.
#[derive(Clone, Copy)]
pub struct Course {
    pub place: (usize, usize),
    pub angle: f32,
}

/// Follows the courses of the level above into `level`: each cell under one gets the line nearby that fits best.
pub fn refine(level: &Level, coarser: &[Course]) -> Vec<Course> {
    let tracer = Tracer::new(level);
    let best_line = |place: (usize, usize), angle: f32| {
        let inherited = tracer.line(place, angle)?;
        let turned = |steps: f32| {
            let angle = angle + steps / inherited.length;
            Some((Course { place, angle }, tracer.line(place, angle)?))
        };
        let others =
            [-1.0, 1.0, -2.5, 2.5].into_iter().filter(|_| inherited.mismatch > 1e-8).filter_map(turned);
        let all = [(Course { place, angle }, inherited)].into_iter().chain(others);
        all.min_by(|a, b| a.1.mismatch.total_cmp(&b.1.mismatch)).map(|(course, _)| course)
    };
    let children = |&Course { place: (x, y), angle }: &Course| {
        let places = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| (2 * x + right, 2 * y + down));
        let in_hole = |&(x, y): &(usize, usize)| {
            x < level.width && y < level.height && level.state(x, y) == State::Hole
        };
        places.into_iter().filter(in_hole).filter_map(move |place| best_line(place, angle))
    };
    coarser.par_iter().flat_map_iter(children).collect()
}

/// The weighted mean over directions, and the best of them.
#[derive(Clone, Default)]
struct Sum {
    features: [f64; 8],
    weight: f64,
    best: f64,
    angle: f32,
    clarity: f32,
}

impl Sum {
    fn add(&mut self, line: &Line, angle: f32, edge: f32, mismatch: f32) {
        let mismatch = 0.5 * (mismatch + line.mismatch) + NOISE;
        let score = (NOISE + edge).sqrt() / mismatch / line.length.sqrt();
        let weight = f64::from(score).powi(SELECTIVITY);
        self.features = std::array::from_fn(|c| self.features[c] + weight * f64::from(line.features[c]));
        self.weight += weight;
        if weight > self.best {
            self.best = weight;
            self.angle = angle;
            self.clarity = edge / mismatch;
        }
    }

    fn estimate(&self, fallback: Features) -> Estimate {
        let features =
            if self.weight > 0.0 { self.features.map(|sum| (sum / self.weight) as f32) } else { fallback };
        Estimate { features, angle: self.angle, confidence: self.clarity / (self.clarity + 0.3) }
    }
}

/// Relates each cell of the hole to those around it.
struct Neighbours {
    /// For each cell, the indices of the cells to its right and below it, if they are in the hole.
    next: Vec<[Option<usize>; 2]>,
    /// Each cell's place on a grid of blocks.
    places: Vec<(f32, f32)>,
    blocks: (u32, u32),
}

impl Neighbours {
    const BLOCK: f32 = 3.0;

    fn new(level: &Level, holes: &[(usize, usize)]) -> Self {
        let find = |x: usize, y: usize| holes.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).ok();
        let next = holes.iter().map(|&(x, y)| [find(x + 1, y), find(x, y + 1)]).collect();
        let left = holes.iter().map(|&(x, _)| x).min().unwrap_or(level.width);
        let top = holes.first().map_or(0, |&(_, y)| y);
        let place =
            |&(x, y): &(usize, usize)| ((x - left) as f32 / Self::BLOCK, (y - top) as f32 / Self::BLOCK);
        let places: Vec<_> = holes.iter().map(place).collect();
        let count = |far: Option<u32>| far.unwrap_or(0) + 1;
        let across = count(places.iter().map(|place| place.0 as u32).max());
        let down = count(places.iter().map(|place| place.1 as u32).max());
        Self { next, places, blocks: (across, down) }
    }

    /// For each cell, the mean over the lines near it of how strong an edge both ends share, and of their mismatch.
    fn evidence(&self, lines: &[Option<Line>], is_level: bool) -> Vec<[f32; 2]> {
        let (width, height) = self.blocks;
        let mut sums =
            [(); 3].map(|()| Plane { width, height, values: vec![0.0; (width * height) as usize] });
        let mut edges = vec![0.0; lines.len()];
        for (index, line) in lines.iter().enumerate() {
            let Some(line) = line else { continue };
            let beside = self.next[index][usize::from(is_level)].and_then(|next| lines[next].as_ref());
            edges[index] = beside.map_or(0.0, |beside| shared_edge(line, beside));
            let (x, y) = self.places[index];
            let block = y as usize * width as usize + x as usize;
            for (sum, value) in sums.iter_mut().zip([edges[index], line.mismatch, 1.0]) {
                sum.values[block] += value;
            }
        }
        let near = sums.each_ref().map(|sum| sum.blurred(0.7));
        let far = sums.each_ref().map(|sum| sum.blurred(4.0));
        let mean = |&(x, y): &(f32, f32)| {
            let of = |planes: &[Plane; 3]| {
                let [edge, mismatch, count] = planes.each_ref().map(|plane| plane.sample(x - 0.33, y - 0.33));
                [edge.max(0.0), mismatch].map(|sum| sum / count.max(1e-6))
            };
            mix(of(&near), of(&far), 0.3)
        };
        self.places.par_iter().with_min_len(1024).map(mean).collect()
    }
}

/// Positive where two lines side by side differ in the same way at both ends.
fn shared_edge(line: &Line, beside: &Line) -> f32 {
    let step = |end: usize, channel: usize| line.ends[end][channel] - beside.ends[end][channel];
    let product: f32 = (0..4).map(|channel| step(0, channel) * step(1, channel)).sum();
    if line.has_both_ends && beside.has_both_ends { product } else { 0.25 * product }
}
