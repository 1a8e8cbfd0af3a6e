//! An affine colour map, which is the whole of a typical colour edit: in fixed point for 8-bit pixels, and
//! in floats for opaque 16-bit ones.

use crate::ops::Affine;
use crate::pixels::Sample;
use crate::pixels::simd::{
    Bytes, Level, Planes, SLACK, SimdBase, SimdInt, Vectors, dispatch, load_channels, load_pixels,
    store_channels, weighted_sum,
};

/// The map that does `first` and then `second`.
pub fn product(second: &Affine, first: &Affine) -> Affine {
    second.map(|row| {
        std::array::from_fn(|column| {
            let mixed: f64 = (0..3).map(|k| f64::from(row[k]) * f64::from(first[k][column])).sum();
            (mixed + if column == 3 { row[3].into() } else { 0.0 }) as f32
        })
    })
}

pub struct Matrix {
    weights: [[i16; 3]; 3],
    /// These include the half that makes the shift round.
    offsets: [i32; 3],
    shift: u32,
}

impl Matrix {
    /// None if a weight is so large that fixed point would be more than a tenth of a level off.
    pub fn new(map: &Affine) -> Option<Self> {
        let fits = |shift: &u32| {
            map.iter().all(|row| {
                row[3].abs() < 100.0
                    && row[..3].iter().all(|weight| weight.abs() * (1 << shift) as f32 <= 32_760.0)
            })
        };
        let shift = (12..=14).rev().find(fits)?;
        let fixed = |value: f32| (value * (1 << shift) as f32).round() as i32;
        let weights = map.map(|[red, green, blue, _]| {
            // Green takes up the rounding, so that every row with the same sum leaves grey grey.
            [fixed(red), fixed(red + green + blue) - fixed(red) - fixed(blue), fixed(blue)]
                .map(|weight| weight as i16)
        });
        Some(Self { weights, offsets: map.map(|row| fixed(row[3] * 255.0 + 0.5)), shift })
    }

    pub fn apply<const N: usize>(&self, level: Level, pixels: &mut [[u8; N]]) {
        let done = dispatch!(level, simd => self.apply_vector(simd, pixels)).unwrap_or(0);
        self.apply_scalar(&mut pixels[done..]);
    }

    fn apply_scalar<const N: usize>(&self, pixels: &mut [[u8; N]]) {
        for pixel in pixels {
            let input = *pixel;
            for (channel, weights) in self.weights.iter().enumerate() {
                let sum: i32 = (0..3).map(|k| i32::from(weights[k]) * i32::from(input[k])).sum();
                pixel[channel] = ((sum + self.offsets[channel]) >> self.shift).clamp(0, 255) as u8;
            }
        }
    }

    /// Returns how many pixels it did.
    #[inline(always)]
    fn apply_vector<S: Vectors, const N: usize>(&self, simd: S, pixels: &mut [[u8; N]]) -> usize {
        let Self { weights, offsets, shift } = *self;
        let mut done = 0;
        while let Some(group) = pixels.get_mut(done..done + S::LANES + SLACK) {
            let input = load_pixels::<S, N>(simd, group.as_flattened());
            let mut channels = load_channels(simd, group);
            for c in 0..3 {
                channels[c] = (weighted_sum::<S, N>(simd, input, weights[c]) + offsets[c]) >> shift;
            }
            store_channels(simd, channels, group);
            done += S::LANES;
        }
        done
    }
}

/// For opaque 16-bit pixels, with the arithmetic of a run that has several stages, and so with its levels.
pub struct DeepMatrix(Affine);

impl DeepMatrix {
    /// Adding this leaves a level, rounded, in the low bits of a float.
    const ROUNDER: f32 = 12_582_912.0;

    /// None if a result could be too large for [`Self::ROUNDER`].
    pub fn new(map: &Affine) -> Option<Self> {
        map.as_flattened().iter().all(|weight| weight.abs() < 15.0).then_some(Self(*map))
    }

    pub fn apply(&self, level: Level, pixels: &mut [[u16; 3]]) {
        let done = dispatch!(level, simd => self.apply_vector(simd, pixels)).unwrap_or(0);
        for pixel in &mut pixels[done..] {
            let [red, green, blue] = pixel.map(Sample::unit);
            *pixel = self.0.map(|row| u16::from_unit(red * row[0] + green * row[1] + blue * row[2] + row[3]));
        }
    }

    /// Returns how many pixels it did.
    #[inline(always)]
    fn apply_vector<S: Vectors>(&self, simd: S, pixels: &mut [[u16; 3]]) -> usize {
        let step = Planes::<S>::pixels::<u16>();
        for group in pixels.chunks_exact_mut(step) {
            let Planes(mut planes) = Planes::load(simd, group);
            let mut halves = [[S::f32s::splat(simd, 0.0); 3]; 2];
            for (channel, &plane) in planes.iter().enumerate() {
                let (low, high) = simd.zip_words(plane, S::u8s::splat(simd, 0));
                halves[0][channel] = S::i32s::from_bytes(low).to_float::<S::f32s>() * (1.0 / u16::FULL);
                halves[1][channel] = S::i32s::from_bytes(high).to_float::<S::f32s>() * (1.0 / u16::FULL);
            }
            for (plane, row) in planes.iter_mut().zip(self.0) {
                let mut levels = [S::i32s::splat(simd, 0); 2];
                for (level, [red, green, blue]) in levels.iter_mut().zip(halves) {
                    let value = red * row[0] + green * row[1] + blue * row[2] + row[3];
                    *level = (value * u16::FULL + Self::ROUNDER).bitcast::<S::i32s>()
                        - Self::ROUNDER.to_bits() as i32;
                }
                *plane = simd.pack_u16(levels[0], levels[1]).to_bytes();
            }
            Planes::<S>(planes).store(simd, group);
        }
        pixels.len() / step * step
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<const N: usize>(random: &mut fastrand::Rng) {
        let map: Affine = std::array::from_fn(|_| std::array::from_fn(|_| random.f32() * 4.0 - 2.0));
        let pixels: Vec<[u8; N]> =
            (0..random.usize(..100)).map(|_| std::array::from_fn(|_| random.u8(..))).collect();
        let matrix = Matrix::new(&map).unwrap();
        let mapped = |level| {
            let mut pixels = pixels.clone();
            matrix.apply(level, &mut pixels);
            pixels
        };
        for level in Level::supported() {
            assert_eq!(mapped(level), mapped(Level::Scalar), "{level:?}");
        }
    }

    #[test]
    fn the_deep_kernels_give_the_nearest_level() {
        let mut random = fastrand::Rng::with_seed(3);
        let map: Affine = std::array::from_fn(|_| std::array::from_fn(|_| random.f32() * 2.0 - 0.75));
        let pixels: Vec<[u16; 3]> = (0..301).map(|_| std::array::from_fn(|_| random.u16(..))).collect();
        let mapped = |level| {
            let mut pixels = pixels.clone();
            DeepMatrix::new(&map).unwrap().apply(level, &mut pixels);
            pixels
        };
        for (from, to) in pixels.iter().zip(mapped(Level::Scalar)) {
            for (row, level) in map.iter().zip(to) {
                let mixed: f64 = (0..3).map(|c| f64::from(row[c]) * f64::from(from[c])).sum();
                let exact = (mixed + f64::from(row[3]) * 65_535.0).clamp(0.0, 65_535.0);
                assert!((f64::from(level) - exact).abs() < 0.55, "{level} for {exact}");
            }
        }
        for level in Level::supported() {
            assert_eq!(mapped(level), mapped(Level::Scalar), "{level:?}");
        }
    }

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..50 {
            agree::<3>(&mut random);
            agree::<4>(&mut random);
        }
    }
}
