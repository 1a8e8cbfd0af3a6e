//! What a viewer shows between frames, and which of its pixels the next frame has to paint.

use rayon::prelude::*;

use crate::codecs::write::palette::{CLEAR, Rgba};
use crate::pixels::{Picture, Rect, Shape};

/// The side of the blocks in which noise is told from motion.
const BLOCK: usize = 8;
/// How far a still block's mean may drift in any channel, in levels.
const MAX_DRIFT: f32 = 1.25;
/// In a still block, a pixel whose squared change is this many times the noise is painted anyway.
const OUTLIER: f32 = 6.0;

pub struct Screen {
    width: usize,
    shown: Vec<Rgba>,
    /// The source colour that each shown pixel stands for. Comparing with this, and not with the last
    /// frame, keeps slow changes from slipping through.
    source: Vec<Rgba>,
}

/// The part of the screen that one frame covers, row by row.
pub struct Patch {
    pub rect: Rect,
    /// The colour to paint, or [`CLEAR`] where the screen is right already.
    pub wanted: Vec<Rgba>,
    pub shown: Vec<Rgba>,
}

impl Screen {
    pub fn new(shape: Shape) -> Self {
        let blank = vec![CLEAR; shape.pixels()];
        Self { width: shape.width as usize, shown: blank.clone(), source: blank }
    }

    /// What has to be painted to show `picture`, in a box that holds at least `cover`. Blocks that differ
    /// by no more than a mean squared `noise` are left as they are, so that still areas do not flicker.
    pub fn patch(&self, picture: &Picture, noise: f32, cover: Option<Rect>) -> Patch {
        let mut wanted = picture.pixels::<u8, 4>().to_vec();
        let band = self.width * BLOCK;
        wanted.par_chunks_mut(band).zip(self.source.par_chunks(band)).for_each(|(wanted, source)| {
            for left in (0..self.width).step_by(BLOCK) {
                let columns = left..(left + BLOCK).min(self.width);
                let block = wanted.chunks(self.width).zip(source.chunks(self.width));
                let block = block.map(|(new, old)| (&new[columns.clone()], &old[columns.clone()]));
                let tolerance = if noise > 0.0 && is_still(block, noise) { noise * OUTLIER } else { 0.0 };
                for (new, old) in wanted.chunks_mut(self.width).zip(source.chunks(self.width)) {
                    for (new, &old) in new[columns.clone()].iter_mut().zip(&old[columns.clone()]) {
                        if *new == old || (tolerance > 0.0 && distance(*new, old) <= tolerance) {
                            *new = CLEAR;
                        }
                    }
                }
            }
        });
        let changed = bounds(self.width, wanted.len(), |at| wanted[at] != CLEAR);
        let rect = changed.into_iter().chain(cover).reduce(Rect::union).unwrap_or(Rect::between(0, 0, 1, 1));
        let cut = |pixels: &[Rgba]| self.rows(rect).map(|row| &pixels[row]).collect::<Vec<_>>().concat();
        Patch { rect, wanted: cut(&wanted), shown: cut(&self.shown) }
    }

    /// Records that `patch` was painted with `indices` into `colours`.
    pub fn paint(&mut self, patch: &Patch, indices: &[u8], colours: &[Rgba], transparent: Option<u8>) {
        let width = patch.rect.width as usize;
        for (row, (wanted, indices)) in
            self.rows(patch.rect).zip(patch.wanted.chunks(width).zip(indices.chunks(width)))
        {
            for (at, (&wanted, &index)) in row.zip(wanted.iter().zip(indices)) {
                if wanted != CLEAR {
                    self.source[at] = wanted;
                    if Some(index) != transparent {
                        self.shown[at] = colours[usize::from(index)];
                    }
                }
            }
        }
    }

    /// Records that a frame's disposal cleared `rect`.
    pub fn clear(&mut self, rect: Rect) {
        for row in self.rows(rect) {
            self.shown[row.clone()].fill(CLEAR);
            self.source[row].fill(CLEAR);
        }
    }

    fn rows(&self, rect: Rect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let width = self.width;
        rect.rows()
            .map(move |y| y as usize * width + rect.x as usize)
            .map(move |at| at..at + rect.width as usize)
    }
}

/// The box around the pixels that are solid in `before` and clear in `after`.
pub fn uncovered(before: &Picture, after: &Picture) -> Option<Rect> {
    let old = before.pixels::<u8, 4>();
    let new = after.pixels::<u8, 4>();
    bounds(before.width() as usize, old.len(), |at| new[at][3] < old[at][3])
}

/// The squared distance between two colours. A clear one is far from every solid one.
#[inline(always)]
pub fn distance(a: Rgba, b: Rgba) -> f32 {
    (0..4).map(|channel| (i32::from(a[channel]) - i32::from(b[channel])).pow(2)).sum::<i32>() as f32
}

/// Whether the rows of a block differ by noise alone: little, and as much up as down.
fn is_still<'a>(rows: impl Iterator<Item = (&'a [Rgba], &'a [Rgba])>, noise: f32) -> bool {
    let mut drift = [0; 4];
    let mut squares = 0;
    let mut count = 0.0;
    for (new, old) in rows {
        count += new.len() as f32;
        if new == old {
            continue;
        }
        for (new, old) in new.iter().zip(old) {
            for channel in 0..4 {
                let change = i32::from(new[channel]) - i32::from(old[channel]);
                drift[channel] += change;
                squares += change * change;
            }
        }
    }
    // Noise cancels less well in the smaller blocks at the picture's edges.
    let max_drift = MAX_DRIFT * BLOCK as f32 * f32::sqrt(count);
    squares as f32 <= noise * count && drift.iter().all(|sum| sum.abs() as f32 <= max_drift)
}

/// The box around the pixels, of `count` in rows of `width`, for which `test` holds.
fn bounds(width: usize, count: usize, test: impl Fn(usize) -> bool) -> Option<Rect> {
    let span = |y: usize| {
        let left = (0..width).find(|x| test(y * width + x))?;
        let right = (left..width).rfind(|x| test(y * width + x))?;
        Some(Rect::between(left as u32, y as u32, right as u32 + 1, y as u32 + 1))
    };
    (0..count / width).filter_map(span).reduce(Rect::union)
}
