//! Divides a picture into cells, each of which becomes one pixel of a smaller one.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::pixels::{Mask, Picture, Rect, Rows, Shape};

pub struct Cells {
    pub full: Shape,
    /// No larger than `full` on either side.
    pub small: Shape,
}

impl Cells {
    fn cell(&self, x: u32, y: u32) -> Rect {
        let left = |x: u32| (u64::from(x) * u64::from(self.full.width) / u64::from(self.small.width)) as u32;
        let top = |y: u32| (u64::from(y) * u64::from(self.full.height) / u64::from(self.small.height)) as u32;
        Rect::between(left(x), top(y), left(x + 1), top(y + 1))
    }

    /// One pixel of each cell in row `y`, at places that no pattern in the picture can line up with.
    fn spots(&self, y: u32) -> impl Iterator<Item = (u32, u32)> {
        let mut random = fastrand::Rng::with_seed(y.into());
        (0..self.small.width).map(move |x| {
            let cell = self.cell(x, y);
            (random.u32(cell.columns()), random.u32(cell.rows()))
        })
    }

    /// One of the picture's own pixels for each cell.
    pub fn sample(&self, source: &dyn Rows) -> Result<Picture> {
        let size = self.small.pixel_bytes();
        Picture::from_strips(self.small, 1, |rows, row| {
            let cell = self.cell(0, rows.start);
            let strip = source.read(cell.rows())?;
            for (pixel, (x, y)) in row.chunks_exact_mut(size).zip(self.spots(rows.start)) {
                pixel.copy_from_slice(&strip.row(y - cell.y)[x as usize * size..][..size]);
            }
            Ok(())
        })
    }

    /// The weights of the pixels that [`Self::sample`] takes.
    pub fn sample_mask(&self, mask: &Mask) -> Mask {
        let row = |y| self.spots(y).map(|(x, y)| mask.row(y)[x as usize]);
        let weights = (0..self.small.height).into_par_iter().flat_map_iter(row).collect();
        Mask { width: self.small.width, height: self.small.height, weights }
    }

    /// The mean weight of each cell.
    pub fn mean_mask(&self, mask: &Mask) -> Mask {
        Mask::from_fn(self.small.width, self.small.height, |x, y| {
            let cell = self.cell(x, y);
            let weights = cell.rows().flat_map(|y| &mask.row(y)[cell.x as usize..cell.right() as usize]);
            weights.map(|&weight| u64::from(weight)).sum::<u64>() as f32 / 255.0 / cell.area() as f32
        })
    }
}
