//! Parts RGB pixels into a vector for each channel, and joins them again.
//!
//! No vector holds a multiple of three lanes. So in three vectors of samples, each lane holds every channel
//! once, and a channel is gathered by choosing among the three, with no shuffle.

use fearless_simd::prelude::*;

use super::vectors::{BLOCK, MOST_BLOCKS, Vectors};
use crate::pixels::Sample;

/// The red, green and blue of three vectors of pixels. Each pixel has a lane, in no useful order.
pub struct Planes<S: Vectors>(pub [S::u8s; 3]);

impl<S: Vectors> Planes<S> {
    /// How many pixels they hold.
    #[inline(always)]
    pub const fn pixels<T: Sample>() -> usize {
        S::u8s::LEN / size_of::<T>()
    }

    #[inline(always)]
    pub fn load<T: Sample>(simd: S, pixels: &[[T; 3]]) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(pixels[..Self::pixels::<T>()].as_flattened());
        let length = simd.bytes();
        let parts = [simd.load(bytes), simd.load(&bytes[length..]), simd.load(&bytes[2 * length..])];
        let mut planes = [parts[0]; 3];
        for (channel, plane) in planes.iter_mut().enumerate() {
            for (part, &samples) in parts.iter().enumerate().skip(1) {
                *plane = Self::holds::<T>(simd, part, channel).select(samples, *plane);
            }
        }
        // A pixel's green lies one lane after its red, and its blue two.
        let [red, green, blue] = planes;
        Self(match size_of::<T>() {
            1 => [red, green.rotate_elements_left::<1>(), blue.rotate_elements_left::<2>()],
            _ => [red, green.rotate_elements_left::<2>(), blue.rotate_elements_left::<4>()],
        })
    }

    /// The inverse of [`Self::load`].
    #[inline(always)]
    pub fn store<T: Sample>(self, simd: S, pixels: &mut [[T; 3]]) {
        let Self([red, green, blue]) = self;
        let (green, blue) = match size_of::<T>() {
            1 => (green.rotate_elements_right::<1>(), blue.rotate_elements_right::<2>()),
            _ => (green.rotate_elements_right::<2>(), blue.rotate_elements_right::<4>()),
        };
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(pixels[..Self::pixels::<T>()].as_flattened_mut());
        for (part, bytes) in bytes.chunks_exact_mut(simd.bytes()).enumerate() {
            let samples = Self::holds::<T>(simd, part, 1).select(green, red);
            Self::holds::<T>(simd, part, 2).select(blue, samples).store_slice(bytes);
        }
    }

    /// The bytes of one of the three vectors that belong to `channel`.
    #[inline(always)]
    fn holds<T: Sample>(simd: S, part: usize, channel: usize) -> S::mask8s {
        let channels = &const { channels(size_of::<T>()) }[part * simd.bytes()..];
        simd.load(channels).simd_eq(channel as u8)
    }
}

/// Stores 8-bit pixels from planes whose lanes are in order.
#[inline(always)]
pub fn store_planes<S: Vectors>(simd: S, [red, green, blue]: [S::u8s; 3], pixels: &mut [[u8; 3]]) {
    /// The shuffle that moves a block of one channel to the lanes that it has among three blocks of pixels.
    const fn scatter(channel: usize) -> [u8; BLOCK] {
        let mut indices = [0; BLOCK];
        let mut pixel = 0;
        while pixel < BLOCK {
            indices[(3 * pixel + channel) % BLOCK] = pixel as u8;
            pixel += 1;
        }
        indices
    }
    let red = simd.shuffle(red, const { scatter(0) });
    let green = simd.shuffle(green, const { scatter(1) });
    let blue = simd.shuffle(blue, const { scatter(2) });
    let bytes = pixels[..simd.bytes()].as_flattened_mut();
    for part in 0..3 {
        let channels = simd.repeat(const { channels(1) }.as_chunks::<BLOCK>().0[part]);
        let samples = channels.simd_eq(2).select(blue, channels.simd_eq(1).select(green, red));
        simd.store_strided(samples, BLOCK, &mut bytes[part * BLOCK..], 3 * BLOCK);
    }
}

/// The channel of each byte in three of the widest vectors, for samples of `size` bytes.
const fn channels(size: usize) -> [u8; 3 * MOST_BLOCKS * BLOCK] {
    let mut channels = [0; _];
    let mut at = 0;
    while at < channels.len() {
        channels[at] = (at / size % 3) as u8;
        at += 1;
    }
    channels
}
