//! The pixels around a hole, laid out so that several donors can be rated at once, one to each lane.

use super::Surround;
use super::membrane::Premultiplied;
use crate::pixels::Rect;

/// One pixel for each of `L` donors.
#[derive(Clone, Copy)]
pub struct Pixels<const L: usize> {
    /// 1 where there is a pixel, and 0 where the colour means nothing.
    pub found: [f32; L],
    pub colour: [[f32; L]; 4],
}

impl Pixels<1> {
    #[inline(always)]
    pub fn one(pixel: Option<Premultiplied>) -> Self {
        let [red, green, blue, alpha] = pixel.unwrap_or_default();
        Self { found: [f32::from(pixel.is_some())], colour: [[red], [green], [blue], [alpha]] }
    }
}

impl<const L: usize> Pixels<L> {
    #[inline(always)]
    pub fn repeated([red, green, blue, alpha]: Premultiplied) -> Self {
        Self { found: [1.0; L], colour: [[red; L], [green; L], [blue; L], [alpha; L]] }
    }

    /// The difference, found where both are.
    #[inline(always)]
    pub fn less(mut self, other: &Self) -> Self {
        for lane in 0..L {
            self.found[lane] *= other.found[lane];
        }
        for (own, other) in self.colour.iter_mut().zip(&other.colour) {
            for lane in 0..L {
                own[lane] -= other[lane];
            }
        }
        self
    }
}

/// Running sums of colours, over all channels.
pub struct Moments<const L: usize> {
    pub counts: [f32; L],
    sums: [[f32; L]; 4],
    squares: [f32; L],
}

impl<const L: usize> Moments<L> {
    pub const EMPTY: Self = Self { counts: [0.0; L], sums: [[0.0; L]; 4], squares: [0.0; L] };

    #[inline(always)]
    pub fn add(&mut self, pixels: &Pixels<L>) {
        let mut squares = [0.0; L];
        for (sums, values) in self.sums.iter_mut().zip(&pixels.colour) {
            for lane in 0..L {
                let value = values[lane] * pixels.found[lane];
                sums[lane] += value;
                squares[lane] += value * value;
            }
        }
        for (lane, square) in squares.into_iter().enumerate() {
            self.counts[lane] += pixels.found[lane];
            self.squares[lane] += square;
        }
    }

    #[inline(always)]
    pub fn mean(&self) -> Pixels<L> {
        let colour =
            self.sums.map(|sums| std::array::from_fn(|lane| sums[lane] / self.counts[lane].max(1.0)));
        Pixels { found: [1.0; L], colour }
    }

    pub fn mean_square(&self, lane: usize) -> f32 {
        self.squares[lane] / self.counts[lane].max(1.0)
    }

    pub fn variance(&self, lane: usize) -> f32 {
        let means = self.sums.iter().map(|sums| sums[lane] / self.counts[lane].max(1.0));
        (self.mean_square(lane) - means.map(|mean| mean * mean).sum::<f32>()).max(0.0)
    }
}

/// A box of pixels as planes, with the columns of each row sorted so that those `step` apart lie side by side.
pub struct Planes {
    left: i32,
    top: i32,
    /// The place in a row of each column.
    columns: Vec<usize>,
    /// Whether each pixel is found, and its four channels.
    planes: [Vec<f32>; 5],
}

impl Planes {
    /// For `bounds` and `margin` more on each side, which may lie off the picture.
    pub fn new(surround: Surround, bounds: Rect, margin: u32, step: usize) -> Self {
        let run = ((bounds.width + 2 * margin) as usize).div_ceil(step);
        let columns: Vec<usize> = (0..run * step).map(|x| x % step * run + x / step).collect();
        let (left, top) = (bounds.x as i32 - margin as i32, bounds.y as i32 - margin as i32);
        let length = columns.len() * (bounds.height + 2 * margin) as usize;
        let mut planes = [(); 5].map(|()| vec![0.0; length]);
        for (y, start) in (top..).zip((0..length).step_by(columns.len())) {
            for (x, column) in (left..).zip(&columns) {
                if let Some([red, green, blue, alpha]) = surround.get((0, 0), (x, y)) {
                    for (plane, value) in planes.iter_mut().zip([1.0, red, green, blue, alpha]) {
                        plane[start + column] = value;
                    }
                }
            }
        }
        Self { left, top, columns, planes }
    }

    /// The pixel at `x`, `y`, and those that follow it a step apart.
    #[inline(always)]
    pub fn get<const L: usize>(&self, x: i32, y: i32) -> Pixels<L> {
        let start = (y - self.top) as usize * self.columns.len() + self.columns[(x - self.left) as usize];
        let mut lanes = [[0.0; L]; 5];
        for (lanes, plane) in lanes.iter_mut().zip(&self.planes) {
            lanes.copy_from_slice(&plane[start..start + L]);
        }
        let [found, colour @ ..] = lanes;
        Pixels { found, colour }
    }
}
