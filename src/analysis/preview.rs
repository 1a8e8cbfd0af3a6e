//! The small sRGB picture that an agent looks at, reduced from the same strips that fill a frame.

use crate::base::error::Result;
use crate::pixels::blur::{premultiplied, straight};
use crate::pixels::simd::vectorised;
use crate::pixels::{Picture, Sample, Shape, Source, Space, by_layout, map_rows, resample};

/// Vision models take this size without shrinking it, so its coordinates map back exactly.
pub const LONG_SIDE: u32 = 1024;

/// How a picture of one shape becomes its preview.
#[derive(Clone, Copy)]
pub struct Reduction {
    /// Each square of this side becomes one pixel. Strips must start at multiples of it.
    pub factor: u32,
    reduced: Shape,
    pub shape: Shape,
}

impl Reduction {
    pub fn new(whole: Shape) -> Self {
        // Averaging whole squares is nearly free, so it serves alone if it lands near the full size.
        const NEAR_ENOUGH: u32 = 960;
        let long = whole.long_side();
        let enough = long.div_ceil(LONG_SIDE);
        let factor = if enough == 1 || long / enough >= NEAR_ENOUGH { enough } else { enough - 1 };
        let (width, height) = (whole.width.div_ceil(factor), whole.height.div_ceil(factor));
        let reduced = Shape { width, height, alpha: whole.alpha, is_16_bit: false };
        Self { factor, reduced, shape: reduced.within(LONG_SIDE) }
    }

    /// What to multiply the preview's coordinates by.
    pub fn scale(whole: Shape) -> f64 {
        crate::base::values::rounded(
            f64::from(whole.long_side()) / f64::from(Self::new(whole).shape.long_side()),
            4,
        )
    }

    /// One strip's rows of the reduced picture; none if that is the picture itself.
    pub fn reduce(&self, strip: &Picture, space: &Space) -> Option<Picture> {
        let factor = self.factor as usize;
        let shape = strip.shape();
        if factor == 1 {
            return None;
        }
        let in_bytes = factor <= 16 && strip.is_opaque();
        if in_bytes && shape.is_16_bit {
            return self.reduce(&strip.narrowed(), space);
        }
        let mut reduced = Picture::new(shape.sized(self.reduced.width, shape.height.div_ceil(self.factor)));
        if in_bytes {
            vectorised(
                #[inline(always)]
                || {
                    if shape.alpha {
                        average_bytes::<4>(strip, factor, &mut reduced)
                    } else {
                        average_bytes::<3>(strip, factor, &mut reduced)
                    }
                },
            );
        } else {
            by_layout!(shape, average(strip, factor, &mut reduced));
        }
        Some(displayed(reduced, space))
    }

    /// The opaque preview of `whole`, from what [`Self::reduce`] gave for its strips, in order.
    /// Reading an unreduced picture again is quicker than finding the memory to keep it.
    pub fn preview(&self, whole: Source, parts: Vec<Picture>, space: &Space) -> Result<Source> {
        let reduced = self.reduced;
        let space = space.clone();
        let mut source = map_rows(reduced, 0, move |rows| {
            let Some(each) = parts.first().map(Picture::height) else {
                return Ok(displayed(whole.read(rows)?, &space));
            };
            let lines: Vec<&[u8]> = rows.map(|y| parts[(y / each) as usize].row(y % each)).collect();
            Ok(Picture::from_samples(reduced.sized(reduced.width, lines.len() as u32), lines.concat()))
        });
        if self.shape != reduced {
            source = resample::resize_roughly(&source, self.shape.width, self.shape.height)?;
        }
        let opaque = Shape { alpha: false, ..self.shape };
        Ok(map_rows(opaque, source.reach(), move |rows| {
            Ok(checkered(source.read(rows.clone())?, rows.start))
        }))
    }
}

/// `picture` in 8-bit sRGB.
fn displayed(picture: Picture, space: &Space) -> Picture {
    let alpha = picture.shape().alpha;
    let mut picture = picture.convert(alpha, false);
    space.convert_to_srgb(&mut picture);
    picture
}

/// An 8-bit picture with a checkerboard showing wherever it is clear.
pub fn on_checkerboard(picture: Picture) -> Picture {
    checkered(picture, 0)
}

/// The same for a strip whose first row is `top`.
fn checkered(picture: Picture, top: u32) -> Picture {
    const SQUARE: usize = 12;
    if !picture.shape().alpha {
        return picture;
    }
    let width = picture.width() as usize;
    let mut result = Picture::new(Shape::rgb8(picture.width(), picture.height()));
    let rows = result.pixels_mut::<u8, 3>().chunks_mut(width).zip(picture.pixels::<u8, 4>().chunks(width));
    let grounds: Vec<u16> =
        (0..width + SQUARE).map(|x| if (x / SQUARE).is_multiple_of(2) { 255 } else { 204 }).collect();
    vectorised(
        #[inline(always)]
        || {
            for (y, (to, from)) in (top as usize..).zip(rows) {
                for ((to, from), ground) in to.iter_mut().zip(from).zip(&grounds[y / SQUARE % 2 * SQUARE..]) {
                    let alpha = u16::from(from[3]);
                    for c in 0..3 {
                        to[c] = ((u16::from(from[c]) * alpha + ground * (255 - alpha) + 127) / 255) as u8;
                    }
                }
            }
        },
    );
    result
}

/// The mean of each square of opaque 8-bit pixels; a square that hangs over repeats the edge.
#[inline(always)]
fn average_bytes<const N: usize>(strip: &Picture, factor: usize, reduced: &mut Picture) {
    let lanes = strip.shape().row_bytes();
    let padded = reduced.width() as usize * factor * N;
    let mut columns = vec![0_u16; padded + 4];
    let mut squares = vec![0_u16; reduced.shape().row_bytes() + 4];
    let share = 65_536_u32.div_ceil((factor * factor) as u32) as u16;
    for y in 0..reduced.height() {
        let row = |k: usize| strip.row((y * factor as u32 + k as u32).min(strip.height() - 1));
        for ((sum, &first), &second) in columns.iter_mut().zip(row(0)).zip(row(1)) {
            *sum = u16::from(first) + u16::from(second);
        }
        for k in 2..factor {
            columns.iter_mut().zip(row(k)).for_each(|(sum, &sample)| *sum = sum.wrapping_add(sample.into()));
        }
        (lanes..padded).for_each(|lane| columns[lane] = columns[lane - N]);
        let (from, to) = (bytemuck::cast_slice(&columns), bytemuck::cast_slice_mut(&mut squares));
        // A length that is known when compiling lets the usual sums unroll.
        match factor {
            2 => sum_across::<N>(from, 2, to),
            3 => sum_across::<N>(from, 3, to),
            4 => sum_across::<N>(from, 4, to),
            _ => sum_across::<N>(from, factor, to),
        }
        for (mean, &sum) in reduced.row_mut(y).iter_mut().zip(&squares) {
            let rounded = sum.wrapping_add((factor * factor / 2) as u16);
            *mean = (((u32::from(rounded) * u32::from(share)) >> 16) as u16).min(255) as u8;
        }
    }
}

/// Adds up each run of `factor` pixels of 16-bit sums. A pixel's channels travel together in one
/// 64-bit word; with three channels the fourth lane is overwritten by the next pixel.
#[inline(always)]
fn sum_across<const N: usize>(columns: &[u8], factor: usize, squares: &mut [u8]) {
    for x in 0..(squares.len() - 8) / (2 * N) {
        let run = &columns[x * factor * 2 * N..][..(factor - 1) * 2 * N + 8];
        let sum = (0..factor)
            .fold(0_u64, |sum, k| sum.wrapping_add(bytemuck::pod_read_unaligned(&run[k * 2 * N..][..8])));
        squares[x * 2 * N..][..8].copy_from_slice(&sum.to_ne_bytes());
    }
}

fn average<T: Sample, const N: usize>(strip: &Picture, factor: usize, reduced: &mut Picture) {
    let width = strip.width() as usize;
    let across = reduced.width() as usize;
    let mut columns = vec![[0.0_f32; N]; width];
    for (band, row) in
        strip.pixels::<T, N>().chunks(width * factor).zip(reduced.pixels_mut::<T, N>().chunks_mut(across))
    {
        columns.fill([0.0; N]);
        vectorised(
            #[inline(always)]
            || {
                for line in band.chunks(width) {
                    for (sums, pixel) in columns.iter_mut().zip(line) {
                        let levels = premultiplied(pixel);
                        *sums = std::array::from_fn(|channel| sums[channel] + levels[channel]);
                    }
                }
            },
        );
        for (pixel, square) in row.iter_mut().zip(columns.chunks(factor)) {
            let share = 1.0 / (square.len() * (band.len() / width)) as f32;
            *pixel = straight(std::array::from_fn(|channel| {
                square.iter().map(|sums| sums[channel]).sum::<f32>() * share
            }));
        }
    }
}
