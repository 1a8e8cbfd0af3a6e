//! An unsharp mask on luma, with a sigma of one pixel.
//!
//! imageproc's sharpens whole grey pictures only.

use super::gaussian::Kernel;
use super::simd::{BLOCK, Bytes, Level, SLACK, SimdBase, SimdInt, Vectors, dispatch, weighted_sum};
use super::{Picture, Sample, Source, by_layout, luma, map_rows, read_padded};

const SIGMA: f32 = 1.0;
/// Luma's weights times 2^15.
const WEIGHTS: [i16; 3] = [6966, 23_436, 2366];

pub fn sharpen(source: Source, amount: f32) -> Source {
    let shape = source.shape();
    let fixed = Kernel::new(SIGMA);
    let float = Kernel::new(SIGMA);
    let radius = float.radius();
    map_rows(shape, source.reach() + radius, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        let padded = read_padded(source.as_ref(), rows, radius)?;
        if shape.is_16_bit || shape.alpha {
            by_layout!(shape, in_floats(&padded, &float, amount, &mut strip));
        } else {
            in_fixed_point(Level::current(), &padded, &fixed, amount, &mut strip);
        }
        Ok(strip)
    })
}

/// Luma is held as a level times 128, in 16-bit lanes. Each vector kernel does as much of a row as
/// it can, and its scalar twin the rest.
fn in_fixed_point(level: Level, padded: &Picture, kernel: &Kernel<u16>, amount: f32, strip: &mut Picture) {
    let width = strip.width() as usize;
    let height = strip.height() as usize;
    let radius = kernel.radius() as usize;
    let (from, to) = (padded.pixels::<u8, 3>(), strip.pixels_mut::<u8, 3>());
    let mut lumas = vec![0; from.len()];
    let gain = (amount * 4096.0).round() as i16;
    let done = dispatch!(level, simd => vector_lumas(simd, from, &mut lumas)).unwrap_or(0);
    scalar_lumas(&from[done..], &mut lumas[done..]);
    let load =
        |y: usize, x: usize, lanes: &mut [u16]| lanes.copy_from_slice(&lumas[y * width + x..][..lanes.len()]);
    kernel.blur((width, height, 1), load, |y, soft| {
        let at = (y + radius) * width;
        let to = &mut to[y * width..][..width];
        let done = dispatch!(level, simd => vector_lift(simd, &from[at..], &lumas[at..], soft, gain, to))
            .unwrap_or(0);
        scalar_lift(&from[at + done..], &lumas[at + done..], &soft[done..], gain, &mut to[done..]);
    });
}

fn scalar_lumas(pixels: &[[u8; 3]], lumas: &mut [u16]) {
    for (luma, pixel) in lumas.iter_mut().zip(pixels) {
        *luma = ((0..3).map(|channel| i32::from(WEIGHTS[channel]) * i32::from(pixel[channel])).sum::<i32>()
            >> 8) as u16;
    }
}

/// Adds to each channel `gain` (times 4096) of the difference between a pixel's luma and the blurred one.
fn scalar_lift(pixels: &[[u8; 3]], lumas: &[u16], soft: &[u16], gain: i16, results: &mut [[u8; 3]]) {
    for (((result, pixel), &luma), &soft) in results.iter_mut().zip(pixels).zip(lumas).zip(soft) {
        let eighths = ((i32::from(luma) - i32::from(soft)) * i32::from(gain)) >> 16;
        *result = pixel.map(|sample| (i32::from(sample) + ((eighths + 4) >> 3)).clamp(0, 255) as u8);
    }
}

/// Eight pixels to each block. Returns how many it did.
#[inline(always)]
fn vector_lumas<S: Vectors>(simd: S, pixels: &[[u8; 3]], lumas: &mut [u16]) -> usize {
    let step = 8 * S::BLOCKS;
    let count = pixels.len().saturating_sub(SLACK) / step * step;
    for (index, lumas) in lumas[..count].chunks_exact_mut(step).enumerate() {
        let bytes = pixels[index * step..][..step + SLACK].as_flattened();
        let first = weighted_sum::<S, 3>(simd, simd.load_strided(bytes, 24), WEIGHTS);
        let second = weighted_sum::<S, 3>(simd, simd.load_strided(&bytes[12..], 24), WEIGHTS);
        simd.pack_u16(first >> 8, second >> 8).store_slice(lumas);
    }
    count
}

/// Sixteen pixels to each block. Returns how many it did.
#[inline(always)]
fn vector_lift<S: Vectors>(
    simd: S,
    pixels: &[[u8; 3]],
    lumas: &[u16],
    soft: &[u16],
    gain: i16,
    results: &mut [[u8; 3]],
) -> usize {
    let step = simd.bytes();
    let gain = S::i16s::splat(simd, gain);
    let thrice: [[u8; BLOCK]; 3] = bytemuck::cast::<[u8; 48], _>(std::array::from_fn(|at| (at / 3) as u8));
    let inputs = pixels.chunks_exact(step).zip(lumas.chunks_exact(step)).zip(soft.chunks_exact(step));
    for (results, ((pixels, lumas), soft)) in results.chunks_exact_mut(step).zip(inputs) {
        let mut lifts = [gain; 2];
        for (half, lift) in lifts.iter_mut().enumerate() {
            let lumas = simd.load_strided(bytemuck::cast_slice(&lumas[8 * half..]), 2 * BLOCK);
            let soft = simd.load_strided(bytemuck::cast_slice(&soft[8 * half..]), 2 * BLOCK);
            *lift =
                (simd.mul_high_i16(S::i16s::from_bytes(lumas) - S::i16s::from_bytes(soft), gain) + 4) >> 3;
        }
        let up = simd.pack_u8(lifts[0], lifts[1]);
        let down = simd.pack_u8(-lifts[0], -lifts[1]);
        for (part, &thrice) in thrice.iter().enumerate() {
            let samples = simd.load_strided(&pixels.as_flattened()[part * BLOCK..], 3 * BLOCK);
            let lifted =
                samples.saturating_add(simd.shuffle(up, thrice)).saturating_sub(simd.shuffle(down, thrice));
            simd.store_strided(lifted, BLOCK, &mut results.as_flattened_mut()[part * BLOCK..], 3 * BLOCK);
        }
    }
    results.len() / step * step
}

/// Each neighbour counts as far as it is opaque, so that hidden colour makes no edge.
fn in_floats<T: Sample, const N: usize>(
    padded: &Picture,
    kernel: &Kernel<f32>,
    amount: f32,
    strip: &mut Picture,
) {
    let width = strip.width() as usize;
    let height = strip.height() as usize;
    let radius = kernel.radius() as usize;
    let (from, to) = (padded.pixels::<T, N>(), strip.pixels_mut::<T, N>());
    let luma_of = |pixel: &[T; N]| luma(pixel[0].level(), pixel[1].level(), pixel[2].level());
    let load = |y: usize, x: usize, lanes: &mut [f32]| {
        for (lanes, pixel) in lanes.as_chunks_mut::<2>().0.iter_mut().zip(&from[y * width + x..]) {
            let alpha = if N == 4 { pixel[N - 1].unit() } else { 1.0 };
            *lanes = [luma_of(pixel) * alpha, alpha];
        }
    };
    kernel.blur((width, height, 2), load, |y, lanes| {
        let pixels = to[y * width..].iter_mut().zip(&from[(y + radius) * width..]);
        for ((result, pixel), &[sum, weight]) in pixels.zip(lanes.as_chunks::<2>().0) {
            let lift = if weight > 0.0 { (luma_of(pixel) - sum / weight) * amount } else { 0.0 };
            *result =
                std::array::from_fn(|c| if c < 3 { T::nearest(pixel[c].level() + lift) } else { pixel[c] });
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    #[test]
    fn the_vector_kernels_match_the_scalar_ones() {
        let mut random = fastrand::Rng::with_seed(5);
        let shape = Shape::rgb8(101, 9);
        let padded = Picture::from_samples(shape, (0..shape.pixels() * 3).map(|_| random.u8(..)).collect());
        for amount in [0.01, 1.0, 5.0] {
            let sharpened = |level| {
                let mut strip = Picture::new(shape.sized(101, 3));
                in_fixed_point(level, &padded, &Kernel::new(SIGMA), amount, &mut strip);
                strip
            };
            for level in Level::supported() {
                assert_eq!(sharpened(level).bytes(), sharpened(Level::Scalar).bytes(), "{level:?}");
            }
        }
    }
}
