//! Finds the nearly level and nearly upright straight lines, with a Hough transform.
//!
//! Each edge point first votes for every line through it, then belongs to the best of them alone.
//! Without that second pass, one long line would also make false ones at the angles around it.
//! The Hough transform in imageproc gives whole degrees, and a tilt has to be known to a fifth of one.

use std::collections::BTreeMap;

use crate::pixels::Plane;

/// Trial angles lie this many degrees apart, up to 20 either way.
const STEP: f32 = 0.2;
pub const ANGLES: usize = 201;
/// Texture lines up by chance over this share of the long side.
pub const MIN_LENGTH: f32 = 0.04;
/// An edge point's own direction is only known to about this many degrees.
const ANGLE_TOLERANCE: f32 = 8.0;
/// A scan's or a frame's own edge may lie within this many pixels of the picture's.
const RIM: u32 = 7;

pub fn degrees(angle: usize) -> f32 {
    (angle as f32 - (ANGLES / 2) as f32) * STEP
}

/// Distances are shares of the picture's long side.
pub struct Line {
    /// Clockwise from level or from upright.
    pub degrees: f32,
    /// From the centre.
    pub offset: f32,
    pub length: f32,
}

/// A point on an edge, in pixels from the centre.
struct Edge {
    along: f32,
    across: f32,
    degrees: f32,
    /// Near 1 or -1 for any clear edge; the sign tells which side is lighter.
    weight: f32,
}

/// The level lines, then the upright ones.
pub fn find(luma: &Plane) -> [Vec<Line>; 2] {
    let side = luma.width.max(luma.height) as usize;
    let (level, upright) = rayon::join(|| join(edges(luma, false), side), || join(edges(luma, true), side));
    [level, upright]
}

/// The crests of the level edges; or of the upright ones, as if the picture were turned a quarter.
fn edges(luma: &Plane, upright: bool) -> Vec<Edge> {
    let (length, breadth) = if upright { (luma.height, luma.width) } else { (luma.width, luma.height) };
    let at = |x: u32, y: u32| if upright { luma.get(breadth - 1 - y, x) } else { luma.get(x, y) };
    let edge = |(x, y): (u32, u32)| {
        let rise = |y: u32| at(x, y + 1) - at(x, y - 1);
        let middle = rise(y);
        if middle.abs() < 0.012 {
            return None;
        }
        let before = rise(y - 1).abs();
        let crest = middle.abs();
        let after = rise(y + 1).abs();
        let run = at(x + 1, y) - at(x - 1, y);
        (crest >= before && crest > after && crest > 1.7 * run.abs()).then(|| Edge {
            along: x as f32 - length as f32 / 2.0,
            across: y as f32 - breadth as f32 / 2.0 + 0.5 * (after - before) / (2.0 * crest - before - after),
            degrees: (-run / middle).atan().to_degrees(),
            weight: middle / (crest + 0.02),
        })
    };
    (RIM..breadth - RIM).flat_map(|y| (RIM..length - RIM).map(move |x| (x, y))).filter_map(edge).collect()
}

/// A trial angle, and a distance from the centre in half pixels plus twice the long side.
type Cell = (usize, usize);

fn join(mut edges: Vec<Edge>, side: usize) -> Vec<Line> {
    edges.sort_by(|a, b| a.degrees.total_cmp(&b.degrees));
    let mut cells: BTreeMap<Cell, f32> = BTreeMap::new();
    for (edge, cell) in edges.iter().zip(choose(&edges, side)) {
        if let Some(cell) = cell {
            *cells.entry(cell).or_default() += edge.weight.abs() / side as f32;
        }
    }
    // The points of one line scatter over neighbouring cells, so the fullest takes those around it.
    let mut fullest: Vec<(Cell, f32)> = cells.iter().map(|(&cell, &length)| (cell, length)).collect();
    fullest.sort_by(|a, b| b.1.total_cmp(&a.1));
    let seeds = fullest.into_iter().take_while(|&(_, length)| length > MIN_LENGTH / 3.0);
    let gather = |((angle, place), _): (Cell, f32)| {
        let angles = angle.saturating_sub(1)..=angle + 1;
        let around = angles.flat_map(|angle| (place - 2..=place + 2).map(move |place| (angle, place)));
        let parts = around.filter_map(|cell| Some((degrees(cell.0), cells.remove(&cell)?)));
        let (turn, length) =
            parts.fold((0.0, 0.0), |sum, (degrees, part)| (sum.0 + degrees * part, sum.1 + part));
        let offset = place as f32 / (2 * side) as f32 - 1.0;
        (length > MIN_LENGTH).then(|| Line { degrees: turn / length, offset, length })
    };
    seeds.filter_map(gather).collect()
}

/// For each of the sorted `edges`, the line through it that has the most votes.
fn choose(edges: &[Edge], side: usize) -> Vec<Option<Cell>> {
    let mut chosen = vec![None; edges.len()];
    let mut most = vec![0.0; edges.len()];
    let mut votes = vec![0.0_f32; 4 * side];
    for angle in 0..ANGLES {
        let [first, last] = [-ANGLE_TOLERANCE, ANGLE_TOLERANCE]
            .map(|doubt| edges.partition_point(|edge| edge.degrees < degrees(angle) + doubt));
        let (sin, cos) = degrees(angle).to_radians().sin_cos();
        let place = |edge: &Edge| ((edge.across * cos - edge.along * sin + side as f32) * 2.0 + 0.5) as usize;
        votes.fill(0.0);
        edges[first..last].iter().for_each(|edge| votes[place(edge)] += edge.weight);
        for (index, edge) in edges.iter().enumerate().take(last).skip(first) {
            let near = &votes[place(edge) - 2..][..5];
            let count =
                (near[2] + 0.9 * (near[1] + near[3]) + 0.4 * (near[0] + near[4])) * edge.weight.signum();
            if count > most[index] {
                (most[index], chosen[index]) = (count, Some((angle, place(edge))));
            }
        }
    }
    chosen
}
