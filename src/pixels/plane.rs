//! One float a pixel: luma, a mask being worked on, or any other map of a picture.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::gaussian::{DIRECT_SIGMA, Kernel};
use super::{Picture, Sample, by_layout, luma, zeroed};

#[derive(Clone)]
pub struct Plane {
    pub width: u32,
    pub height: u32,
    pub values: Vec<f32>,
}

impl Plane {
    /// Builds a plane on all cores.
    pub fn from_fn(width: u32, height: u32, value_at: impl Fn(u32, u32) -> f32 + Sync) -> Self {
        let mut values = zeroed(width as usize * height as usize);
        values.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
            for (x, value) in row.iter_mut().enumerate() {
                *value = value_at(x as u32, y as u32);
            }
        });
        Self { width, height, values }
    }

    /// The luma of the encoded values, from 0 to 1, whatever the alpha.
    pub fn luma(picture: &Picture) -> Self {
        fn of<T: Sample, const N: usize>(picture: &Picture) -> Vec<f32> {
            picture.pixels::<T, N>().iter().map(|p| luma(p[0].unit(), p[1].unit(), p[2].unit())).collect()
        }
        Self {
            width: picture.width(),
            height: picture.height(),
            values: by_layout!(picture.shape(), of(picture)),
        }
    }

    #[inline]
    pub fn row(&self, y: u32) -> &[f32] {
        &self.values[y as usize * self.width as usize..][..self.width as usize]
    }

    #[inline]
    pub fn get(&self, x: u32, y: u32) -> f32 {
        self.values[y as usize * self.width as usize + x as usize]
    }

    /// The value between pixels, where whole numbers are pixel centres and the edges repeat.
    #[inline]
    pub fn sample(&self, x: f32, y: f32) -> f32 {
        let (x, y) = (x.clamp(0.0, (self.width - 1) as f32), y.clamp(0.0, (self.height - 1) as f32));
        let (left, top) = (x as u32, y as u32);
        let (right, bottom) = ((left + 1).min(self.width - 1), (top + 1).min(self.height - 1));
        let across = |y| self.get(left, y) + (self.get(right, y) - self.get(left, y)) * (x - left as f32);
        across(top) + (across(bottom) - across(top)) * (y - top as f32)
    }

    /// A Gaussian blur that repeats the edges. Its cost does not grow with a large `sigma`.
    #[must_use]
    pub fn blurred(&self, sigma: f32) -> Self {
        if sigma > DIRECT_SIGMA {
            let wide = WideBlur::new(self.width, self.height, sigma, |x, y| self.get(x, y));
            let mut values = vec![0.0; self.values.len()];
            let rows = values.par_chunks_mut(self.width as usize).enumerate();
            rows.for_each(|(y, row)| wide.fill_row(y as u32, row));
            return Self { values, ..*self };
        }
        const BAND: usize = 64;
        let kernel = Kernel::<f32>::new(sigma);
        let width = self.width as usize;
        let mut values = vec![0.0; self.values.len()];
        values.par_chunks_mut(width * BAND).enumerate().for_each(|(band, target)| {
            let load = |y: usize, x: usize, lanes: &mut [f32]| {
                let y = ((band * BAND + y) as u32).saturating_sub(kernel.radius()).min(self.height - 1);
                lanes.copy_from_slice(&self.row(y)[x..][..lanes.len()]);
            };
            let size = (width, target.len() / width, 1);
            kernel.blur(size, load, |y, row| target[y * width..][..width].copy_from_slice(row));
        });
        Self { values, ..*self }
    }
}

/// A Gaussian blur with a large sigma, held at reduced size and enlarged a row at a time.
pub struct WideBlur {
    /// Cell means, with one more ring of cells that holds the repeated edge.
    cells: Plane,
    cell: u32,
}

impl WideBlur {
    pub fn new(width: u32, height: u32, sigma: f32, value_at: impl Fn(u32, u32) -> f32 + Sync) -> Self {
        // With six cells to a sigma, linear interpolation is within half a level of the true curve.
        let cell = ((sigma / 6.0) as u32).max(1);
        let mean = |column: u32, row: u32| {
            let span = |index: u32, side: u32| {
                let first = (index * cell).saturating_sub(cell).min(side - 1);
                first..=if index == 0 { first } else { (first + cell).min(side) - 1 }
            };
            let columns = span(column, width);
            let line = |y| padded_sum(&columns, cell, |x| value_at(x, y));
            padded_sum(&span(row, height), cell, line) / (cell * cell) as f32
        };
        let cells = Plane::from_fn(width.div_ceil(cell) + 2, height.div_ceil(cell) + 2, mean);
        // Averaging and interpolating already spread each pixel by a quarter of a cell squared.
        let remaining = ((sigma / cell as f32).powi(2) - if cell > 1 { 0.25 } else { 0.0 }).sqrt();
        Self { cells: cells.blurred(remaining), cell }
    }

    /// Sets `row` to the blurred values of row `y`, from the left edge.
    pub fn fill_row(&self, y: u32, row: &mut [f32]) {
        let place = |at: u32| (at as f32 + 0.5) / self.cell as f32 + 0.5;
        let top = place(y) as u32;
        let down = place(y).fract();
        let pairs = self.cells.row(top).iter().zip(self.cells.row(top + 1));
        let line: Vec<f32> = pairs.map(|(above, below)| above + (below - above) * down).collect();
        let steps: Vec<(usize, f32)> =
            (0..self.cell).map(|x| (place(x) as usize, place(x).fract())).collect();
        for (values, cells) in row.chunks_mut(self.cell as usize).zip(line.windows(3)) {
            for (value, &(left, across)) in values.iter_mut().zip(&steps) {
                *value = cells[left] + (cells[left + 1] - cells[left]) * across;
            }
        }
    }
}

/// The sum of `count` values, of which those that would lie past `span` repeat its last.
#[inline(always)]
fn padded_sum(span: &RangeInclusive<u32>, count: u32, value_at: impl Fn(u32) -> f32) -> f32 {
    let (first, last) = (*span.start(), *span.end());
    (first..last).map(&value_at).sum::<f32>() + value_at(last) * (count - (last - first)) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blurs_match_a_direct_sum_at_any_sigma() {
        let plane = Plane::from_fn(211, 70, |x, y| f32::from(x == 0 || (x / 40 + y / 30) % 2 == 1));
        for sigma in [0.5_f32, 3.0, 12.5, 40.0] {
            let blurred = plane.blurred(sigma);
            let radius = (sigma * 4.0) as i32 + 1;
            for (x, y) in [(0, 0), (39, 30), (100, 45), (210, 69)] {
                let mut sum = 0.0_f64;
                let mut total = 0.0;
                for (dx, dy) in (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dy| (dx, dy))) {
                    let weight = f64::from(-((dx * dx + dy * dy) as f32) / (2.0 * sigma * sigma)).exp();
                    sum += weight * f64::from(plane.sample((x + dx) as f32, (y + dy) as f32));
                    total += weight;
                }
                let error = (f64::from(blurred.get(x as u32, y as u32)) - sum / total).abs() * 255.0;
                assert!(error < 1.0, "sigma {sigma} at {x},{y} is off by {error} levels");
            }
        }
    }
}
