//! Reads a picture's tilt from the blank wedges that an earlier turn left in its corners.

use crate::analysis::content;
use crate::base::error::Result;
use crate::pixels::Picture;

/// Each side is probed in this many places.
const PROBES: u32 = 48;
/// Percent by which compression varies a blank corner.
const TOLERANCE: f64 = 4.0;
/// A probe within this many pixels of a line is on it.
const SLACK: f32 = 1.3;
/// Sides whose angles differ by no more than this many degrees belong to one rectangle.
const SQUARE: f32 = 0.5;

/// The clockwise degrees that at least three of the wedges agree on.
pub fn turn(picture: &Picture) -> Result<Option<f32>> {
    let is_blank = content::ground_test(picture, TOLERANCE)?;
    let (width, height) = (picture.width(), picture.height());
    // Going round clockwise, every side of a turned rectangle slopes the same way.
    let sides = [
        wedge(width, height, |along, depth| is_blank(picture.get(along, depth))),
        wedge(height, width, |along, depth| is_blank(picture.get(width - 1 - depth, along))),
        wedge(width, height, |along, depth| is_blank(picture.get(width - 1 - along, height - 1 - depth))),
        wedge(height, width, |along, depth| is_blank(picture.get(depth, height - 1 - along))),
    ];
    Ok(sides.iter().flatten().find_map(|angle| {
        let alike: Vec<f32> = sides.into_iter().flatten().filter(|to| (to - angle).abs() < SQUARE).collect();
        (alike.len() >= 3).then(|| alike.iter().sum::<f32>() / alike.len() as f32)
    }))
}

/// The slope, in degrees, of the straight edge at which the blank along one side ends.
fn wedge(length: u32, breadth: u32, is_blank: impl Fn(u32, u32) -> bool) -> Option<f32> {
    let probe = |along: u32| {
        let depth = (0..breadth / 2).find(|&depth| !is_blank(along, depth)).filter(|&depth| depth > 0)?;
        Some((along as f32, depth as f32))
    };
    let ends: Vec<_> = (0..PROBES).filter_map(|at| probe((2 * at + 1) * length / (2 * PROBES))).collect();
    let on_line = |(from, to): (&(f32, f32), &(f32, f32))| {
        let slope = (to.1 - from.1) / (to.0 - from.0);
        let is_near = |end: &(f32, f32)| (from.1 + slope * (end.0 - from.0) - end.1).abs() < SLACK;
        ends.iter().copied().filter(is_near).collect::<Vec<_>>()
    };
    let pairs =
        ends.iter().enumerate().flat_map(|(at, from)| ends[at + 1..].iter().map(move |to| (from, to)));
    let line = pairs.map(on_line).max_by_key(Vec::len).filter(|line| line.len() >= PROBES as usize / 4)?;
    let slope = slope_of(&line);
    // A wedge tapers to nothing; the margin around a slanting object does not.
    let narrowest = line.iter().map(|end| end.1).fold(f32::MAX, f32::min);
    let tapers = narrowest < 3.0 + 0.15 * slope.abs() * length as f32;
    Some(slope.atan().to_degrees()).filter(|degrees| tapers && (0.8..30.0).contains(&degrees.abs()))
}

/// By least squares.
fn slope_of(points: &[(f32, f32)]) -> f32 {
    let middle = points.iter().map(|point| point.0).sum::<f32>() / points.len() as f32;
    let rise: f32 = points.iter().map(|(x, y)| (x - middle) * y).sum();
    rise / points.iter().map(|(x, _)| (x - middle).powi(2)).sum::<f32>()
}
