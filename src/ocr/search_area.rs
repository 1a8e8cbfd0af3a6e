//! The parts of a picture that could hold text, so that the detector skips the rest.

use rayon::prelude::*;

use super::RotatedRect;
use crate::pixels::{Picture, Rect};

/// The side of a cell, in pixels.
const CELL: u32 = 16;
/// The smallest difference between pixels two apart that counts as an edge, in levels.
const MIN_EDGE: u8 = 14;
/// Busy cells with fewer empty ones than this between them belong to one block.
const MIN_GAP: u32 = 3;
/// A picture in which this share of the cells is of one colour was drawn or scanned, not photographed.
const FLAT_SHARE: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Flat,
    /// Has no edges, or edges in one direction only, like a rule or a border.
    Quiet,
    Busy,
}

pub struct SearchArea {
    picture: Rect,
    /// The cells, as if each were a pixel.
    grid: Rect,
    cells: Vec<Cell>,
}

impl SearchArea {
    pub fn of(picture: &Picture) -> Self {
        let grid = Rect::between(0, 0, picture.width().div_ceil(CELL), picture.height().div_ceil(CELL));
        let rows = grid.rows().into_par_iter().flat_map_iter(|row| classify(picture, row));
        Self { picture: picture.shape().bounds(), grid, cells: rows.collect() }
    }

    pub fn is_flat_art(&self) -> bool {
        self.cells.iter().filter(|&&cell| cell == Cell::Flat).count() as f32
            >= FLAT_SHARE * self.cells.len() as f32
    }

    /// How many pixels [`Self::blocks`] hold.
    pub fn pixels(&self) -> u64 {
        self.blocks().into_iter().map(Rect::area).sum()
    }

    /// Leaves out the cells of `boxes`.
    pub fn exclude(&mut self, boxes: impl Iterator<Item = RotatedRect>) {
        for index in self.cells_of(boxes) {
            self.cells[index] = Cell::Quiet;
        }
    }

    /// Leaves out all but the cells of `boxes`.
    pub fn restrict(&mut self, boxes: impl Iterator<Item = RotatedRect>) {
        let mut cells = vec![Cell::Quiet; self.cells.len()];
        for index in self.cells_of(boxes) {
            cells[index] = self.cells[index];
        }
        self.cells = cells;
    }

    /// Boxes that hold every busy cell with a margin, and do not overlap: a recursive XY-cut.
    pub fn blocks(&self) -> Vec<Rect> {
        let mut blocks = Vec::new();
        let mut pending = vec![self.grid];
        while let Some(area) = pending.pop() {
            let is_busy = |x: u32, y: u32| self.cells[(y * self.grid.width + x) as usize] == Cell::Busy;
            let rows = runs(area.rows().filter(|&y| area.columns().any(|x| is_busy(x, y))));
            let columns = runs(area.columns().filter(|&x| area.rows().any(|y| is_busy(x, y))));
            if let ([[top, bottom]], [[left, right]]) = (&rows[..], &columns[..]) {
                let block = Rect::between(left * CELL, top * CELL, right * CELL, bottom * CELL);
                blocks.push(block.grown(CELL, self.picture));
            } else if rows.len() > 1 {
                pending.extend(rows.iter().map(|&[top, bottom]| Rect {
                    y: top,
                    height: bottom - top,
                    ..area
                }));
            } else {
                let part = |&[left, right]: &[u32; 2]| Rect { x: left, width: right - left, ..area };
                pending.extend(columns.iter().map(part));
            }
        }
        blocks
    }

    /// The cells that `boxes` reach well into.
    fn cells_of(&self, boxes: impl Iterator<Item = RotatedRect>) -> Vec<usize> {
        let cells = boxes.flat_map(|rect| rect.scaled(1.0 / CELL as f32).grown(0.25, 0.25).pixels(self.grid));
        cells.map(|(x, y)| (y * self.grid.width + x) as usize).collect()
    }
}

/// One row of cells.
fn classify(picture: &Picture, row: u32) -> Vec<Cell> {
    let length = picture.shape().row_bytes();
    let mut across = vec![0; length];
    let mut down = vec![0; length];
    let keep_largest = |largest: &mut [u8], first: &[u8], second: &[u8]| {
        for (largest, (first, second)) in largest.iter_mut().zip(first.iter().zip(second)) {
            *largest = first.abs_diff(*second).max(*largest);
        }
    };
    for y in row * CELL..picture.height().min((row + 1) * CELL) {
        keep_largest(&mut across, picture.row(y), &picture.row(y)[length.min(6)..]);
        keep_largest(&mut down, picture.row(y), picture.row(y.saturating_sub(2)));
    }
    let largest = |cell: &[u8]| cell.iter().copied().max().unwrap_or(0);
    let cells = across.chunks(3 * CELL as usize).zip(down.chunks(3 * CELL as usize));
    let kind = |(across, down)| match [largest(across), largest(down)] {
        [0..=1, 0..=1] => Cell::Flat,
        [across, down] if across.min(down) >= MIN_EDGE => Cell::Busy,
        _ => Cell::Quiet,
    };
    cells.map(kind).collect()
}

/// The start and end of each group of ascending `places` that a wide gap sets apart.
fn runs(places: impl Iterator<Item = u32>) -> Vec<[u32; 2]> {
    let mut runs: Vec<[u32; 2]> = Vec::new();
    for place in places {
        match runs.last_mut() {
            Some([_, end]) if place - *end < MIN_GAP => *end = place + 1,
            _ => runs.push([place, place + 1]),
        }
    }
    runs
}
