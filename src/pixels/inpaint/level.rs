//! One level of the pyramid that inpainting works on: colour and texture for each cell.

use image::GrayImage;
use imageproc::distance_transform::{Norm, distance_transform_mut};
use rayon::prelude::*;

use crate::pixels::{Mask, Picture, Sample, luma, zeroed};

/// Premultiplied RGBA, then the mean horizontal and vertical gradient at a fine and at a coarse scale.
/// The gradients survive halving, so a coarse level can still tell gravel from smooth grey.
pub type Features = [f32; 8];

pub const FINE_TEXTURE: usize = 4;
pub const COARSE_TEXTURE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Known,
    /// It stands for pixels both in and out of the hole, and has the colour of those outside.
    Partial,
    Hole,
}

pub struct Level {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<[u16; 8]>,
    pub states: Vec<State>,
}

#[inline(always)]
pub fn unpack(cell: &[u16; 8]) -> Features {
    std::array::from_fn(|channel| cell[channel].unit())
}

#[inline(always)]
pub fn mix<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// The squared distance between two colours.
#[inline(always)]
pub fn difference<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    (0..4).map(|channel| (a[channel] - b[channel]).powi(2)).sum()
}

/// One pixel of a picture, premultiplied and with no texture.
#[inline(always)]
pub fn features_at(picture: &Picture, x: usize, y: usize) -> Features {
    let [red, green, blue, alpha] = picture.get(x as u32, y as u32);
    [red * alpha, green * alpha, blue * alpha, alpha, 0.0, 0.0, 0.0, 0.0]
}

impl Level {
    /// `picture` with one cell for each square of `scale` pixels a side.
    pub fn of(picture: &Picture, hole: &Mask, scale: usize) -> Self {
        let size = (hole.width as usize, hole.height as usize);
        let mut level = Self::reduce(size, scale, |x, y| {
            let state = if hole.weights[y * size.0 + x] > 0 { State::Hole } else { State::Known };
            (features_at(picture, x, y), state)
        });
        level.measure_texture(FINE_TEXTURE);
        level
    }

    pub fn halved(&self) -> Self {
        Self::reduce((self.width, self.height), 2, |x, y| (self.get(x, y), self.state(x, y)))
    }

    fn reduce(
        from: (usize, usize),
        scale: usize,
        at: impl Fn(usize, usize) -> (Features, State) + Sync,
    ) -> Self {
        let width = from.0.div_ceil(scale);
        let height = from.1.div_ceil(scale);
        let mut cells: Vec<[u16; 8]> = zeroed(width * height);
        let mut states = vec![State::Known; width * height];
        let rows = cells.par_chunks_mut(width).zip(states.par_chunks_mut(width));
        rows.enumerate().for_each(|(row, (cells, states))| {
            for (column, (cell, state)) in cells.iter_mut().zip(states).enumerate() {
                let mut sum = [0.0; 8];
                let mut count = 0.0_f32;
                for y in row * scale..((row + 1) * scale).min(from.1) {
                    for x in column * scale..((column + 1) * scale).min(from.0) {
                        let (features, child) = at(x, y);
                        if child != State::Known {
                            *state = State::Partial;
                        }
                        if child != State::Hole {
                            sum = std::array::from_fn(|channel| sum[channel] + features[channel]);
                            count += 1.0;
                        }
                    }
                }
                if count == 0.0 {
                    *state = State::Hole;
                }
                let gain = count.max(1.0).recip();
                *cell = std::array::from_fn(|channel| u16::from_unit(sum[channel] * gain));
            }
        });
        Self { width, height, cells, states }
    }

    /// Stores this level's horizontal and vertical gradients in `channel` and the next.
    pub fn measure_texture(&mut self, channel: usize) {
        let (width, height, states) = (self.width, self.height, &self.states);
        let lightness = |cell: &[u16; 8]| luma(cell[0].level(), cell[1].level(), cell[2].level());
        let lumas: Vec<f32> = self.cells.par_iter().map(lightness).collect();
        self.cells.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            for (x, cell) in row.iter_mut().enumerate() {
                let own = y * width + x;
                let gradient = |step: usize, has_next: bool, has_previous: bool| {
                    if has_next && states[own + step] != State::Hole {
                        lumas[own + step] - lumas[own]
                    } else if has_previous && states[own - step] != State::Hole {
                        lumas[own - step] - lumas[own]
                    } else {
                        0.0
                    }
                };
                cell[channel] = u16::nearest(gradient(1, x + 1 < width, x > 0).abs());
                cell[channel + 1] = u16::nearest(gradient(width, y + 1 < height, y > 0).abs());
            }
        });
    }

    #[inline(always)]
    pub fn get(&self, x: usize, y: usize) -> Features {
        unpack(&self.cells[y * self.width + x])
    }

    #[inline(always)]
    pub fn state(&self, x: usize, y: usize) -> State {
        self.states[y * self.width + x]
    }

    /// Interpolates at a pixel of a picture that is `scale` times as large.
    pub fn enlarged(&self, x: usize, y: usize, scale: usize) -> Features {
        let along = |at: usize, side: usize| {
            let place = ((at as f32 + 0.5) / scale as f32 - 0.5).clamp(0.0, (side - 1) as f32);
            (place as usize, (place as usize + 1).min(side - 1), place.fract())
        };
        let (left, right, across) = along(x, self.width);
        let (top, bottom, down) = along(y, self.height);
        let row = |y| mix(self.get(left, y), self.get(right, y), across);
        mix(row(top), row(bottom), down)
    }

    /// For each cell, the chessboard distance to the nearest one outside the hole, up to 255.
    pub fn clearance(&self) -> Vec<u8> {
        let mut known = GrayImage::new(self.width as u32, self.height as u32);
        known
            .iter_mut()
            .zip(&self.states)
            .for_each(|(known, &state)| *known = u8::from(state != State::Hole));
        distance_transform_mut(&mut known, Norm::LInf);
        known.into_raw()
    }

    /// This level and its halvings, down to the first whose hole has at most `cells`.
    pub fn pyramid(self, cells: usize) -> Vec<Self> {
        let is_large =
            |level: &Self| level.states.iter().filter(|&&state| state == State::Hole).count() > cells;
        std::iter::successors(Some(self), |level| is_large(level).then(|| level.halved())).collect()
    }

    /// The places of the cells in the hole, row by row.
    pub fn holes(&self) -> Vec<(usize, usize)> {
        let indices = (0..self.states.len()).filter(|&index| self.states[index] == State::Hole);
        indices.map(|index| (index % self.width, index / self.width)).collect()
    }

    /// Sets each cell of the hole to what `value` makes of this level as it was before.
    pub fn update_hole(&mut self, value: impl Fn(&Self, usize, usize) -> Features + Sync) {
        let new_row = |y: usize| -> Vec<[u16; 8]> {
            let columns = (0..self.width).filter(|&x| self.state(x, y) == State::Hole);
            columns.map(|x| value(self, x, y).map(u16::from_unit)).collect()
        };
        let rows: Vec<_> = (0..self.height).into_par_iter().map(new_row).collect();
        let targets = self.cells.iter_mut().zip(&self.states).filter(|(_, state)| **state == State::Hole);
        targets.zip(rows.into_iter().flatten()).for_each(|((cell, _), new)| *cell = new);
    }
}
