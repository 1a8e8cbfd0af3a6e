//! From a strip of RGB to tokens, with the arithmetic of libjpeg and so with its coefficients.

use super::quantise::Quantiser;
use super::tokens::Tokens;
use crate::codecs::jpeg::header::Frame;
use crate::codecs::jpeg::quad::{self, Groups, PLACES, Slot};
use crate::codecs::jpeg::quality::Steps;
use crate::codecs::jpeg::ycbcr;
use crate::pixels::Picture;
use crate::pixels::simd::{Level, vectorised};

/// Groups that are separated at once, so that their samples stay in the first-level cache.
const TILE_GROUPS: usize = 8;

pub struct StripEncoder<'a> {
    frame: &'a Frame,
    quantisers: Vec<Quantiser>,
    slots: Vec<Slot>,
    level: Level,
}

/// One component's samples for a tile, centred on zero, and repeating the picture's edges to fill their blocks.
struct Plane {
    samples: Vec<i16>,
    stride: usize,
    /// Blocks across and down that hold some of the picture.
    blocks: (usize, usize),
}

/// Part of a row of units.
struct Tile {
    planes: [Plane; 3],
    /// Two rows of each chroma, before they are halved.
    pairs: [Vec<i16>; 2],
}

impl<'a> StripEncoder<'a> {
    /// `frame` is grey, 4:4:4 or 4:2:0.
    pub fn new(frame: &'a Frame, steps: &[Steps]) -> Self {
        let quantisers = steps.iter().map(Quantiser::new).collect();
        Self { frame, quantisers, slots: Groups::slots(frame), level: Level::current() }
    }

    /// `strip` starts at the top of a row of units.
    pub fn tokens(&self, strip: &Picture) -> Tokens {
        let side = self.frame.unit().0;
        let width = strip.width() as usize;
        let stride = TILE_GROUPS * quad::LANES * side;
        let plane = |shrink: usize| Plane {
            samples: vec![0; stride * side / shrink / shrink],
            stride: stride / shrink,
            blocks: (0, 0),
        };
        let mut tile =
            Tile { planes: [1, side / 8, side / 8].map(plane), pairs: [(); 2].map(|()| vec![0; 2 * stride]) };
        let mut group = Groups::new(self.frame, 1);
        let mut tokens = Tokens::with_room(strip.shape().pixels() / 4);
        for rows in strip.pixels::<u8, 3>().chunks(side * width) {
            for left in (0..width).step_by(stride) {
                let tile_width = stride.min(width - left);
                vectorised(
                    #[inline(always)]
                    || {
                        self.separate(rows, left, &mut tile);
                        self.tokenise(&tile.planes, tile_width.div_ceil(side), &mut group, &mut tokens);
                    },
                );
            }
        }
        tokens.finish()
    }

    /// Fills `tile` with `rows` from the column `left` on.
    #[inline(always)]
    fn separate(&self, rows: &[[u8; 3]], left: usize, tile: &mut Tile) {
        let Tile { planes: [luma, blue, red], pairs: [blues, reds] } = tile;
        let stride = luma.stride;
        let shrink = luma.stride / blue.stride;
        let width = stride.min(self.frame.width as usize - left);
        let height = rows.len() / self.frame.width as usize;
        for y in 0..height.next_multiple_of(shrink) {
            let row = y * stride..(y + 1) * stride;
            let [cb, cr] = match shrink {
                1 => [&mut blue.samples[row.clone()], &mut red.samples[row.clone()]],
                _ => [&mut blues[y % 2 * stride..][..stride], &mut reds[y % 2 * stride..][..stride]],
            };
            let lumas = &mut luma.samples[row];
            let pixels = &rows[y.min(height - 1) * self.frame.width as usize + left..];
            ycbcr::separate(self.level, pixels, [&mut lumas[..width], &mut cb[..width], &mut cr[..width]]);
            for row in [lumas, cb, cr] {
                let last = row[width - 1];
                row[width..width.next_multiple_of(8 * shrink)].fill(last);
            }
            if shrink == 2 && y % 2 == 1 {
                ycbcr::halve(self.level, blues, &mut blue.samples[y / 2 * blue.stride..][..blue.stride]);
                ycbcr::halve(self.level, reds, &mut red.samples[y / 2 * red.stride..][..red.stride]);
            }
        }
        luma.fill_below(width, height);
        blue.fill_below(width.div_ceil(shrink), height.div_ceil(shrink));
        red.fill_below(width.div_ceil(shrink), height.div_ceil(shrink));
    }

    /// Adds the first `units` units of a tile to `tokens`. `group` is room to work in.
    #[inline(always)]
    fn tokenise(&self, planes: &[Plane; 3], units: usize, group: &mut Groups, tokens: &mut Tokens) {
        let blocks_each = self.slots.len() / quad::LANES;
        let mut masks = [[0; quad::LANES]; 6];
        for first in (0..units).step_by(quad::LANES) {
            let column = |slot: &Slot| first * self.frame.components[slot.component].across + slot.x;
            for slot in self.slots.iter().filter(|slot| slot.lane == 0) {
                let Plane { samples, stride, .. } = &planes[slot.component];
                let quantiser = &self.quantisers[usize::from(self.frame.components[slot.component].table)];
                let samples = &samples[8 * (slot.y * stride + column(slot))..];
                masks[slot.quad] =
                    quantiser.fill(self.level, samples, *stride, &mut group.quads_mut(0)[slot.quad]);
            }
            let values = group.values_mut(0);
            let is_inside = |slot: &Slot| {
                let (across, down) = planes[slot.component].blocks;
                column(slot) < across && slot.y < down
            };
            // The group's last unit reaches furthest.
            let all_inside = self.slots[self.slots.len() - blocks_each..].iter().all(is_inside);
            for slot in self.slots.iter().take((units - first) * blocks_each) {
                if !all_inside && !is_inside(slot) {
                    tokens.push_filler(slot.component);
                    continue;
                }
                let block = slot.block(values);
                tokens.push(
                    slot.component,
                    masks[slot.quad][slot.lane],
                    #[inline(always)]
                    |position| block[usize::from(PLACES[position])],
                );
            }
        }
    }
}

impl Plane {
    /// Notes how many samples are in the picture, and repeats their last row.
    fn fill_below(&mut self, width: usize, height: usize) {
        self.blocks = (width.div_ceil(8), height.div_ceil(8));
        for y in height..8 * self.blocks.1 {
            self.samples.copy_within((y - 1) * self.stride..y * self.stride, y * self.stride);
        }
    }
}
