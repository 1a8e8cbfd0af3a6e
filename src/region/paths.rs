//! Draws polygons and brush strokes.
//!
//! tiny-skia does not promise which pixels a path without anti-aliasing takes, and `--hard` does: those
//! whose centres are inside.

use rayon::prelude::*;

use super::parts::Patch;
use crate::pixels::{Mask, Rect, Sample, Shape};

/// `[x, y]` in pixels, where `[0, 0]` is the top left corner of the first pixel.
pub type Vertex = [f64; 2];
/// From left to right along a line across the picture.
type Span = [f64; 2];

/// Lines sampled in each row of an anti-aliased shape.
const LINES: u32 = 8;
/// Decides a centre that lies exactly on the outline: it is inside on the bottom and right sides of a
/// stroke, so that one an odd number of pixels wide takes that many.
const NUDGE: f64 = 1e-6;

/// The inside of a polygon, by the non-zero winding rule. None if it lies off the picture.
pub fn polygon(corners: &[Vertex], hard: bool, shape: Shape) -> Option<Patch> {
    let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
    Some(fill(bounds(corners, 0.0, shape)?, hard, |y| {
        let mut crossings: Vec<(f64, i32)> = sides()
            .filter_map(|(&from, &to)| Some((crossing(from, to, y)?, if to[1] > from[1] { 1 } else { -1 })))
            .collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut winding = 0;
        let inside = crossings.windows(2).filter(|pair| {
            winding += pair[0].1;
            winding != 0
        });
        inside.map(|pair| [pair[0].0, pair[1].0]).collect()
    }))
}

/// Everything within half of `width` of the line through `points`. None if it lies off the picture.
pub fn stroke(points: &[Vertex], width: f64, hard: bool, shape: Shape) -> Option<Patch> {
    let radius = width / 2.0;
    let points: Vec<Vertex> = points.iter().map(|point| point.map(|at| at + NUDGE)).collect();
    Some(fill(bounds(&points, radius, shape)?, hard, |y| {
        let discs = points.iter().filter_map(|&[x, centre]| {
            let square = radius * radius - (y - centre) * (y - centre);
            (square > 0.0).then(|| [x - square.sqrt(), x + square.sqrt()])
        });
        let bars = points.windows(2).filter_map(|ends| across_bar(ends[0], ends[1], radius, y));
        let mut spans: Vec<Span> = discs.chain(bars).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|next, kept| {
            let overlaps = next[0] <= kept[1];
            if overlaps {
                kept[1] = kept[1].max(next[1]);
            }
            overlaps
        });
        spans
    }))
}

/// Where the line at `y` crosses the rectangle that reaches `radius` to each side of a segment.
fn across_bar(from: Vertex, to: Vertex, radius: f64, y: f64) -> Option<Span> {
    if y < from[1].min(to[1]) - radius || y > from[1].max(to[1]) + radius || from == to {
        return None;
    }
    let scale = radius / (to[0] - from[0]).hypot(to[1] - from[1]);
    let normal = [(from[1] - to[1]) * scale, (to[0] - from[0]) * scale];
    let corners = [(from, 1.0), (to, 1.0), (to, -1.0), (from, -1.0)]
        .map(|([x, y], side)| [x + side * normal[0], y + side * normal[1]]);
    let crossings = (0..4).filter_map(|side| crossing(corners[side], corners[(side + 1) % 4], y));
    crossings.map(|x| [x, x]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

fn crossing(from: Vertex, to: Vertex, y: f64) -> Option<f64> {
    ((from[1] <= y) != (to[1] <= y)).then(|| from[0] + (y - from[1]) * (to[0] - from[0]) / (to[1] - from[1]))
}

/// The pixels of the picture that lie within `margin` of the box around `points`.
fn bounds(points: &[Vertex], margin: f64, shape: Shape) -> Option<Rect> {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    let low = |axis| (along(axis).fold(f64::MAX, f64::min) - margin).floor() as u32;
    let high = |axis| (along(axis).fold(f64::MIN, f64::max) + margin).ceil() as u32;
    Rect::between(low(0), low(1), high(0), high(1)).intersect(shape.bounds())
}

/// Fills the spans, which must not overlap, that `spans_at` gives for each line across `bounds`.
fn fill(bounds: Rect, hard: bool, spans_at: impl Fn(f64) -> Vec<Span> + Sync) -> Patch {
    let mut mask = Mask::empty(bounds.width, bounds.height);
    let local = |x: f64| (x - f64::from(bounds.x)).clamp(0.0, bounds.width.into());
    mask.weights.par_chunks_mut(bounds.width as usize).zip(bounds.rows()).for_each(|(row, y)| {
        if hard {
            for span in spans_at(f64::from(y) + 0.5) {
                let [left, right] = span.map(|x| (local(x) - 0.5).ceil() as usize);
                row[left..right].fill(u8::MAX);
            }
            return;
        }
        // The change in coverage from each pixel to the next.
        let mut steps = vec![0.0; row.len() + 2];
        for line in 0..LINES {
            for [left, right] in spans_at(f64::from(y) + (f64::from(line) + 0.5) / f64::from(LINES)) {
                for (x, sign) in [(local(left), 1.0), (local(right), -1.0)] {
                    steps[x as usize] += sign * (1.0 - x.fract());
                    steps[x as usize + 1] += sign * x.fract();
                }
            }
        }
        let mut covered = 0.0;
        for (weight, step) in row.iter_mut().zip(steps) {
            covered += step;
            *weight = u8::from_unit(covered as f32 / LINES as f32);
        }
    });
    Patch { bounds, mask }
}
