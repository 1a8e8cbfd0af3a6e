//! The edges of a picture, and the straight lines that they lie along.
//!
//! Written by hand beside `imageproc`, whose Canny and Hough take grey pictures and ignore an edge's
//! direction: paper on a pale desk differs from it mostly in tint, and clutter votes for every line.

use std::f32::consts::PI;

use super::line::{Line, Vector};
use super::view::View;

/// The gradient, in full ranges a pixel, at which an edge counts half: paper on a desk of nearly its colour.
const HALF_STRENGTH: f32 = 0.0025;
/// Fainter gradients are noise.
const MIN_GRADIENT: f32 = 0.0016;
/// Steps of the Hough transform in half a turn, and how many to each side of its own an edge votes for.
const ANGLES: usize = 180;
const SPREAD: usize = 4;
/// The cosine of the angle within which an edge runs along a line.
const ALIGNED: f32 = 0.975;
const MAX_LINES: usize = 60;
/// A line needs edges along this share of the picture's long side.
const MIN_LENGTH: f32 = 0.05;

#[derive(Clone, Copy)]
struct Edge {
    place: Vector,
    normal: Vector,
    /// From 0 to 1. It saturates, so that a long faint edge outweighs a short sharp one.
    strength: f32,
}

pub struct Edges {
    width: usize,
    height: usize,
    /// Set where the gradient peaks.
    pixels: Vec<Option<Edge>>,
}

impl Edges {
    /// `gain` multiplies every gradient.
    pub fn of(view: &View, gain: f32) -> Self {
        let width = view.size().x as usize;
        let height = view.size().y as usize;
        let place = |index: usize| Vector::new((index % width) as f32, (index / width) as f32);
        let colours: Vec<_> = (0..width * height).map(|index| view.at(place(index)).opponents()).collect();
        let is_inner = |index: usize| {
            (1..width - 1).contains(&(index % width)) && (1..height - 1).contains(&(index / width))
        };
        let gradient = |index: usize| {
            let slope =
                |step: usize, c: usize| (colours[index + step][c] - colours[index - step][c]) * gain / 2.0;
            colour_gradient([0, 1, 2].map(|c| Vector::new(slope(1, c), slope(width, c))))
        };
        let gradients: Vec<_> = (0..colours.len())
            .map(|index| if is_inner(index) { gradient(index) } else { Vector::default() })
            .collect();
        let edge = |index: usize| {
            let size = Some(gradients[index].length()).filter(|&size| size >= MIN_GRADIENT)?;
            let normal = gradients[index] * size.recip();
            let step = normal.x.round() as isize + normal.y.round() as isize * width as isize;
            let [before, after] =
                [-step, step].map(|step| gradients[index.wrapping_add_signed(step)].length());
            let strength = size * size / (size * size + HALF_STRENGTH * HALF_STRENGTH);
            (size >= before && size > after).then_some(Edge { place: place(index), normal, strength })
        };
        Self { width, height, pixels: (0..gradients.len()).map(edge).collect() }
    }

    /// The strongest edge that runs along `line` within `reach` pixels of its `point`.
    pub fn support(&self, line: Line, point: Vector, reach: i32) -> f32 {
        let strength = |step: i32| {
            let near = point + line.normal * step as f32;
            let [x, y] = [near.x, near.y].map(|at| usize::try_from(at.round() as isize).ok());
            let edge =
                self.pixels[y.filter(|&y| y < self.height)? * self.width + x.filter(|&x| x < self.width)?]?;
            // An edge that is off the line counts for less, so that the best fitting line wins.
            (edge.normal.dot(line.normal).abs() >= ALIGNED)
                .then_some(edge.strength * (1.0 - 0.04 * step.pow(2) as f32))
        };
        (-reach..=reach).filter_map(strength).fold(0.0, f32::max)
    }

    /// The best supported lines, by a Hough transform in which each edge serves only one of them.
    pub fn lines(&self) -> Vec<Line> {
        let mut edges: Vec<Edge> = self.pixels.iter().flatten().copied().collect();
        let mut votes = Votes::new(self.width + self.height);
        edges.iter().for_each(|edge| votes.add(edge, 1.0));
        let mut lines = Vec::new();
        while lines.len() < MAX_LINES
            && let Some(mut line) = votes.take_peak(self.width.max(self.height) as f32 * MIN_LENGTH)
        {
            let is_on = |line: Line, edge: &Edge| {
                line.distance(edge.place).abs() <= 1.5 && edge.normal.dot(line.normal).abs() >= ALIGNED
            };
            for _ in 0..2 {
                let points: Vec<_> =
                    edges.iter().filter(|edge| is_on(line, edge)).map(|edge| edge.place).collect();
                line = line.fitted_to(&points);
            }
            edges.extract_if(.., |edge| is_on(line, edge)).for_each(|edge| votes.add(&edge, -1.0));
            lines.push(line);
        }
        lines
    }
}

/// Di Zenzo's gradient of several channels: the direction in which they change most, together.
fn colour_gradient(channels: [Vector; 3]) -> Vector {
    let sum = |of: fn(Vector) -> f32| channels.into_iter().map(of).sum::<f32>();
    let difference = sum(|slope| slope.x * slope.x - slope.y * slope.y);
    let mixed = sum(|slope| 2.0 * slope.x * slope.y);
    let size = ((sum(|slope| slope.dot(slope)) + difference.hypot(mixed)) / 2.0).sqrt();
    Vector::at_angle(mixed.atan2(difference) / 2.0) * size
}

struct Votes {
    normals: [Vector; ANGLES],
    /// The largest offset of a line, to either side.
    reach: usize,
    cells: Vec<f32>,
}

impl Votes {
    fn new(reach: usize) -> Self {
        let normals = std::array::from_fn(|angle| Vector::at_angle(angle as f32 * PI / ANGLES as f32));
        Self { normals, reach, cells: vec![0.0; ANGLES * 2 * reach] }
    }

    fn add(&mut self, edge: &Edge, sign: f32) {
        let own = (edge.normal.y.atan2(edge.normal.x).rem_euclid(PI) / PI * ANGLES as f32).round() as usize;
        for angle in (own + ANGLES - SPREAD..=own + ANGLES + SPREAD).map(|angle| angle % ANGLES) {
            // Each cell takes the edges within a pixel of its line.
            let offset = (self.normals[angle].dot(edge.place) + self.reach as f32) as usize;
            self.cells[angle * 2 * self.reach + offset..][..2]
                .iter_mut()
                .for_each(|cell| *cell += sign * edge.strength);
        }
    }

    fn take_peak(&mut self, least: f32) -> Option<Line> {
        let (index, votes) = self.cells.iter_mut().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        let offset = (index % (2 * self.reach)) as f32 - self.reach as f32;
        (std::mem::take(votes) >= least)
            .then_some(Line { normal: self.normals[index / (2 * self.reach)], offset })
    }
}
