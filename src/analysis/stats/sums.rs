//! The running sums behind the stats, and the scalar kernel that the vector one must match.

use std::ops::Add;

use crate::pixels::Sample;

/// Luma's weights in ten-thousandths. Whole numbers make the clipping thresholds exact.
pub const WEIGHTS: [u32; 3] = [2126, 7152, 722];
pub const SHADOW: u32 = 2 * 10_000;
pub const HIGHLIGHT: u32 = 253 * 10_000;

/// Each is a sum over pixels, weighted by selection and alpha, with levels on 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    /// Weighted by selection alone.
    pub selected: f64,
    pub weight: f64,
    pub luma: f64,
    pub squares: f64,
    pub chroma: f64,
    pub shadows: f64,
    pub highlights: f64,
    pub channels: f64,
}

impl Sums {
    pub fn of<T: Sample, const N: usize>(pixels: &[[T; N]], selection: impl Iterator<Item = u8>) -> Self {
        let full: u32 = T::MAX.into();
        let per_level = full / 255;
        let mut selected = 0_u64;
        let mut totals = [0_u64; 5];
        let mut squares = 0.0;
        let mut luma_total = 0.0;
        for (pixel, chosen) in pixels.iter().zip(selection) {
            let [red, green, blue]: [u32; 3] = [pixel[0].into(), pixel[1].into(), pixel[2].into()];
            let weight = u64::from(u32::from(chosen) * if N == 4 { pixel[N - 1].into() } else { full });
            let luma = WEIGHTS[0] * red + WEIGHTS[1] * green + WEIGHTS[2] * blue;
            let max = red.max(green).max(blue);
            let min = red.min(green).min(blue);
            let flags =
                [luma <= SHADOW * per_level, luma >= HIGHLIGHT * per_level, max == full].map(u32::from);
            for (total, value) in totals.iter_mut().zip([1, max - min, flags[0], flags[1], flags[2]]) {
                *total += weight * u64::from(value);
            }
            selected += u64::from(chosen);
            let weighted = weight as f64 * f64::from(luma);
            luma_total += weighted;
            squares += weighted * f64::from(luma);
        }
        let whole = 255.0 * f64::from(full);
        let level = 10_000.0 * f64::from(per_level);
        let [weight, chroma, shadows, highlights, channels] = totals.map(|total| total as f64 / whole);
        Self {
            selected: selected as f64 / 255.0,
            weight,
            luma: luma_total / whole / level,
            squares: squares / whole / (level * level),
            chroma: chroma / f64::from(per_level),
            shadows,
            highlights,
            channels,
        }
    }
}

impl Add for Sums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            selected: self.selected + other.selected,
            weight: self.weight + other.weight,
            luma: self.luma + other.luma,
            squares: self.squares + other.squares,
            chroma: self.chroma + other.chroma,
            shadows: self.shadows + other.shadows,
            highlights: self.highlights + other.highlights,
            channels: self.channels + other.channels,
        }
    }
}
