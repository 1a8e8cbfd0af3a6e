//! Divides a mask into its separate parts, so that each can take its own texture.
//!
//! imageproc could label them, but donors are chosen by the order of this flood fill, which stored steps rely on.

use std::ops::Range;

use crate::pixels::{Mask, Rect};

/// Past this many, holes are specks that need no texture of their own.
const MAX_HOLES: usize = 5000;

/// Pixels side by side: a row and its columns.
type Run = (u32, Range<u32>);

pub struct Hole {
    pub bounds: Rect,
    runs: Vec<Run>,
}

impl Hole {
    fn of(runs: Vec<Run>) -> Option<Self> {
        let boxes = runs.iter().map(|(y, columns)| Rect::between(columns.start, *y, columns.end, y + 1));
        Some(Self { bounds: boxes.reduce(Rect::union)?, runs })
    }

    pub fn pixels(&self) -> impl Iterator<Item = (u32, u32)> {
        self.runs.iter().flat_map(|(y, columns)| columns.clone().map(|x| (x, *y)))
    }
}

/// The connected parts of `mask`; all as one if healing them apart would take too long.
pub fn find(mask: &Mask) -> Vec<Hole> {
    let mut rows: Vec<Vec<Range<u32>>> = (0..mask.height).map(|y| runs_in(mask.row(y))).collect();
    let mut holes = Vec::new();
    for y in 0..mask.height {
        while let Some(columns) = rows[y as usize].pop() {
            holes.extend(Hole::of(flood(&mut rows, (y, columns))));
        }
    }
    let work: u64 = holes.iter().map(|hole| hole.bounds.area()).sum();
    if holes.len() > MAX_HOLES || work > 2 * mask.weights.len() as u64 {
        return Hole::of(holes.into_iter().flat_map(|hole| hole.runs).collect()).into_iter().collect();
    }
    holes
}

fn runs_in(weights: &[u8]) -> Vec<Range<u32>> {
    let mut end = 0;
    let selected = |run: &[u8]| {
        let start = end;
        end += run.len() as u32;
        (run[0] > 0).then_some(start..end)
    };
    weights.chunk_by(|a, b| (*a > 0) == (*b > 0)).filter_map(selected).collect()
}

/// Takes out of `rows` every run that is joined to `first`, by a side or a corner.
fn flood(rows: &mut [Vec<Range<u32>>], first: Run) -> Vec<Run> {
    let mut runs = vec![first];
    let mut next = 0;
    while let Some((y, columns)) = runs.get(next).cloned() {
        next += 1;
        for near in [y.wrapping_sub(1), y + 1] {
            let Some(row) = rows.get_mut(near as usize) else { continue };
            let start = row.partition_point(|run| run.end < columns.start);
            let end = row.partition_point(|run| run.start <= columns.end);
            runs.extend(row.drain(start..end).map(|run| (near, run)));
        }
    }
    runs
}
