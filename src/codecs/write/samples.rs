//! Small passes over samples that several formats need.

use rayon::prelude::*;

use crate::pixels::{Picture, Rect, Sample, Shape, by_layout};

pub fn is_grey(picture: &Picture) -> bool {
    fn all<T: Sample, const N: usize>(picture: &Picture) -> bool {
        let grey = |pixel: &[T; N]| pixel[0] == pixel[1] && pixel[1] == pixel[2];
        picture.pixels::<T, N>().par_chunks(1 << 16).all(|run| run.iter().all(grey))
    }
    by_layout!(picture.shape(), all(picture))
}

/// Whether most pixels repeat their neighbour, as in text and drawings, and never in a photograph.
pub fn is_drawn(samples: &[u8], pixel_bytes: usize) -> bool {
    let pairs = samples.chunks_exact(2 * pixel_bytes).step_by(13);
    let count = pairs.len();
    pairs.filter(|pair| pair[..pixel_bytes] == pair[pixel_bytes..]).count() * 2 > count
}

/// The fewest bits that a file can use to tell `count` colours apart.
pub fn index_bits(count: usize) -> u8 {
    [1, 2, 4].into_iter().find(|bits| count <= 1 << bits).unwrap_or(8)
}

/// Rows of `width` indices at `bits` each, the first in the highest bits. Each row starts a byte.
pub fn packed(indices: &[u8], width: usize, bits: u8) -> Vec<u8> {
    let pack = |group: &[u8]| {
        group.iter().zip(1..).fold(0, |byte, (index, place): (_, u8)| byte | index << (8 - bits * place))
    };
    indices.chunks(width).flat_map(|row| row.chunks(usize::from(8 / bits)).map(pack)).collect()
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

/// The box around what differs between two frames; one pixel if nothing does.
pub fn changed(before: &Picture, after: &Picture) -> Rect {
    let pixel_bytes = after.shape().pixel_bytes();
    let span = |y: u32| {
        let pairs = || before.row(y).chunks_exact(pixel_bytes).zip(after.row(y).chunks_exact(pixel_bytes));
        let (left, right) = (pairs().position(|(a, b)| a != b)?, pairs().rposition(|(a, b)| a != b)?);
        Some(Rect::between(left as u32, y, right as u32 + 1, y + 1))
    };
    (0..after.height()).filter_map(span).reduce(Rect::union).unwrap_or(Rect::between(0, 0, 1, 1))
}
