//! Where each picture of a grid goes.

use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::limits::{self, PixelLimit};
use crate::base::values;
use crate::pixels::{Rect, Shape};

/// The size that each picture is scaled to. A side that is left out follows the picture.
#[derive(Clone, Copy, Debug)]
pub struct CellSize {
    pub width: Option<u32>,
    pub height: Option<u32>,
}

impl FromStr for CellSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let (width, height) = lower.split_once(['x', '×']).unwrap_or((&lower, &lower));
        let side = |text: &str| match text.trim().trim_end_matches("px") {
            "" => Some(None),
            digits => digits.parse().ok().filter(|side| (1..=limits::SIDE).contains(side)).map(Some),
        };
        match side(width).zip(side(height)) {
            Some((width, height)) if width.or(height).is_some() => Ok(Self { width, height }),
            _ => Err(Error::invalid(format!(
                "--cell takes WxH, Wx or xH in pixels, not {}.",
                values::quoted(text)
            ))
            .hint("Example: --cell 400x300")),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    /// Without it, one row.
    pub columns: Option<u32>,
    /// Without it, no picture is scaled.
    pub cell: Option<CellSize>,
    /// Scale each picture to cover its cell, and crop it.
    pub fill_cells: bool,
    pub gap: u32,
    pub margin: u32,
}

pub struct Place {
    /// The size that the whole picture is scaled to.
    pub scaled: Shape,
    /// What is kept of that.
    pub part: Rect,
    /// Where it lies.
    pub picture: Rect,
    pub cell: Rect,
}

pub struct Layout {
    pub size: Shape,
    pub places: Vec<Place>,
}

impl Grid {
    /// The size to which a picture of `shape` is scaled.
    pub fn scaled(&self, shape: Shape) -> Shape {
        let Some(cell) = self.cell else { return shape };
        let factor = |side: Option<u32>, own: u32| side.map(|side| f64::from(side) / f64::from(own));
        let factors =
            [factor(cell.width, shape.width), factor(cell.height, shape.height)].into_iter().flatten();
        shape.scaled(factors.reduce(if self.fill_cells { f64::max } else { f64::min }).unwrap_or(1.0))
    }

    /// The size of the cell that a picture of `shape` needs.
    pub fn cell_for(&self, shape: Shape) -> Shape {
        let scaled = self.scaled(shape);
        let cell = self.cell.unwrap_or(CellSize { width: None, height: None });
        scaled.sized(cell.width.unwrap_or(scaled.width), cell.height.unwrap_or(scaled.height))
    }

    /// Each column is as wide as its widest cell, and each row as high as its highest, with `caption`
    /// pixels more below it. `shapes` is not empty.
    pub fn lay_out(&self, shapes: &[Shape], caption: u32, limit: PixelLimit) -> Result<Layout> {
        let columns = self.columns.map_or(shapes.len(), |columns| shapes.len().min(columns as usize));
        let mut widths = vec![0; columns];
        let mut heights = vec![0; shapes.len().div_ceil(columns)];
        for (index, &shape) in shapes.iter().enumerate() {
            let cell = self.cell_for(shape);
            widths[index % columns] = cell.width.max(widths[index % columns]);
            heights[index / columns] = cell.height.max(heights[index / columns]);
        }
        let (lefts, width) = self.starts(&widths, 0);
        let (tops, height) = self.starts(&heights, caption);
        limit.check(width, height)?;

        let place = |(index, &shape): (usize, &Shape)| {
            let column = index % columns;
            let row = index / columns;
            let cell = Rect {
                x: lefts[column] as u32,
                y: tops[row] as u32,
                width: widths[column],
                height: heights[row],
            };
            let scaled = self.scaled(shape);
            let width = scaled.width.min(cell.width);
            let height = scaled.height.min(cell.height);
            let picture = Rect {
                x: cell.x + (cell.width - width) / 2,
                y: cell.y + (cell.height - height) / 2,
                width,
                height,
            };
            let part = Rect { x: (scaled.width - width) / 2, y: (scaled.height - height) / 2, width, height };
            Place { scaled, part, picture, cell }
        };
        Ok(Layout {
            size: Shape::rgb8(width as u32, height as u32),
            places: shapes.iter().enumerate().map(place).collect(),
        })
    }

    /// Where each of a line of cells starts, and the length of the whole.
    fn starts(&self, lengths: &[u32], extra: u32) -> (Vec<u64>, u64) {
        let mut next = u64::from(self.margin);
        let mut starts = Vec::new();
        for &length in lengths {
            starts.push(next);
            next += u64::from(length) + u64::from(extra) + u64::from(self.gap);
        }
        (starts, next - u64::from(self.gap) + u64::from(self.margin))
    }
}
