//! Resamples a picture through a rotation or a perspective, with a Catmull-Rom filter on
//! premultiplied values. imageproc has a warp too, but it neither streams nor premultiplies.

mod vector;

use super::filter::Filter;
use crate::base::error::Result;
use crate::pixels::blur::{premultiplied, straight};
use crate::pixels::simd::{Level, dispatch};
use crate::pixels::{Picture, Sample, Shape, Source, by_layout, gather, map_rows};

/// Rows are made in pieces this wide, so that the slanted band they come from stays in the cache.
const TILE: usize = 128;
/// For each power of the fraction, from the third down, its factor in the weight of each of the four taps.
const CATMULL_ROM: [[f32; 4]; 4] =
    [[-0.5, 1.5, -1.5, 0.5], [1.0, -2.5, 2.0, -0.5], [-0.5, 0.0, 0.5, 0.0], [0.0, 1.0, 0.0, 0.0]];

#[derive(Clone, Copy)]
pub struct Warp {
    /// Takes `x, y, 1` in the result to a place in the source. Pixel edges are whole numbers.
    pub matrix: [[f64; 3]; 3],
    pub width: u32,
    pub height: u32,
    /// The pixel value for what lies outside the source; without one, the source's edge repeats.
    pub outside: Option<[f32; 4]>,
}

impl Warp {
    /// Turns `from` clockwise about its centre, which becomes the centre of a result of `size`.
    pub fn turning(from: Shape, degrees: f64, size: (u32, u32), outside: Option<[f32; 4]>) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let half = |side: u32| f64::from(side) / 2.0;
        let (x, y) = (half(size.0), half(size.1));
        let matrix = [
            [cos, sin, half(from.width) - cos * x - sin * y],
            [-sin, cos, half(from.height) + sin * x - cos * y],
            [0.0, 0.0, 1.0],
        ];
        Self { matrix, width: size.0, height: size.1, outside }
    }

    /// The caller checks the pixel limit.
    pub fn apply(self, source: &Source, filter: Filter) -> Result<Source> {
        let whole = gather(source)?;
        let alpha = whole.shape().alpha || self.outside.is_some_and(|colour| colour[3] < 1.0);
        let shape = Shape { alpha, ..whole.shape().sized(self.width, self.height) };
        Ok(map_rows(shape, 0, move |rows| {
            let strip = shape.sized(shape.width, rows.len() as u32);
            if filter == Filter::Nearest {
                return Ok(Picture::from_fn(strip, |x, y| self.nearest(&whole, x, rows.start + y)));
            }
            let mut strip = Picture::new(strip);
            by_layout!(whole.shape(), self.fill(Level::current(), &whole, rows.start, &mut strip));
            Ok(strip)
        }))
    }

    fn nearest(&self, whole: &Picture, x: u32, y: u32) -> [f32; 4] {
        let (x, y) = self.place(x, y);
        // A centre that lands on the line between two pixels must not be left to rounding error.
        let [x, y] = [x, y].map(|at| (at + 1e-7).floor());
        let column = x.clamp(0.0, f64::from(whole.width() - 1));
        let row = y.clamp(0.0, f64::from(whole.height() - 1));
        self.outside
            .filter(|_| column != x || row != y)
            .unwrap_or_else(|| whole.get(column as u32, row as u32))
    }

    fn fill<T: Sample, const N: usize>(&self, level: Level, whole: &Picture, top: u32, strip: &mut Picture) {
        let from = Sampler::<T, N>::of(whole, self.outside);
        if N == 4 || strip.shape().alpha {
            self.fill_tiles::<T, N, 4>(level, &from, top, strip.pixels_mut());
        } else {
            self.fill_tiles::<T, N, 3>(level, &from, top, strip.pixels_mut());
        }
    }

    fn fill_tiles<T: Sample, const N: usize, const M: usize>(
        &self,
        level: Level,
        from: &Sampler<T, N>,
        top: u32,
        pixels: &mut [[T; M]],
    ) {
        let width = self.width as usize;
        for left in (0..width).step_by(TILE) {
            for (y, row) in (top..).zip(pixels.chunks_mut(width)) {
                let target = &mut row[left..width.min(left + TILE)];
                let left = left as u32;
                dispatch!(level, simd => vector::fill_row(simd, self, from, (left, y), target))
                    .unwrap_or_else(|| {
                        (left..).zip(target).for_each(|(x, pixel)| *pixel = from.sample(self.place(x, y)));
                    });
            }
        }
    }

    /// Where the centre of a pixel of the result lies in the source.
    #[inline(always)]
    fn place(&self, x: u32, y: u32) -> (f64, f64) {
        let along = |row: [f64; 3]| row[0] * (f64::from(x) + 0.5) + row[1] * (f64::from(y) + 0.5) + row[2];
        let scale = if self.is_affine() { 1.0 } else { along(self.matrix[2]).recip() };
        (along(self.matrix[0]) * scale, along(self.matrix[1]) * scale)
    }

    #[inline(always)]
    fn is_affine(&self) -> bool {
        self.matrix[2] == [0.0, 0.0, 1.0]
    }
}

/// The width and height of the smallest canvas that holds all of `from` once it is turned.
pub fn turned_size(from: Shape, degrees: f64) -> (f64, f64) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let width = f64::from(from.width);
    let height = f64::from(from.height);
    (width * cos.abs() + height * sin.abs(), width * sin.abs() + height * cos.abs())
}

struct Sampler<'a, T, const N: usize> {
    pixels: &'a [[T; N]],
    width: usize,
    height: usize,
    /// Premultiplied.
    outside: Option<[f32; 4]>,
}

impl<'a, T: Sample, const N: usize> Sampler<'a, T, N> {
    fn of(whole: &'a Picture, outside: Option<[f32; 4]>) -> Self {
        Self {
            pixels: whole.pixels(),
            width: whole.width() as usize,
            height: whole.height() as usize,
            outside: outside.map(|colour| premultiplied(&colour.map(T::from_unit))),
        }
    }

    /// The pixel at a place.
    fn sample<const M: usize>(&self, place: (f64, f64)) -> [T; M] {
        rounded(self.framed(place))
    }

    /// Premultiplied levels at a place, fading to `outside` over the one pixel at the picture's edge.
    #[inline(always)]
    fn framed(&self, (x, y): (f64, f64)) -> [f32; 4] {
        let within = |at: f64, side: usize| (at.min(side as f64 - at) + 0.5).clamp(0.0, 1.0) as f32;
        let cover = within(x, self.width) * within(y, self.height);
        match self.outside {
            Some(outside) if cover <= 0.0 => outside,
            Some(outside) if cover < 1.0 => {
                let inside = self.levels(x, y);
                std::array::from_fn(|c| outside[c] + (inside[c] - outside[c]) * cover)
            }
            _ => self.levels(x, y),
        }
    }

    #[inline(always)]
    fn levels(&self, x: f64, y: f64) -> [f32; 4] {
        let ((columns, across), (rows, down)) = (taps(x, self.width), taps(y, self.height));
        let mut sum = [0.0; 4];
        for (row, down) in rows.into_iter().zip(down) {
            let mut line = [0.0; 4];
            for (column, across) in columns.into_iter().zip(across) {
                let levels = self.pixel(row * self.width + column);
                line = std::array::from_fn(|c| line[c] + levels[c] * across);
            }
            sum = std::array::from_fn(|c| sum[c] + line[c] * down);
        }
        if N == 3 {
            sum[3] = T::FULL;
        }
        sum
    }

    /// Without alpha the fourth level means nothing: it is the next pixel's red, since four
    /// samples load as one vector and three do not.
    #[inline(always)]
    fn pixel(&self, index: usize) -> [f32; 4] {
        match self.pixels.as_flattened()[index * N..].first_chunk::<4>() {
            Some(samples) if N == 4 => premultiplied(samples),
            Some(samples) => std::array::from_fn(|c| samples[c].level()),
            None => std::array::from_fn(|c| self.pixels[index][c % N].level()),
        }
    }
}

fn rounded<T: Sample, const M: usize>(levels: [f32; 4]) -> [T; M] {
    straight(std::array::from_fn(|channel| levels[channel]))
}

/// The four pixels around a place on one axis, and their weights.
#[inline(always)]
fn taps(at: f64, side: usize) -> ([usize; 4], [f32; 4]) {
    let first = (at - 0.5).floor();
    let t = (at - 0.5 - first) as f32;
    let [cubic, square, linear, constant] = CATMULL_ROM;
    let weights = std::array::from_fn(|i| ((cubic[i] * t + square[i]) * t + linear[i]) * t + constant[i]);
    let first = i64::from(first as i32) - 1;
    (std::array::from_fn(|i| (first + i as i64).max(0).min(side as i64 - 1) as usize), weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_gives_the_scalar_sampler_s_pixels() {
        let noise = |x: u32, y: u32| {
            let mut random = fastrand::Rng::with_seed(u64::from(y * 1000 + x));
            [(); 4].map(|()| random.f32() * 1.4 - 0.2)
        };
        let frames =
            [(false, None), (false, Some([0.0; 4])), (false, Some([1.0; 4])), (true, Some([0.5; 4]))];
        for ((alpha, outside), is_16_bit) in
            frames.into_iter().flat_map(|frame| [(frame, false), (frame, true)])
        {
            for (width, height, keystone) in [(131, 40, 0.0), (131, 40, -0.004), (3, 2, 0.0)] {
                let whole = Picture::from_fn(Shape { width, height, alpha, is_16_bit }, noise);
                let mut warp = Warp::turning(whole.shape(), 17.0, (301, 83), outside);
                warp.matrix[2][0] = keystone;
                let shape = warp.apply(&whole.clone().into_source(), Filter::Smooth).unwrap().shape();
                let warped = |level| {
                    let mut result = Picture::new(shape);
                    by_layout!(whole.shape(), warp.fill(level, &whole, 0, &mut result));
                    result
                };
                let wanted = warped(Level::Scalar);
                for level in Level::supported() {
                    assert!(warped(level) == wanted, "{level:?}, {whole:?}, {outside:?}, {keystone}");
                }
            }
        }
    }
}
