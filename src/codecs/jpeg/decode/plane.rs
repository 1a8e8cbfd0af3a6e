//! One component: from its blocks to samples, at full size or smaller, and from those to full rows.

use super::paint::{Painter, Risk};
use super::small::CLIPPED_UNITS;
use crate::codecs::jpeg::header::{Component, Frame};
use crate::codecs::jpeg::quad;
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::simd::vectorised;

/// How much more harm fine detail does in chroma than in luma, as it drives channels out of range.
const CHROMA_RISK: u16 = 2;
/// The same for overshoot that a smaller block has and loses to clipping, which shifts its mean.
const CLIPPING_RISK: f32 = 20.0;

pub struct Plane {
    pub painter: Painter,
    /// Samples along a block's side: 8, 4, 2 or 1.
    pub side: usize,
    /// Samples in a row of a band, which is padded to whole groups, and its rows.
    pub stride: usize,
    pub rows: usize,
    /// Samples that lie in the picture.
    pub width: usize,
    pub height: usize,
    /// Pixels across and down for each sample.
    pub spread: (usize, usize),
}

impl Plane {
    /// For a picture shrunk by `factor`; none if a sample does not cover a whole number of pixels.
    pub fn new(frame: &Frame, component: &Component, steps: Steps, factor: usize) -> Option<Self> {
        let whole = |pixels: usize, blocks| pixels.is_multiple_of(8 * blocks).then(|| pixels / 8 / blocks);
        let mut spread = (whole(frame.unit().0, component.across)?, whole(frame.unit().1, component.down)?);
        let mut side = 8 / factor;
        // Chroma that is stored small has less shrinking to do.
        while side < 8 && spread.0 % 2 == 0 && spread.1 % 2 == 0 {
            (side, spread) = (side * 2, (spread.0 / 2, spread.1 / 2));
        }
        // At full size libjpeg's interpolation softens chroma, so even some that is kept is at risk.
        let (safe, weight) =
            if *component == frame.components[0] { (side, 1) } else { (side.div_ceil(2), CHROMA_RISK) };
        let risk = |at: usize| {
            if (at / 8).max(at % 8) < safe { 0 } else { (weight * steps[at].min(255)).cast_signed() }
        };
        let weights = (factor > 1).then(|| std::array::from_fn(|y| std::array::from_fn(|x| risk(8 * y + x))));
        let (width, height) = frame.samples(component);
        Some(Self {
            painter: Painter::new(&steps, weights, side),
            side,
            stride: frame.units().0.next_multiple_of(quad::LANES) * component.across * side,
            rows: component.down * side,
            width: (width * side).div_ceil(8),
            height: (height * side).div_ceil(8),
            spread,
        })
    }

    /// `risk` as a sum of squares over the pixels of the smaller picture.
    pub fn total(&self, risk: &Risk) -> f32 {
        let [detail, clipped] = [risk.detail as f32, risk.clipped as f32 / CLIPPED_UNITS];
        let a_sample = detail * (self.side * self.side) as f32 / 64.0 + CLIPPING_RISK * clipped;
        a_sample * (self.spread.0 * self.spread.1) as f32
    }

    /// The rows of samples that pixel row `y` is made from: its own, and the nearer of the two beside it.
    pub fn rows_for(&self, y: usize) -> [usize; 2] {
        let own = y / self.spread.1;
        match self.spread {
            (1 | 2, 2) if y.is_multiple_of(2) => [own, own.saturating_sub(1)],
            (1 | 2, 2) => [own, (own + 1).min(self.height - 1)],
            _ => [own, own],
        }
    }

    /// One value for each pixel of row `y`, interpolated and rounded as libjpeg does it.
    pub fn stretch<'a>(&self, y: usize, [own, beside]: [&'a [u8]; 2], scratch: &'a mut Scratch) -> &'a [u8] {
        if self.spread == (1, 1) {
            return own;
        }
        let Scratch { sums, row } = scratch;
        sums.resize(self.width + 2, 0);
        row.resize(self.width * self.spread.0, 0);
        let sums = sums.as_mut_slice();
        let row = row.as_mut_slice();
        vectorised(
            #[inline(always)]
            || {
                for ((sum, &own), &beside) in sums[1..].iter_mut().zip(own).zip(beside) {
                    *sum = 3 * u16::from(own) + u16::from(beside);
                }
                (sums[0], sums[self.width + 1]) = (sums[1], sums[self.width]);
                match self.spread {
                    (2, 1) => double(sums, [4, 8], row),
                    (2, 2) => double(sums, [8, 7], row),
                    (across, _) => {
                        for (pixels, sum) in row.chunks_mut(across).zip(&sums[1..]) {
                            pixels.fill(((sum + 1 + y as u16 % 2) / 4) as u8);
                        }
                    }
                }
            },
        );
        row
    }
}

/// Room for [`Plane::stretch`] to work in.
#[derive(Default)]
pub struct Scratch {
    sums: Vec<u16>,
    row: Vec<u8>,
}

/// Two pixels from each of `sums`, which are four times a sample and repeat at both ends.
#[inline(always)]
fn double(sums: &[u16], rounding: [u16; 2], row: &mut [u8]) {
    let neighbours = sums.iter().zip(&sums[1..]).zip(&sums[2..]);
    for (pair, ((before, own), after)) in row.as_chunks_mut().0.iter_mut().zip(neighbours) {
        let (left, right) = ((3 * own + before + rounding[0]) / 16, (3 * own + after + rounding[1]) / 16);
        *pair = (left | right << 8).to_le_bytes();
    }
}
