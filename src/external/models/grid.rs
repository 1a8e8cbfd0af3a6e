//! Small pictures of floats: what models read and write, and what edges are worked out on.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::pixels::resample::resize;
use crate::pixels::{Picture, Rows};

#[derive(Clone)]
pub struct Grid<const N: usize> {
    pub width: usize,
    pub height: usize,
    pub values: Vec<[f32; N]>,
}

impl Grid<3> {
    /// The colours of `picture` from 0 to 1, laid over mid-grey where it is clear.
    pub fn of(picture: &Picture) -> Self {
        Self::from_fn(picture.width() as usize, picture.height() as usize, |x, y| {
            over_grey(picture.get(x as u32, y as u32))
        })
    }

    pub fn resampled(source: &dyn Rows, width: usize, height: usize) -> Result<Self> {
        Ok(Self::of(&resize(source, width as u32, height as u32)?))
    }
}

#[inline]
pub fn over_grey([red, green, blue, alpha]: [f32; 4]) -> [f32; 3] {
    [red, green, blue].map(|value| 0.5 + (value - 0.5) * alpha)
}

impl<const N: usize> Grid<N> {
    pub fn from_fn(width: usize, height: usize, value_at: impl Fn(usize, usize) -> [f32; N] + Sync) -> Self {
        let mut values = vec![[0.0; N]; width * height];
        values.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, value)| *value = value_at(x, y));
        });
        Self { width, height, values }
    }

    /// A grid of this size, computed from each value and its place.
    pub fn map<const M: usize>(&self, change: impl Fn([f32; N], usize, usize) -> [f32; M] + Sync) -> Grid<M> {
        Grid::from_fn(self.width, self.height, |x, y| change(self.at(x, y), x, y))
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> [f32; N] {
        self.values[y * self.width + x]
    }

    /// The value at pixel `x`, `y` if this grid were stretched to `width` by `height`.
    #[inline]
    pub fn stretched_at(&self, (x, y): (usize, usize), (width, height): (usize, usize)) -> [f32; N] {
        let (left, right, across) = neighbours(x, width, self.width);
        let (top, bottom, down) = neighbours(y, height, self.height);
        let row = |y| mix(self.at(left, y), self.at(right, y), across);
        mix(row(top), row(bottom), down)
    }

    pub fn stretched(&self, width: usize, height: usize) -> Self {
        Self::from_fn(width, height, |x, y| self.stretched_at((x, y), (width, height)))
    }

    /// The mean of the square that reaches `radius` from each value, the edge repeated beyond the grid.
    pub fn averaged(&self, radius: usize) -> Self {
        self.averaged_across(radius).averaged_down(radius)
    }

    fn averaged_across(&self, radius: usize) -> Self {
        let mut result = self.clone();
        let rows = result.values.par_chunks_mut(self.width).zip(self.values.par_chunks(self.width));
        rows.for_each(|(target, row)| {
            let at = |x: usize| row[x.saturating_sub(radius).min(row.len() - 1)];
            let mut window = Window::default();
            (0..2 * radius).for_each(|x| window.add(at(x), 1.0));
            for (x, mean) in target.iter_mut().enumerate() {
                *mean = window.slide(at(x + 2 * radius), at(x), radius);
            }
        });
        result
    }

    fn averaged_down(&self, radius: usize) -> Self {
        const BAND: usize = 128;
        let mut result = self.clone();
        let row = |y: usize| &self.values[y.saturating_sub(radius).min(self.height - 1) * self.width..];
        result.values.par_chunks_mut(self.width * BAND).enumerate().for_each(|(band, rows)| {
            let mut windows = vec![Window::default(); self.width];
            for y in band * BAND..band * BAND + 2 * radius {
                windows.iter_mut().zip(row(y)).for_each(|(window, &value)| window.add(value, 1.0));
            }
            for (y, target) in (band * BAND..).zip(rows.chunks_mut(self.width)) {
                let entering = row(y + 2 * radius);
                let leaving = row(y);
                for (x, (mean, window)) in target.iter_mut().zip(&mut windows).enumerate() {
                    *mean = window.slide(entering[x], leaving[x], radius);
                }
            }
        });
        result
    }
}

/// A running sum, in double precision because variances are small differences of such sums.
#[derive(Clone)]
struct Window<const N: usize>([f64; N]);

impl<const N: usize> Default for Window<N> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

impl<const N: usize> Window<N> {
    #[inline(always)]
    fn add(&mut self, value: [f32; N], sign: f64) {
        self.0.iter_mut().zip(value).for_each(|(sum, value)| *sum += sign * f64::from(value));
    }

    /// The mean once `entering` has joined; `leaving` is then dropped.
    #[inline(always)]
    fn slide(&mut self, entering: [f32; N], leaving: [f32; N], radius: usize) -> [f32; N] {
        self.add(entering, 1.0);
        let share = 1.0 / (2 * radius + 1) as f64;
        let mean = self.0.map(|sum| (sum * share) as f32);
        self.add(leaving, -1.0);
        mean
    }
}

/// The two of `count` samples on either side of `place` out of `length`, and the way between them.
#[inline]
fn neighbours(place: usize, length: usize, count: usize) -> (usize, usize, f32) {
    let position = ((place as f32 + 0.5) * (count as f32 / length as f32) - 0.5).max(0.0);
    let before = (position as usize).min(count - 1);
    (before, (before + 1).min(count - 1), position - before as f32)
}

#[inline(always)]
fn mix<const N: usize>(from: [f32; N], to: [f32; N], way: f32) -> [f32; N] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * way)
}

/// 0 up to `low`, 1 from `high`, and a straight line between.
#[inline]
pub fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_average_equals_the_plain_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for (width, height, radius) in [(1, 1, 3), (7, 300, 2), (40, 5, 9)] {
            let grid = Grid { width, height, values: (0..width * height).map(|_| [random.f32()]).collect() };
            let near = |centre: usize, length: usize| {
                (centre..=centre + 2 * radius).map(move |place| place.saturating_sub(radius).min(length - 1))
            };
            for (index, [mean]) in grid.averaged(radius).values.into_iter().enumerate() {
                let row = |y| near(index % width, width).map(|x| grid.at(x, y)[0]).sum::<f32>();
                let sum: f32 = near(index / width, height).map(row).sum();
                assert!(
                    (mean - sum / (2 * radius + 1).pow(2) as f32).abs() < 1e-5,
                    "{width}x{height} at {index}"
                );
            }
        }
    }
}
