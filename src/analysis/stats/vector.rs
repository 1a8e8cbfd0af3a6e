//! [`Sums::of`] for pixels that are all selected, a vector at a time.

use std::iter::repeat;

use super::opaque;
use super::sums::{HIGHLIGHT, SHADOW, Sums, WEIGHTS};
use crate::pixels::Sample;
use crate::pixels::simd::{
    Level, SLACK, SimdBase, SimdInt, SimdMask, Vectors, dispatch, load_channels, load_pixels, weighted_sum,
};

/// Few enough vectors that the 32-bit sums cannot overflow and the float ones stay precise.
const RUN: usize = 512;

pub fn sum<T: Sample, const N: usize>(level: Level, pixels: &[[T; N]]) -> Sums {
    let mut rest = pixels;
    let mut sums = Sums::default();
    dispatch!(level, simd => while let Some((run, count)) = sum_run(simd, rest) {
        sums = sums + run;
        rest = &rest[count..];
    });
    sums + Sums::of(rest, repeat(u8::MAX))
}

/// The sums of a run at the start of `pixels`, and its length; none if they are too few.
#[inline(always)]
fn sum_run<S: Vectors, T: Sample, const N: usize>(simd: S, pixels: &[[T; N]]) -> Option<(Sums, usize)> {
    if size_of::<[T; N]>() == 3 {
        return opaque::sum_run(simd, bytemuck::cast_slice(pixels.as_flattened()).as_chunks().0);
    }
    let count = (pixels.len().checked_sub(S::LANES + SLACK)? / S::LANES + 1).min(RUN) * S::LANES;
    let full = T::MAX.index() as i32;
    let per_level = full / 255;
    let above_shadow = S::i32s::splat(simd, SHADOW as i32 * per_level + 1);
    let below_highlight = S::i32s::splat(simd, HIGHLIGHT as i32 * per_level - 1);
    let weights = WEIGHTS.map(|weight| weight as i16);
    // Summing distances from the first pixel keeps a flat picture's spread exactly zero.
    let origin: i32 = (0..3).map(|c| i32::from(weights[c]) * pixels[0][c].index() as i32).sum();
    let [mut alphas, mut ranges, mut shadows, mut highlights, mut channels] = [S::i32s::splat(simd, 0); 5];
    let [mut offsets, mut squares, mut weighted_ranges] = [S::f32s::splat(simd, 0.0); 3];
    for group in pixels[..count + SLACK].windows(S::LANES + SLACK).step_by(S::LANES) {
        let [red, green, blue, alpha] = load_channels(simd, group);
        let luma = if size_of::<T>() == 1 {
            let bytes = bytemuck::cast_slice(group.as_flattened());
            weighted_sum::<S, N>(simd, load_pixels::<S, N>(simd, bytes), weights)
        } else {
            red * i32::from(weights[0]) + green * i32::from(weights[1]) + blue * i32::from(weights[2])
        };
        let max = red.max(green).max(blue);
        let range = max - red.min(green).min(blue);
        let flags = [
            above_shadow.simd_gt(luma),
            luma.simd_gt(below_highlight),
            max.simd_eq(S::i32s::splat(simd, full)),
        ];
        for (total, flag) in [&mut shadows, &mut highlights, &mut channels].into_iter().zip(flags) {
            let ones: S::i32s = flag.to_vector();
            *total = if N == 4 { *total + (ones & alpha) } else { *total - ones };
        }
        let offset: S::f32s = (luma - origin).to_float();
        let weighted = if N == 4 { offset * alpha.to_float::<S::f32s>() } else { offset };
        offsets += weighted;
        squares += weighted * offset;
        if N == 4 {
            alphas += alpha;
            weighted_ranges += range.to_float::<S::f32s>() * alpha.to_float::<S::f32s>();
        } else {
            ranges += range;
        }
    }
    let opaque = if N == 4 { f64::from(full) } else { 1.0 };
    let whole = |lanes: S::i32s| f64::from(lanes.reduce_sum()) / opaque;
    let float = |lanes: S::f32s| lanes.as_slice().iter().copied().map(f64::from).sum::<f64>() / opaque;
    let weight = if N == 4 { whole(alphas) } else { count as f64 };
    let level = 1e4 * f64::from(per_level);
    let origin = f64::from(origin) / level;
    let offsets = float(offsets) / level;
    let squares = float(squares) / (level * level);
    let sums = Sums {
        selected: count as f64,
        weight,
        luma: offsets + origin * weight,
        squares: squares + 2.0 * origin * offsets + origin * origin * weight,
        chroma: if N == 4 { float(weighted_ranges) } else { whole(ranges) } / f64::from(per_level),
        shadows: whole(shadows),
        highlights: whole(highlights),
        channels: whole(channels),
    };
    Some((sums, count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree<T: Sample, const N: usize>() {
        let mut random = fastrand::Rng::with_seed(1);
        let fields = |s: Sums| {
            [s.selected, s.weight, s.luma, s.squares, s.chroma, s.shadows, s.highlights, s.channels]
        };
        for count in [0, 1, 9, 10, 17, 9001] {
            let mut sample =
                || T::from_unit([0.0, 2.0 / 255.0, 253.0 / 255.0, 1.0, random.f32()][random.usize(..5)]);
            let pixels: Vec<[T; N]> = (0..count).map(|_| std::array::from_fn(|_| sample())).collect();
            let scalar = sum(Level::Scalar, &pixels);
            for level in Level::supported() {
                let vector = sum(level, &pixels);
                for (got, wanted) in fields(vector).into_iter().zip(fields(scalar)) {
                    assert!((got - wanted).abs() <= wanted * 1e-5, "{level:?}: {vector:?} is not {scalar:?}");
                }
            }
        }
    }

    #[test]
    fn matches_the_scalar_kernel() {
        agree::<u8, 3>();
        agree::<u8, 4>();
        agree::<u16, 3>();
        agree::<u16, 4>();
    }
}
