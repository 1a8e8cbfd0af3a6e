//! Pixels in memory: interleaved RGB or RGBA, 8 or 16 bits, with straight (not premultiplied) alpha.
//!
//! Grey pictures are held as RGB too, so that a kernel has four layouts to serve and no more.

#![allow(unsafe_code, reason = "system calls")]

use rayon::prelude::*;

use super::simd::vectorised;
use super::{Rect, Sample, Shape, by_layout};
use crate::base::limits;

pub(super) const HUGE_PAGE: usize = 2 << 20;

#[derive(Clone, PartialEq)]
enum Samples {
    Eight(Vec<u8>),
    Sixteen(Vec<u16>),
}

/// A whole picture, or a strip of rows from one.
#[derive(Clone, PartialEq)]
pub struct Picture {
    shape: Shape,
    samples: Samples,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({:?})", self.shape)
    }
}

/// `count` zeros. Where memory is short it unwinds with an error, which the command then fails with.
pub fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Vec<T> {
    let mut zeros =
        bytemuck::allocation::try_zeroed_vec(count).unwrap_or_else(|()| out_of_memory::<T>(count));
    prefer_huge_pages(&mut zeros);
    zeros
}

fn out_of_memory<T>(count: usize) -> ! {
    std::panic::resume_unwind(Box::new(limits::out_of_memory((count * size_of::<T>()) as u64)))
}

impl Picture {
    /// Black, and clear if it has alpha.
    pub fn new(shape: Shape) -> Self {
        let count = shape.pixels() * shape.channels();
        let samples =
            if shape.is_16_bit { Samples::Sixteen(zeroed(count)) } else { Samples::Eight(zeroed(count)) };
        Self { shape, samples }
    }

    /// Takes over interleaved samples, whose type and count must be those of `shape`.
    pub fn from_samples<T: Sample>(shape: Shape, samples: Vec<T>) -> Self {
        assert_eq!(samples.len(), shape.pixels() * shape.channels(), "samples do not fill {shape:?}");
        let samples = if shape.is_16_bit {
            Samples::Sixteen(bytemuck::cast_vec(samples))
        } else {
            Samples::Eight(bytemuck::cast_vec(samples))
        };
        Self { shape, samples }
    }

    /// Joins rows that come from pictures of this layout. Unlike [`Self::new`], it has nothing to clear first.
    pub fn from_rows<'a>(shape: Shape, rows: impl Iterator<Item = &'a [u8]>) -> Self {
        fn joined<'a, T: Sample>(shape: Shape, rows: impl Iterator<Item = &'a [u8]>) -> Picture {
            let mut samples = Vec::<T>::new();
            let count = shape.pixels() * shape.channels();
            samples.try_reserve_exact(count).unwrap_or_else(|_| out_of_memory::<T>(count));
            prefer_huge_pages(samples.spare_capacity_mut());
            rows.for_each(|row| samples.extend_from_slice(bytemuck::cast_slice(row)));
            Picture::from_samples(shape, samples)
        }
        if shape.is_16_bit { joined::<u16>(shape, rows) } else { joined::<u8>(shape, rows) }
    }

    /// Builds a picture on all cores from RGBA values on the scale 0 to 1.
    pub fn from_fn(shape: Shape, colour_at: impl Fn(u32, u32) -> [f32; 4] + Sync) -> Self {
        fn fill<T: Sample, const N: usize>(picture: &mut Picture, at: impl Fn(u32, u32) -> [f32; 4] + Sync) {
            let width = picture.width().max(1) as usize;
            picture.pixels_mut::<T, N>().par_chunks_mut(width).enumerate().for_each(|(y, row)| {
                for (x, pixel) in row.iter_mut().enumerate() {
                    let colour = at(x as u32, y as u32);
                    *pixel = std::array::from_fn(|channel| T::from_unit(colour[channel]));
                }
            });
        }
        let mut picture = Self::new(shape);
        match (shape.is_16_bit, shape.alpha) {
            (false, false) => fill::<u8, 3>(&mut picture, colour_at),
            (false, true) => fill::<u8, 4>(&mut picture, colour_at),
            (true, false) => fill::<u16, 3>(&mut picture, colour_at),
            (true, true) => fill::<u16, 4>(&mut picture, colour_at),
        }
        picture
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.shape.width
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.shape.height
    }

    /// The samples as bytes, 16-bit ones in the machine's order.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.samples {
            Samples::Eight(samples) => samples,
            Samples::Sixteen(samples) => bytemuck::cast_slice(samples),
        }
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.samples {
            Samples::Eight(samples) => samples,
            Samples::Sixteen(samples) => bytemuck::cast_slice_mut(samples),
        }
    }

    #[inline]
    pub fn samples<T: Sample>(&self) -> &[T] {
        debug_assert_eq!(size_of::<T>() == 2, self.shape.is_16_bit);
        bytemuck::cast_slice(self.bytes())
    }

    #[inline]
    pub fn samples_mut<T: Sample>(&mut self) -> &mut [T] {
        debug_assert_eq!(size_of::<T>() == 2, self.shape.is_16_bit);
        bytemuck::cast_slice_mut(self.bytes_mut())
    }

    #[inline]
    pub fn pixels<T: Sample, const N: usize>(&self) -> &[[T; N]] {
        debug_assert_eq!(N, self.shape.channels());
        self.samples().as_chunks().0
    }

    #[inline]
    pub fn pixels_mut<T: Sample, const N: usize>(&mut self) -> &mut [[T; N]] {
        debug_assert_eq!(N, self.shape.channels());
        self.samples_mut().as_chunks_mut().0
    }

    #[inline]
    pub fn row(&self, y: u32) -> &[u8] {
        let length = self.shape.row_bytes();
        &self.bytes()[y as usize * length..][..length]
    }

    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [u8] {
        let length = self.shape.row_bytes();
        &mut self.bytes_mut()[y as usize * length..][..length]
    }

    /// One pixel as RGBA on the scale 0 to 1. Hot loops use [`Self::pixels`] instead.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> [f32; 4] {
        #[inline(always)]
        fn at<T: Sample, const N: usize>(picture: &Picture, index: usize) -> [f32; 4] {
            let pixel = picture.pixels::<T, N>()[index];
            std::array::from_fn(|channel| pixel.get(channel).map_or(1.0, |sample| sample.unit()))
        }
        by_layout!(self.shape, at(self, y as usize * self.width() as usize + x as usize))
    }

    /// Sets one pixel from RGBA on the scale 0 to 1.
    #[inline]
    pub fn set(&mut self, x: u32, y: u32, colour: [f32; 4]) {
        #[inline(always)]
        fn at<T: Sample, const N: usize>(picture: &mut Picture, index: usize, colour: [f32; 4]) {
            picture.pixels_mut::<T, N>()[index] =
                std::array::from_fn(|channel| T::from_unit(colour[channel]));
        }
        let index = y as usize * self.width() as usize + x as usize;
        by_layout!(self.shape, at(self, index, colour));
    }

    /// A copy of the part within `rect`, which must lie inside the picture.
    #[must_use]
    pub fn crop(&self, rect: Rect) -> Self {
        let shape = self.shape.sized(rect.width, rect.height);
        let start = rect.x as usize * shape.pixel_bytes();
        Self::from_rows(shape, rect.rows().map(|y| &self.row(y)[start..][..shape.row_bytes()]))
    }

    /// Copies `part`, which has this layout and must fit, to `x`, `y`.
    pub fn paste(&mut self, part: &Self, x: u32, y: u32) {
        let start = x as usize * self.shape.pixel_bytes();
        let length = part.shape.row_bytes();
        for row in 0..part.height() {
            self.row_mut(y + row)[start..][..length].copy_from_slice(part.row(row));
        }
    }

    /// The same picture in another layout. Dropping alpha ignores it: see [`Self::flatten`].
    #[must_use]
    pub fn convert(self, alpha: bool, is_16_bit: bool) -> Self {
        fn from<T: Sample, const N: usize>(source: &Picture, target: &mut Picture) {
            let pixels = source.pixels::<T, N>();
            match (target.shape.is_16_bit, target.shape.alpha) {
                (false, false) => copy::<T, N, u8, 3>(pixels, target.pixels_mut()),
                (false, true) => copy::<T, N, u8, 4>(pixels, target.pixels_mut()),
                (true, false) => copy::<T, N, u16, 3>(pixels, target.pixels_mut()),
                (true, true) => copy::<T, N, u16, 4>(pixels, target.pixels_mut()),
            }
        }
        fn copy<T: Sample, const N: usize, U: Sample, const M: usize>(
            source: &[[T; N]],
            target: &mut [[U; M]],
        ) {
            let scaled = |&sample: &T| {
                bytemuck::try_cast(sample)
                    .unwrap_or_else(|_| U::nearest(sample.level() * (U::FULL / T::FULL)))
            };
            for (from, to) in source.iter().zip(target) {
                *to = std::array::from_fn(|channel| from.get(channel).map_or(U::MAX, scaled));
            }
        }
        let shape = Shape { alpha, is_16_bit, ..self.shape };
        if shape == self.shape {
            return self;
        }
        if !is_16_bit && alpha == self.shape.alpha {
            return self.narrowed();
        }
        let mut target = Self::new(shape);
        by_layout!(self.shape, from(&self, &mut target));
        target
    }

    /// A 16-bit picture at the nearest 8-bit levels.
    #[must_use]
    pub fn narrowed(&self) -> Self {
        let mut target = Self::new(Shape { is_16_bit: false, ..self.shape });
        let pairs = target.bytes_mut().iter_mut().zip(self.samples::<u16>());
        vectorised(
            #[inline(always)]
            || {
                // This divides by 257 in steps that each fit 16 bits.
                pairs.for_each(|(to, &from)| {
                    *to = ((((u32::from(from) * 0xFF01) >> 16) as u16 + 128) >> 8) as u8
                });
            },
        );
        target
    }

    /// The picture laid over an opaque colour, without alpha.
    #[must_use]
    pub fn flatten(self, ground: [f32; 3]) -> Self {
        fn over<T: Sample>(source: &Picture, target: &mut Picture, ground: [f32; 3]) {
            for (from, to) in source.pixels::<T, 4>().iter().zip(target.pixels_mut::<T, 3>()) {
                let alpha = from[3].unit();
                *to =
                    std::array::from_fn(|c| T::from_unit(from[c].unit() * alpha + ground[c] * (1.0 - alpha)));
            }
        }
        if !self.shape.alpha {
            return self;
        }
        let mut target = Self::new(Shape { alpha: false, ..self.shape });
        if self.shape.is_16_bit {
            over::<u16>(&self, &mut target, ground);
        } else {
            over::<u8>(&self, &mut target, ground);
        }
        target
    }

    /// Whether no pixel is even slightly clear.
    pub fn is_opaque(&self) -> bool {
        fn all<T: Sample, const N: usize>(picture: &Picture) -> bool {
            N == 3 || picture.pixels::<T, N>().iter().all(|pixel| pixel[N - 1] == T::MAX)
        }
        by_layout!(self.shape, all(self))
    }
}

/// Faulting in a large buffer four kilobytes at a time costs more than most operations on it.
fn prefer_huge_pages<T>(untouched: &mut [T]) {
    #[cfg(target_os = "linux")]
    if size_of_val(untouched) >= 6 << 20 {
        let start = untouched.as_mut_ptr().cast::<u8>();
        let skip = start.align_offset(HUGE_PAGE);
        let length = (size_of_val(untouched) - skip) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies inside the buffer, and the advice changes none of its bytes.
        unsafe { libc::madvise(start.add(skip).cast(), length, libc::MADV_HUGEPAGE) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = untouched;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrowing_gives_the_nearest_level() {
        let shape = Shape { alpha: true, is_16_bit: true, ..Shape::rgb8(128, 128) };
        let narrowed = Picture::from_samples(shape, (0..=u16::MAX).collect()).narrowed();
        assert!((0_u32..).zip(narrowed.bytes()).all(|(deep, &level)| u32::from(level) == (deep + 128) / 257));
    }
}
