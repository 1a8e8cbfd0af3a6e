//! From a strip of RGB to tokens, with the arithmetic of libjpeg and so with its coefficients.

use libjpeg_turbo_rs::common::quant_table::ZIGZAG_ORDER;
use libjpeg_turbo_rs::encode::pipeline::compute_reciprocal;
use libjpeg_turbo_rs::simd::{self, EncoderSimdRoutines, QuantDivisors};

use super::tokens::Tokens;
use crate::codecs::jpeg::header::{Block, Frame};
use crate::codecs::jpeg::quality::Steps;
use crate::pixels::Picture;
use crate::pixels::simd::vectorised;

pub struct Quantiser<'a> {
    frame: &'a Frame,
    divisors: Vec<QuantDivisors>,
    kernels: EncoderSimdRoutines,
}

/// One component's samples for a row of units, repeating the picture's edges to fill it.
struct Plane {
    samples: Vec<u8>,
    stride: usize,
    /// Blocks across and down that hold some of the picture.
    blocks: (usize, usize),
}

impl<'a> Quantiser<'a> {
    /// `frame` is grey, 4:4:4 or 4:2:0.
    pub fn new(frame: &'a Frame, steps: &[Steps]) -> Self {
        Self { frame, divisors: steps.iter().map(divisors).collect(), kernels: simd::detect_encoder() }
    }

    /// `strip` starts at the top of a row of units.
    pub fn tokens(&self, strip: &Picture) -> Tokens {
        let side = self.frame.unit().0;
        let stride = self.frame.unit().0 * self.frame.units().0;
        let plane = |shrink: usize| Plane {
            samples: vec![0; stride * side / shrink / shrink],
            stride: stride / shrink,
            blocks: (0, 0),
        };
        let mut planes = [1, side / 8, side / 8].map(plane);
        let mut tokens = Tokens::default();
        for rows in strip.bytes().chunks(side * strip.shape().row_bytes()) {
            vectorised(
                #[inline(always)]
                || {
                    self.separate(rows, &mut planes);
                    self.quantise(&planes, &mut tokens);
                },
            );
        }
        tokens.finish()
    }

    #[inline(always)]
    fn separate(&self, rgb: &[u8], [luma, blue, red]: &mut [Plane; 3]) {
        let width = self.frame.width as usize;
        let stride = luma.stride;
        let shrink = luma.stride / blue.stride;
        let height = rgb.len() / 3 / width;
        let mut pairs = [vec![0; 2 * stride], vec![0; 2 * stride]];
        for y in 0..height.next_multiple_of(shrink) {
            let (row, [blues, reds]) = (y * stride..(y + 1) * stride, &mut pairs);
            let [cb, cr] = match shrink {
                1 => [&mut blue.samples[row.clone()], &mut red.samples[row.clone()]],
                _ => [&mut blues[y % 2 * stride..][..stride], &mut reds[y % 2 * stride..][..stride]],
            };
            let lumas = &mut luma.samples[row];
            self.kernels.rgb_to_ycbcr_row(&rgb[y.min(height - 1) * 3 * width..], lumas, cb, cr, width);
            for row in [lumas, cb, cr] {
                let last = row[width - 1];
                row[width..].fill(last);
            }
            if shrink == 2 && y % 2 == 1 {
                halve(blues, &mut blue.samples[y / 2 * blue.stride..]);
                halve(reds, &mut red.samples[y / 2 * red.stride..]);
            }
        }
        luma.fill_below(width, height);
        blue.fill_below(width.div_ceil(shrink), height.div_ceil(shrink));
        red.fill_below(width.div_ceil(shrink), height.div_ceil(shrink));
    }

    #[inline(always)]
    fn quantise(&self, planes: &[Plane; 3], tokens: &mut Tokens) {
        let layout = self.frame.blocks();
        let mut coefficients = [0; 64];
        let mut spare = [[0; 3]; 128];
        for unit in 0..self.frame.units().0 {
            for &(index, x, y) in &layout {
                let plane = &planes[index];
                let component = &self.frame.components[index];
                let x = unit * component.across + x;
                if x >= plane.blocks.0 || y >= plane.blocks.1 {
                    tokens.push_filler(index);
                    continue;
                }
                let divisors = &self.divisors[usize::from(component.table)];
                (self.kernels.fdct_quantize)(&mut plane.block(x, y), divisors, &mut coefficients);
                tokens.push(index, &coefficients, &mut spare);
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

    /// The samples of a block, centred on zero.
    #[inline(always)]
    fn block(&self, x: usize, y: usize) -> Block {
        let mut block = [0; 64];
        let samples = &self.samples[8 * (y * self.stride + x)..];
        for (y, row) in block.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let samples = &samples[y * self.stride..][..8];
            *row = std::array::from_fn(|x| i16::from(samples[x]) - 128);
        }
        block
    }
}

/// Averages two rows in squares of four, rounding down and up by turns so that no tint builds up.
#[inline(always)]
fn halve(rows: &[u8], halved: &mut [u8]) {
    let (upper, lower) = rows.split_at(rows.len() / 2);
    let sum = |pair: [u8; 2]| (u16::from_le_bytes(pair) >> 8) + (u16::from_le_bytes(pair) & 255);
    let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
    for (x, (mean, (&upper, &lower))) in halved.iter_mut().zip(squares).enumerate() {
        *mean = ((sum(upper) + sum(lower) + 1 + x as u16 % 2) / 4) as u8;
    }
}

/// The steps in the forms that the crate's kernels divide by. Its transform's values are eight times too large.
fn divisors(steps: &Steps) -> QuantDivisors {
    fn zigzag<T: Copy>(values: [T; 64]) -> [T; 64] {
        ZIGZAG_ORDER.map(|place| values[place])
    }
    let divisors = steps.map(|step| 8 * step);
    let parts = divisors.map(compute_reciprocal);
    let reciprocals = parts.map(|part| part.0);
    let corrections = parts.map(|part| part.1);
    let scales = parts.map(|part| part.2);
    let shifts = parts.map(|part| part.3);
    QuantDivisors {
        divisors,
        reciprocals,
        corrections,
        shifts,
        scales,
        divisors_zigzag: zigzag(divisors),
        reciprocals_zigzag: zigzag(reciprocals),
        corrections_zigzag: zigzag(corrections),
        shifts_zigzag: zigzag(shifts),
        scales_zigzag: zigzag(scales),
        // Only the floating-point transform reads these.
        float_divisors: [0.0; 64],
        float_divisors_zigzag: [0.0; 64],
    }
}
