//! Pixels picked evenly from a picture. Unlike a reduced copy, they keep its clipping and contrast.

use std::ops::Range;

use crate::base::error::Result;
use crate::pixels::{Mask, Picture, Rect, Shape, Source, Space, gather, luma};

/// Enough pixels to place the ends of the range to one in ten thousand.
pub const SPOTS: u32 = 80_000;
/// A channel above this level is clipped, as far as compression lets one tell.
pub const CLIPPED: f32 = 0.983;

#[derive(Clone)]
pub struct Sample {
    /// The spots lie in rows of this length, as in the picture.
    pub width: usize,
    pub spots: Vec<Spot>,
}

#[derive(Clone, Copy)]
pub struct Spot {
    /// Encoded, in the picture's colour space.
    pub colour: [f32; 3],
    pub alpha: f32,
    /// How much the region selects it, from 0 to 1.
    pub selected: f32,
}

impl Spot {
    #[inline]
    pub fn weight(self) -> f32 {
        self.alpha * self.selected
    }

    #[inline]
    pub fn light(self, space: &Space) -> [f32; 3] {
        [0, 1, 2].map(|c| space.decode_light(c, self.colour[c]))
    }

    #[inline]
    pub fn luma(self) -> f32 {
        luma(self.colour[0], self.colour[1], self.colour[2])
    }

    #[inline]
    pub fn strongest(self) -> f32 {
        self.colour[0].max(self.colour[1]).max(self.colour[2])
    }

    #[inline]
    pub fn weakest(self) -> f32 {
        self.colour[0].min(self.colour[1]).min(self.colour[2])
    }
}

impl Sample {
    /// About `count` pixels from within `bounds`, or all of them if there are no more.
    pub fn of(picture: &Picture, bounds: Rect, region: Option<&Mask>, count: u32) -> Self {
        let spacing = (bounds.area() as f64 / f64::from(count)).sqrt().max(1.0);
        let cells = |start: u32, side: u32| -> Vec<Range<u32>> {
            let count = (f64::from(side) / spacing).ceil() as u64;
            let edge = |cell: u64| start + (cell * u64::from(side) / count) as u32;
            (0..count).map(|cell| edge(cell)..edge(cell + 1)).collect()
        };
        let columns = cells(bounds.x, bounds.width);
        let rows = cells(bounds.y, bounds.height);
        // Each comes from anywhere in its cell, so that no pattern can line up with the grid.
        let mut random = fastrand::Rng::with_seed(1);
        let mut spots = Vec::with_capacity(columns.len() * rows.len());
        for row in &rows {
            for column in &columns {
                let x = random.u32(column.clone());
                let y = random.u32(row.clone());
                let [red, green, blue, alpha] = picture.get(x, y);
                let selected = region.map_or(1.0, |mask| mask.get(x, y));
                spots.push(Spot { colour: [red, green, blue], alpha, selected });
            }
        }
        Self { width: columns.len(), spots }
    }

    /// A sample of all of `picture`, or of the box around `region`.
    pub fn of_region(picture: &Picture, region: Option<&Mask>, count: u32) -> Self {
        let bounds = region.and_then(|mask| mask.bounds_above(0)).unwrap_or(picture.shape().bounds());
        Self::of(picture, bounds, region, count)
    }

    /// The sample that an operation measures before it acts.
    pub fn of_source(source: &Source, region: Option<&Mask>) -> Result<Self> {
        Ok(Self::of_region(gather(source)?.as_ref(), region, SPOTS))
    }

    /// The spots as a picture whose alpha is their weight.
    pub fn to_picture(&self) -> Picture {
        let shape = Shape { is_16_bit: true, ..Shape::rgba8(self.width as u32, self.height() as u32) };
        Picture::from_fn(shape, |x, y| {
            let spot = self.spots[y as usize * self.width + x as usize];
            [spot.colour[0], spot.colour[1], spot.colour[2], spot.weight()]
        })
    }

    /// This sample, which is in `space`, as it is displayed.
    #[must_use]
    pub fn in_srgb(mut self, space: &Space) -> Self {
        if !space.is_srgb() {
            let mut picture = self.to_picture();
            space.convert_to_srgb(&mut picture);
            for (spot, pixel) in self.spots.iter_mut().zip(picture.pixels::<u16, 4>()) {
                spot.colour = [0, 1, 2].map(|c| f32::from(pixel[c]) / f32::from(u16::MAX));
            }
        }
        self
    }

    /// Each square of `side` spots as one. Part squares at the right and the bottom are left out.
    #[must_use]
    pub fn averaged(&self, side: usize) -> Self {
        let side = side.min(self.width).min(self.height()).max(1);
        let width = self.width / side;
        let square = |index: usize| {
            let corner = (index / width * self.width + index % width) * side;
            let spots = (0..side * side).map(|at| self.spots[corner + at / side * self.width + at % side]);
            let total: f32 = spots.clone().map(Spot::weight).sum();
            let sum = |c: usize| spots.clone().map(|spot| spot.colour[c] * spot.weight()).sum::<f32>();
            let colour = [0, 1, 2].map(|c| sum(c) / total.max(f32::MIN_POSITIVE));
            Spot { colour, alpha: total / (side * side) as f32, selected: 1.0 }
        };
        Self { width, spots: (0..width * (self.height() / side)).map(square).collect() }
    }

    pub fn height(&self) -> usize {
        self.spots.len() / self.width
    }

    /// The spots whose place, as shares of the width and the height, passes `keep`.
    pub fn part(&self, keep: impl Fn(f32, f32) -> bool) -> impl Iterator<Item = Spot> {
        let (width, height) = (self.width, self.height());
        let share = |at: usize, side: usize| (at as f32 + 0.5) / side as f32;
        self.spots.iter().enumerate().filter_map(move |(index, &spot)| {
            keep(share(index % width, width), share(index / width, height)).then_some(spot)
        })
    }

    /// The same spots as a sample of one column.
    #[must_use]
    pub fn zone(&self, keep: impl Fn(f32, f32) -> bool) -> Self {
        Self { width: 1, spots: self.part(keep).collect() }
    }

    /// The spots along the four sides.
    #[must_use]
    pub fn rim(&self) -> Self {
        self.zone(|x, y| x.min(y) < 0.03 || x.max(y) > 0.97)
    }

    /// Each spot with the one `distance` to its right, then with the one as far below.
    pub fn pairs(&self, distance: usize) -> impl Iterator<Item = (Spot, Spot)> {
        let rows = self.spots.chunks(self.width);
        let across = rows.flat_map(move |row| row.iter().zip(row.iter().skip(distance)));
        let down = self.spots.iter().zip(self.spots.iter().skip(distance * self.width));
        across.chain(down).map(|(&from, &to)| (from, to))
    }

    /// The weighted mean of a measure of each spot; 0 if nothing is visible.
    pub fn mean(&self, measure: impl Fn(Spot) -> f32) -> f32 {
        let (sum, total) = self.spots.iter().fold((0.0, 0.0), |(sum, total), &spot| {
            (sum + f64::from(measure(spot) * spot.weight()), total + f64::from(spot.weight()))
        });
        (sum / total.max(f64::MIN_POSITIVE)) as f32
    }

    /// The mean and the standard deviation of a measure.
    pub fn spread(&self, measure: impl Fn(Spot) -> f32) -> [f32; 2] {
        let mean = self.mean(&measure);
        [mean, self.mean(|spot| (measure(spot) - mean).powi(2)).sqrt()]
    }

    /// The share of the picture, from 0 to 1, that passes `test`.
    pub fn share(&self, test: impl Fn(Spot) -> bool) -> f32 {
        self.mean(|spot| f32::from(test(spot)))
    }
}
