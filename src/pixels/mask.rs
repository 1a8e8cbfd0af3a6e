//! How much each pixel of a picture is selected.

use rayon::prelude::*;

use super::{Picture, Rect, Rows, Sample, Shape, by_layout, map_strips, strip_rows, zeroed};
use crate::base::error::Result;

/// One weight a pixel, from 0 (untouched) to 255 (wholly selected).
#[derive(Clone, PartialEq)]
pub struct Mask {
    pub width: u32,
    pub height: u32,
    pub weights: Vec<u8>,
}

impl Mask {
    /// The least weight of a pixel that is at least half selected.
    pub const HALF: u8 = 128;

    /// A mask that selects nothing.
    pub fn empty(width: u32, height: u32) -> Self {
        Self { width, height, weights: zeroed(width as usize * height as usize) }
    }

    /// Builds a mask on all cores from weights on the scale 0 to 1.
    pub fn from_fn(width: u32, height: u32, weight_at: impl Fn(u32, u32) -> f32 + Sync) -> Self {
        let mut weights = zeroed(width as usize * height as usize);
        weights.par_chunks_mut(width as usize).enumerate().for_each(|(y, row)| {
            for (x, weight) in row.iter_mut().enumerate() {
                *weight = u8::from_unit(weight_at(x as u32, y as u32));
            }
        });
        Self { width, height, weights }
    }

    /// Builds a mask on all cores from each pixel's place and its RGBA, on the scale 0 to 1.
    pub fn from_pixels(source: &dyn Rows, weight: impl Fn(u32, u32, [f32; 4]) -> f32 + Sync) -> Result<Self> {
        fn weigh<T: Sample, const N: usize>(
            strip: &Picture,
            top: u32,
            weight: &impl Fn(u32, u32, [f32; 4]) -> f32,
        ) -> Vec<u8> {
            let width = strip.width() as usize;
            let mut weights = vec![0; strip.shape().pixels()];
            for ((weights, pixels), y) in
                weights.chunks_mut(width).zip(strip.pixels::<T, N>().chunks(width)).zip(top..)
            {
                for (x, (own, pixel)) in weights.iter_mut().zip(pixels).enumerate() {
                    let alpha = if N == 4 { pixel[N - 1].unit() } else { 1.0 };
                    *own = u8::from_unit(weight(
                        x as u32,
                        y,
                        [pixel[0].unit(), pixel[1].unit(), pixel[2].unit(), alpha],
                    ));
                }
            }
            weights
        }
        let shape = source.shape();
        let strips = map_strips(shape.height, strip_rows(source, 1), |rows| {
            Ok(by_layout!(shape, weigh(&source.read(rows.clone())?, rows.start, &weight)))
        })?;
        Ok(Self { width: shape.width, height: shape.height, weights: strips.concat() })
    }

    #[inline]
    pub fn row(&self, y: u32) -> &[u8] {
        &self.weights[y as usize * self.width as usize..][..self.width as usize]
    }

    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [u8] {
        &mut self.weights[y as usize * self.width as usize..][..self.width as usize]
    }

    /// The box of the whole mask.
    pub fn bounds(&self) -> Rect {
        Rect::between(0, 0, self.width, self.height)
    }

    /// A copy of the part within `rect`, which must lie inside the mask.
    #[must_use]
    pub fn crop(&self, rect: Rect) -> Self {
        let rows: Vec<&[u8]> =
            rect.rows().map(|y| &self.row(y)[rect.x as usize..rect.right() as usize]).collect();
        Self { width: rect.width, height: rect.height, weights: rows.concat() }
    }

    /// One weight on the scale 0 to 1.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> f32 {
        self.row(y)[x as usize].unit()
    }

    /// The smallest box around every weight above `floor`; none if there is no such weight.
    pub fn bounds_above(&self, floor: u8) -> Option<Rect> {
        let span = |y: u32| {
            let row = self.row(y);
            row.iter().copied().max().filter(|&most| most > floor)?;
            let left = row.iter().position(|&weight| weight > floor)?;
            let right = row.iter().rposition(|&weight| weight > floor)?;
            Some(Rect::between(left as u32, y, right as u32 + 1, y + 1))
        };
        (0..self.height).into_par_iter().filter_map(span).reduce_with(Rect::union)
    }

    /// The selected share of the picture, from 0 to 1.
    pub fn coverage(&self) -> f64 {
        let sum: u64 = self.weights.iter().map(|&weight| u64::from(weight)).sum();
        sum as f64 / 255.0 / self.weights.len() as f64
    }

    #[must_use]
    pub fn inverted(mut self) -> Self {
        self.weights.iter_mut().for_each(|weight| *weight = !*weight);
        self
    }

    /// Wholly selects each pixel whose weight is at least `least`, and drops the others.
    #[must_use]
    pub fn hardened(mut self, least: u8) -> Self {
        self.weights.iter_mut().for_each(|weight| *weight = if *weight >= least { u8::MAX } else { 0 });
        self
    }

    /// Sets each weight to what `combine` makes of it and the weight in `other`, which has the same size.
    pub fn combine(&mut self, other: &Self, combine: impl Fn(u8, u8) -> u8) {
        self.weights
            .iter_mut()
            .zip(&other.weights)
            .for_each(|(weight, &other)| *weight = combine(*weight, other));
    }

    /// The mask as a grey picture, white where selected.
    pub fn to_picture(&self) -> Picture {
        let samples: Vec<[u8; 3]> = self.weights.iter().map(|&weight| [weight; 3]).collect();
        Picture::from_samples(Shape::rgb8(self.width, self.height), samples.into_flattened())
    }
}
