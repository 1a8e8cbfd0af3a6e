//! Moves the sides of a page that was found in a small copy onto its edges in a larger one.

use super::line::{Line, Quad, Vector};
use super::view::View;

const PROBES: usize = 40;
/// How far an edge is looked for on each side, in pixels of the small copy.
const REACH: f32 = 3.0;
/// The side is moved in until this share of its edge is outside, so that a bent page leaves no sliver of desk.
const CLEARED: f32 = 0.9;

pub struct Refined {
    /// On the edges, for measuring.
    pub exact: Quad,
    /// Just inside them, for cutting.
    pub inner: Quad,
}

/// `quad` is in pixels of `view`, which is `scale` times the small copy. A `border` side stays where it is.
pub fn refine(quad: Quad, border: Option<usize>, view: &View, scale: f32) -> Refined {
    let mut exact = quad.sides().map(|[from, to]| Line::through(from, to));
    let mut inner = exact;
    for (side, [from, to]) in quad.sides().into_iter().enumerate().filter(|&(side, _)| Some(side) != border) {
        let probes = (1..PROBES).map(|probe| from + (to - from) * (probe as f32 / PROBES as f32));
        let points: Vec<_> = probes
            .filter(|&probe| view.contains(probe))
            .filter_map(|probe| edge_near(probe, exact[side].normal, (REACH * scale) as i32, view))
            .collect();
        let line = robust_fit(exact[side], &points);
        let mut inward: Vec<_> = points.iter().map(|&point| line.distance(point)).collect();
        inward.sort_by(f32::total_cmp);
        let bend = inward.get((inward.len() as f32 * CLEARED) as usize).map_or(0.0, |bend| bend.max(0.0));
        exact[side] = line;
        // The edge itself is blurred over a pixel or two.
        inner[side] = Line { offset: line.offset + bend + 1.5, ..line };
    }
    Refined { exact: Quad::between(exact), inner: Quad::between(inner) }
}

/// Where the colour changes most along `normal`, averaged along the edge against noise and grain.
fn edge_near(probe: Vector, normal: Vector, reach: i32, view: &View) -> Option<Vector> {
    let change = |step: i32| {
        let at = |along: i32, across: f32| {
            view.at(probe + normal.turned() * (along * 2) as f32 + normal * (step as f32 + across))
        };
        let difference = |c: usize| {
            (-3..=3).map(|along| at(along, 1.0).opponents()[c] - at(along, -1.0).opponents()[c]).sum::<f32>()
        };
        (0..3).map(|c| difference(c).powi(2)).sum::<f32>().sqrt()
    };
    let changes: Vec<f32> = (-reach - 1..=reach + 1).map(change).collect();
    let (index, &[before, peak, after]) =
        changes.array_windows().enumerate().max_by(|a, b| a.1[1].total_cmp(&b.1[1]))?;
    let between = ((before - after) / (2.0 * (before - 2.0 * peak + after)).min(-1e-6)).clamp(-0.5, 0.5);
    Some(probe + normal * (index as f32 - reach as f32 + between))
}

/// Fits the points that are nearest to the line, a few times over, so that clutter does not pull it.
fn robust_fit(start: Line, points: &[Vector]) -> Line {
    let mut points = points.to_vec();
    (0..5).fold(start.fitted_to(&points), |line, _| {
        points.sort_by(|a, b| line.distance(*a).abs().total_cmp(&line.distance(*b).abs()));
        line.fitted_to(&points[..points.len() * 2 / 3])
    })
}
