//! Parts RGB pixels into a vector for each channel, and joins them again.
//!
//! No vector holds a multiple of three lanes. So in three vectors of samples, each lane holds every channel
//! once, and a channel is gathered by choosing among the three, with no shuffle.

use fearless_simd::prelude::*;

use super::vectors::{BLOCK, MOST_BLOCKS, Vectors};
use super::{Level, dispatch};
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

/// Sets the start of each of `planes` to one channel of `pixels`.
pub fn split_channels(level: Level, pixels: &[[u8; 3]], planes: [&mut [u8]; 3]) {
    let [reds, greens, blues] = planes.map(|plane| &mut plane[..pixels.len()]);
    let done = dispatch!(level, simd => {
        let step = simd.bytes();
        for (start, group) in (0..).step_by(step).zip(pixels.chunks_exact(step)) {
            let [red, green, blue] = load_planes(simd, group);
            red.store_slice(&mut reds[start..start + step]);
            green.store_slice(&mut greens[start..start + step]);
            blue.store_slice(&mut blues[start..start + step]);
        }
        pixels.len() / step * step
    });
    (done.unwrap_or(0)..pixels.len()).for_each(|x| [reds[x], greens[x], blues[x]] = pixels[x]);
}

/// The inverse of [`split_channels`].
pub fn join_channels(level: Level, planes: [&[u8]; 3], pixels: &mut [[u8; 3]]) {
    let [reds, greens, blues] = planes.map(|plane| &plane[..pixels.len()]);
    let done = dispatch!(level, simd => {
        let step = simd.bytes();
        for (start, group) in (0..).step_by(step).zip(pixels.chunks_exact_mut(step)) {
            let planes = [simd.load(&reds[start..]), simd.load(&greens[start..]), simd.load(&blues[start..])];
            store_planes(simd, planes, group);
        }
        pixels.len() / step * step
    });
    (done.unwrap_or(0)..pixels.len()).for_each(|x| pixels[x] = [reds[x], greens[x], blues[x]]);
}

/// The inverse of [`store_planes`].
#[inline(always)]
fn load_planes<S: Vectors>(simd: S, pixels: &[[u8; 3]]) -> [S::u8s; 3] {
    let bytes = pixels[..simd.bytes()].as_flattened();
    let mut planes = [simd.load_strided(bytes, 3 * BLOCK); 3];
    for part in 1..3 {
        let samples = simd.load_strided(&bytes[part * BLOCK..], 3 * BLOCK);
        for (channel, plane) in (0..).zip(&mut planes) {
            *plane = block_channels(simd, part).simd_eq(channel).select(samples, *plane);
        }
    }
    for (plane, lanes) in planes.iter_mut().zip(LANES_OF_PIXELS) {
        *plane = simd.shuffle(*plane, lanes);
    }
    planes
}

/// Stores 8-bit pixels from planes whose lanes are in order.
#[inline(always)]
pub fn store_planes<S: Vectors>(simd: S, mut planes: [S::u8s; 3], pixels: &mut [[u8; 3]]) {
    for (plane, pixels) in planes.iter_mut().zip(PIXELS_OF_LANES) {
        *plane = simd.shuffle(*plane, pixels);
    }
    let [red, green, blue] = planes;
    let bytes = pixels[..simd.bytes()].as_flattened_mut();
    for part in 0..3 {
        let channels = block_channels(simd, part);
        let samples = channels.simd_eq(2).select(blue, channels.simd_eq(1).select(green, red));
        simd.store_strided(samples, BLOCK, &mut bytes[part * BLOCK..], 3 * BLOCK);
    }
}

/// For each channel, the lane in which each pixel has it among three blocks of samples; and the inverse.
const LANES_OF_PIXELS: [[u8; BLOCK]; 3] = orders().0;
const PIXELS_OF_LANES: [[u8; BLOCK]; 3] = orders().1;

const fn orders() -> ([[u8; BLOCK]; 3], [[u8; BLOCK]; 3]) {
    let (mut lanes, mut pixels) = ([[0; BLOCK]; 3], [[0; BLOCK]; 3]);
    let mut sample = 0;
    while sample < 3 * BLOCK {
        lanes[sample % 3][sample / 3] = (sample % BLOCK) as u8;
        pixels[sample % 3][sample % BLOCK] = (sample / 3) as u8;
        sample += 1;
    }
    (lanes, pixels)
}

/// The channel of each byte in one of three blocks of 8-bit samples.
#[inline(always)]
fn block_channels<S: Vectors>(simd: S, part: usize) -> S::u8s {
    simd.repeat(const { channels(1) }.as_chunks::<BLOCK>().0[part])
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn channels_are_split_and_joined_in_order() {
        let mut random = fastrand::Rng::with_seed(7);
        let pixels: Vec<[u8; 3]> = (0..201).map(|_| [(); 3].map(|()| random.u8(..))).collect();
        for level in Level::supported().chain([Level::Scalar]) {
            let mut planes = [[0; 201]; 3];
            split_channels(level, &pixels, planes.each_mut().map(|plane| &mut plane[..]));
            assert!((0..201).all(|x| planes.map(|plane| plane[x]) == pixels[x]), "{level:?}");
            let mut joined = [[0; 3]; 201];
            join_channels(level, planes.each_ref().map(|plane| &plane[..]), &mut joined);
            assert_eq!(joined[..], pixels, "{level:?}");
        }
    }
}
