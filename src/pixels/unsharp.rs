//! An unsharp mask on luma, with a sigma of one pixel.
//!
//! imageproc's sharpens whole grey pictures only.

#![allow(unsafe_code, reason = "vector instructions")]

use super::gaussian::Kernel;
use super::{Picture, Sample, Source, by_layout, luma, map_rows, read_padded};

const SIGMA: f32 = 1.0;
/// Luma's weights times 2^15.
const WEIGHTS: [u32; 3] = [6966, 23_436, 2366];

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
            in_fixed_point(&padded, &fixed, amount, &mut strip);
        }
        Ok(strip)
    })
}

/// Luma is held as a level times 128, in 16-bit lanes. Each vector kernel does as much of a row as
/// it can, and its scalar twin the rest.
fn in_fixed_point(padded: &Picture, kernel: &Kernel<u16>, amount: f32, strip: &mut Picture) {
    let width = strip.width() as usize;
    let height = strip.height() as usize;
    let radius = kernel.radius() as usize;
    let (from, to) = (padded.pixels::<u8, 3>(), strip.pixels_mut::<u8, 3>());
    let mut lumas = vec![0; from.len()];
    let gain = (amount * 4096.0).round() as i16;
    let done = wide::lumas(from, &mut lumas);
    scalar_lumas(&from[done..], &mut lumas[done..]);
    let load =
        |y: usize, x: usize, lanes: &mut [u16]| lanes.copy_from_slice(&lumas[y * width + x..][..lanes.len()]);
    kernel.blur((width, height, 1), load, |y, soft| {
        let at = (y + radius) * width;
        let to = &mut to[y * width..][..width];
        let done = wide::lift(&from[at..], &lumas[at..], soft, gain, to);
        scalar_lift(&from[at + done..], &lumas[at + done..], &soft[done..], gain, &mut to[done..]);
    });
}

fn scalar_lumas(pixels: &[[u8; 3]], lumas: &mut [u16]) {
    for (luma, pixel) in lumas.iter_mut().zip(pixels) {
        *luma = ((0..3).map(|channel| WEIGHTS[channel] * u32::from(pixel[channel])).sum::<u32>() >> 8) as u16;
    }
}

/// Adds to each channel `gain` (times 4096) of the difference between a pixel's luma and the blurred one.
fn scalar_lift(pixels: &[[u8; 3]], lumas: &[u16], soft: &[u16], gain: i16, results: &mut [[u8; 3]]) {
    for (((result, pixel), &luma), &soft) in results.iter_mut().zip(pixels).zip(lumas).zip(soft) {
        let eighths = ((i32::from(luma) - i32::from(soft)) * i32::from(gain)) >> 16;
        *result = pixel.map(|sample| (i32::from(sample) + ((eighths + 4) >> 3)).clamp(0, 255) as u8);
    }
}

/// The vector kernels. Each returns how many pixels it did: none on a processor that lacks them.
#[cfg(target_arch = "x86_64")]
mod wide {
    use std::arch::x86_64::*;

    use bytemuck::{bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};

    use super::WEIGHTS;
    use crate::pixels::simd::avx2::{load_pixels, spread};
    use crate::pixels::simd::has_avx2;

    pub fn lumas(pixels: &[[u8; 3]], lumas: &mut [u16]) -> usize {
        #[target_feature(enable = "avx2")]
        fn kernel(bytes: &[u8], blocks: &mut [[u16; 16]]) {
            let red_green = spread::<3>([0, -1, 1, -1]);
            let blue = spread::<3>([2, -1, -1, -1]);
            let weights = (
                _mm256_set1_epi32((WEIGHTS[1] << 16 | WEIGHTS[0]) as i32),
                _mm256_set1_epi32(WEIGHTS[2] as i32),
            );
            let eight = |bytes: &[u8]| {
                let pixels = load_pixels::<3>(bytes);
                let most = _mm256_madd_epi16(_mm256_shuffle_epi8(pixels, red_green), weights.0);
                _mm256_srli_epi32::<8>(_mm256_add_epi32(
                    most,
                    _mm256_madd_epi16(_mm256_shuffle_epi8(pixels, blue), weights.1),
                ))
            };
            for (index, block) in blocks.iter_mut().enumerate() {
                let bytes = &bytes[index * 48..][..52];
                *block = cast(_mm256_permute4x64_epi64::<0b1101_1000>(_mm256_packus_epi32(
                    eight(bytes),
                    eight(&bytes[24..]),
                )));
            }
        }
        if !has_avx2() {
            return 0;
        }
        // Each load reads a little past its pixels.
        let count = pixels.len().saturating_sub(2) / 16 * 16;
        // SAFETY: AVX2 was detected just above.
        unsafe { kernel(pixels.as_flattened(), lumas[..count].as_chunks_mut().0) };
        count
    }

    pub fn lift(
        pixels: &[[u8; 3]],
        lumas: &[u16],
        soft: &[u16],
        gain: i16,
        results: &mut [[u8; 3]],
    ) -> usize {
        #[target_feature(enable = "avx2")]
        fn kernel(
            pixels: &[[u8; 48]],
            lumas: &[[u16; 16]],
            soft: &[[u16; 16]],
            gain: i16,
            results: &mut [[u8; 48]],
        ) {
            let thrice: [__m128i; 3] = cast::<[u8; 48], _>(std::array::from_fn(|byte| (byte / 3) as u8));
            let narrow = |lanes: __m256i| {
                _mm_packus_epi16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes))
            };
            for (((result, pixels), &lumas), &soft) in results.iter_mut().zip(pixels).zip(lumas).zip(soft) {
                let eighths =
                    _mm256_mulhi_epi16(_mm256_sub_epi16(cast(lumas), cast(soft)), _mm256_set1_epi16(gain));
                let lift = _mm256_srai_epi16::<3>(_mm256_add_epi16(eighths, _mm256_set1_epi16(4)));
                let up = narrow(lift);
                let down = narrow(_mm256_sub_epi16(_mm256_setzero_si256(), lift));
                for part in 0..3 {
                    let raised = _mm_adds_epu8(
                        pod_read_unaligned(&pixels[part * 16..][..16]),
                        _mm_shuffle_epi8(up, thrice[part]),
                    );
                    result[part * 16..][..16].copy_from_slice(bytes_of(&_mm_subs_epu8(
                        raised,
                        _mm_shuffle_epi8(down, thrice[part]),
                    )));
                }
            }
        }
        if !has_avx2() {
            return 0;
        }
        let count = results.len() / 16 * 16;
        // SAFETY: AVX2 was detected just above.
        unsafe {
            kernel(
                cast_slice(&pixels[..count]),
                lumas.as_chunks().0,
                soft.as_chunks().0,
                gain,
                cast_slice_mut(&mut results[..count]),
            )
        };
        count
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod wide {
    pub fn lumas(_: &[[u8; 3]], _: &mut [u16]) -> usize {
        0
    }

    pub fn lift(_: &[[u8; 3]], _: &[u16], _: &[u16], _: i16, _: &mut [[u8; 3]]) -> usize {
        0
    }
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

    #[test]
    fn the_vector_kernels_match_the_scalar_ones() {
        let mut random = fastrand::Rng::with_seed(5);
        let pixels: Vec<[u8; 3]> = (0..200).map(|_| std::array::from_fn(|_| random.u8(..))).collect();
        let soft: Vec<u16> = (0..200).map(|_| random.u16(..=255 << 7)).collect();
        let mut vector = [0; 200];
        let mut lumas = [0; 200];
        scalar_lumas(&pixels, &mut lumas);
        let done = wide::lumas(&pixels, &mut vector);
        assert_eq!(vector[..done], lumas[..done]);
        for gain in [41, 4096, 20_480] {
            let mut vector = [[0; 3]; 200];
            let mut scalar = [[0; 3]; 200];
            scalar_lift(&pixels, &lumas, &soft, gain, &mut scalar);
            let done = wide::lift(&pixels, &lumas, &soft, gain, &mut vector);
            assert_eq!(vector[..done], scalar[..done]);
        }
    }
}
