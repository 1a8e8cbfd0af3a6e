//! Brings a decoder's samples into one of the four layouts of a [`Picture`].

use super::colour::Colours;
use crate::pixels::{Picture, Sample, Shape, by_layout, zeroed};

/// What stands in for the part of a picture that a truncated file lacks.
const MISSING: [f32; 4] = [0.5, 0.5, 0.5, 1.0];

/// A picture from interleaved grey, grey and alpha, RGB or RGBA: 1 to 4 `channels`.
pub fn picture<T: Sample>(width: u32, height: u32, channels: usize, samples: Vec<T>) -> Picture {
    let shape = Shape { width, height, alpha: channels.is_multiple_of(2), is_16_bit: size_of::<T>() == 2 };
    let samples = match channels {
        1 => widened(&samples, |&grey| [grey; 3]),
        2 => widened(samples.as_chunks().0, |&[grey, alpha]| [grey, grey, grey, alpha]),
        _ => samples,
    };
    Picture::from_samples(shape, samples)
}

fn widened<P, T: Sample, const N: usize>(pixels: &[P], widen: impl Fn(&P) -> [T; N]) -> Vec<T> {
    let mut samples = zeroed(pixels.len() * N);
    samples.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(wide, pixel)| *wide = widen(pixel));
    samples
}

/// Marks the rows from `top` down as missing.
pub fn blank_from(picture: &mut Picture, top: u32) {
    for y in top..picture.height() {
        (0..picture.width()).for_each(|x| picture.set(x, y, MISSING));
    }
}

/// Makes the wholly clear pixels black.
pub fn blacken_clear(picture: &mut Picture) {
    fn blacken<T: Sample, const N: usize>(picture: &mut Picture) {
        for pixel in picture.pixels_mut::<T, N>() {
            if pixel.get(3) == Some(&T::zeroed()) {
                *pixel = [T::zeroed(); N];
            }
        }
    }
    by_layout!(picture.shape(), blacken(picture));
}

/// Turns colour that was multiplied by its alpha back into straight colour.
pub fn unpremultiply(picture: &mut Picture) {
    fn divide<T: Sample>(pixels: &mut [[T; 4]]) {
        pixels.iter_mut().for_each(|pixel| straighten(pixel));
    }
    match picture.shape() {
        Shape { alpha: false, .. } => {}
        Shape { is_16_bit: true, .. } => divide::<u16>(picture.pixels_mut()),
        Shape { is_16_bit: false, .. } => divide::<u8>(picture.pixels_mut()),
    }
}

/// A picture from interleaved CMYK, with alpha if there are five `channels`.
pub fn from_inks<T: Sample>(
    width: u32,
    height: u32,
    channels: usize,
    samples: &[T],
    colours: &Colours,
) -> Picture {
    let mut rgb = zeroed(samples.len() / channels * 3);
    if channels == 4 {
        colours.separate(samples, &mut rgb);
        return picture(width, height, 3, rgb);
    }
    let pixels = samples.as_chunks::<5>().0;
    colours.separate(&pixels.iter().flat_map(|pixel| &pixel[..4]).copied().collect::<Vec<_>>(), &mut rgb);
    let joined = rgb.as_chunks().0.iter().zip(pixels).flat_map(|(&[r, g, b], inks)| [r, g, b, inks[4]]);
    picture(width, height, 4, joined.collect())
}

/// Divides a pixel's colour by its last sample.
pub fn straighten<T: Sample>(pixel: &mut [T]) {
    if let [colour @ .., alpha] = pixel
        && *alpha != T::MAX
    {
        let gain = if alpha.level() > 0.0 { T::FULL / alpha.level() } else { 0.0 };
        colour.iter_mut().for_each(|sample| *sample = T::nearest(sample.level() * gain));
    }
}

pub fn invert<T: Sample>(sample: &mut T) {
    *sample = T::nearest(T::FULL - sample.level());
}
