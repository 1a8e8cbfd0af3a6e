//! Measures how far a picture leans, from its long straight edges and its lines of text.
//!
//! Edges are summed along parallel lines at each trial angle. At the true angle a long edge falls
//! on one line and the sum of squares peaks, while texture gives the same at every angle.

use rayon::prelude::*;

use crate::error::Result;
use crate::pixels::{Plane, Rows, resample};
use crate::values::rounded;

const SIDE: u32 = 800;
const MOST_DEGREES: f64 = 20.0;
const STEP: f64 = 0.2;

/// The clockwise degrees that level a horizon, a building or lines of text; none when unsure.
pub fn measure(source: &dyn Rows) -> Result<Option<f64>> {
    let luma = Plane::luma(&resample::shrink_to(source, SIDE)?.flatten([0.5; 3]));
    if luma.width.min(luma.height) < 32 {
        return Ok(None);
    }
    let (families, side) = (edges(&luma.blurred(1.0)), luma.width.max(luma.height));
    let score = |degrees: f64| families.iter().map(|edges| alignment(edges, degrees, side)).sum::<f64>();
    let best = |from: f64, step: f64, count: u32| {
        let angles = (0..=count).into_par_iter().map(|index| from + f64::from(index) * step);
        let mut scores: Vec<_> = angles.map(|degrees| (degrees, score(degrees))).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores
    };
    let scores = best(-MOST_DEGREES, STEP, (2.0 * MOST_DEGREES / STEP) as u32);
    let (peak, floor) = (scores[0], scores[scores.len() / 2].1);
    let rival = scores.iter().find(|(degrees, _)| (degrees - peak.0).abs() > 2.0).map_or(floor, |s| s.1);
    let sure = peak.1 > 1.3 * floor && peak.1 - floor > 1.5 * (rival - floor);
    Ok(sure.then(|| rounded(-best(peak.0 - STEP, STEP / 10.0, 20)[0].0, 2)))
}

/// A point on an edge, measured from the centre, and its signed strength.
struct Edge {
    along: f32,
    across: f32,
    weight: f32,
}

/// The roughly level edges, then the roughly upright ones turned by a quarter.
fn edges(luma: &Plane) -> [Vec<Edge>; 2] {
    let mut families = [Vec::new(), Vec::new()];
    for (x, y) in (3..luma.height - 3).flat_map(|y| (3..luma.width - 3).map(move |x| (x, y))) {
        let (dx, dy) = (luma.get(x + 1, y) - luma.get(x - 1, y), luma.get(x, y + 1) - luma.get(x, y - 1));
        let strength = dx.hypot(dy);
        let (x, y) = (x as f32 - luma.width as f32 / 2.0, y as f32 - luma.height as f32 / 2.0);
        if strength > 0.015 && dy.abs() > 2.0 * dx.abs() {
            families[0].push(Edge { along: x, across: y, weight: dy / (strength + 0.05) });
        } else if strength > 0.015 && dx.abs() > 2.0 * dy.abs() {
            families[1].push(Edge { along: y, across: -x, weight: dx / (strength + 0.05) });
        }
    }
    families
}

fn alignment(edges: &[Edge], degrees: f64, side: u32) -> f64 {
    let (sin, cos) = (degrees.to_radians() as f32).sin_cos();
    let mut lines = vec![0.0_f32; side as usize * 4 + 2];
    for edge in edges {
        let place = (edge.across * cos - edge.along * sin + side as f32) * 2.0;
        let (line, share) = (place as usize, place - (place as usize) as f32);
        lines[line] += edge.weight * (1.0 - share);
        lines[line + 1] += edge.weight * share;
    }
    lines.windows(4).map(|w| f64::from(w[0] + 2.0 * (w[1] + w[2]) + w[3]).powi(2)).sum()
}
