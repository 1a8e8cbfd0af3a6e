//! Small passes over samples that several formats need.

use rayon::prelude::*;

use crate::pixels::{Picture, Sample, Shape, by_layout};

pub fn is_grey(picture: &Picture) -> bool {
    fn all<T: Sample, const N: usize>(picture: &Picture) -> bool {
        let grey = |pixel: &[T; N]| pixel[0] == pixel[1] && pixel[1] == pixel[2];
        picture.pixels::<T, N>().par_chunks(1 << 16).all(|run| run.iter().all(grey))
    }
    by_layout!(picture.shape(), all(picture))
}

/// Blackens wholly clear pixels, which would otherwise still hold a background that was removed.
pub fn without_hidden_colour(mut picture: Picture) -> Picture {
    fn blacken<T: Sample, const N: usize>(picture: &mut Picture) {
        for pixel in picture.pixels_mut::<T, N>() {
            if pixel.get(3) == Some(&T::zeroed()) {
                *pixel = [T::zeroed(); N];
            }
        }
    }
    by_layout!(picture.shape(), blacken(&mut picture));
    picture
}

/// Samples a pixel in a file.
pub fn channels(shape: Shape, grey: bool) -> usize {
    shape.channels() - if grey { 2 } else { 0 }
}

/// A picture's samples in the machine's byte order, with one for grey instead of three.
pub fn stored(picture: &Picture, grey: bool) -> Vec<u8> {
    fn thinned<T: Sample, const N: usize>(picture: &Picture) -> Vec<u8> {
        let samples: Vec<T> =
            picture.pixels::<T, N>().iter().flat_map(|pixel| &pixel[2..]).copied().collect();
        bytemuck::cast_slice(&samples).to_vec()
    }
    if grey { by_layout!(picture.shape(), thinned(picture)) } else { picture.bytes().to_vec() }
}

/// Puts 16-bit samples from the machine's byte order into a file's.
pub fn reorder(samples: &mut [u8], big_endian: bool) {
    if big_endian != cfg!(target_endian = "big") {
        samples.as_chunks_mut::<2>().0.iter_mut().for_each(|sample| sample.reverse());
    }
}

pub fn dots_a_metre(dpi: f64) -> u32 {
    (dpi / 0.0254).round() as u32
}
