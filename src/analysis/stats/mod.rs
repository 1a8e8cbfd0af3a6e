//! The numbers that every answer carries, gathered a strip at a time.

mod meter;
mod opaque;
mod sums;
mod vector;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::values::rounded;
use crate::pixels::simd::Level;
use crate::pixels::{Mask, Picture, Rect, Rows, Sample, Shape, Space, by_layout, map_strips, strip_rows};
pub use meter::Meter;
use sums::Sums;

/// Taken over every pixel as displayed in sRGB, weighted by alpha, to two decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Stats {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Mean luma, 0 to 100.
    pub brightness: f64,
    /// Standard deviation of luma, on 0 to 255.
    pub contrast: f64,
    /// Mean of the largest channel less the smallest, 0 to 100.
    pub saturation: f64,
    /// Percent of pixels with luma of at most 2.
    pub clipped_shadows: f64,
    /// Percent of pixels with luma of at least 253.
    pub clipped_highlights: f64,
    /// Percent of pixels with any channel at its maximum.
    pub clipped_channels: f64,
    /// How clear the picture is on average, 0 (opaque) to 100.
    pub transparency: f64,
}

impl Stats {
    /// The main stats on one line, for lists.
    pub(crate) fn summary(&self) -> String {
        let Self { width, height, brightness, contrast, saturation, .. } = self;
        format!(
            "{width}x{height}, brightness {brightness:.0}%, contrast {contrast:.0}, saturation {saturation:.0}%"
        )
    }

    pub(crate) fn measure(source: &dyn Rows, space: &Space) -> Result<Self> {
        let shape = source.shape();
        let tally =
            |rows: std::ops::Range<u32>| Ok(Tally::of(&source.read(rows.clone())?, rows.start, shape, space));
        Ok(Tally::finish(map_strips(shape.height, strip_rows(source, 1), tally)?, shape))
    }

    /// The stats of the pixels that `mask` selects, weighted by it; the size is that of `bounds`.
    pub(crate) fn measure_within(
        source: &dyn Rows,
        space: &Space,
        mask: &Mask,
        bounds: Rect,
    ) -> Result<Self> {
        let tallies = map_strips(bounds.height, strip_rows(source, 1), |rows| {
            let top = bounds.y + rows.start;
            let strip = source.read(top..bounds.y + rows.end)?;
            let mut strip = strip.crop(Rect { y: 0, height: strip.height(), ..bounds });
            space.convert_to_srgb(&mut strip);
            let weights = (0..strip.height())
                .flat_map(|y| &mask.row(top + y)[bounds.x as usize..bounds.right() as usize]);
            Ok(Tally(by_layout!(strip.shape(), weighted(&strip, weights.copied()))))
        })?;
        Ok(Tally::finish(tallies, source.shape().sized(bounds.width, bounds.height)))
    }
}

/// One strip's share of the stats.
pub struct Tally(Sums);

impl Tally {
    /// Counts `strip`, which starts at row `top` of a picture of shape `whole`.
    pub fn of(strip: &Picture, top: u32, whole: Shape, space: &Space) -> Self {
        if space.is_srgb() {
            return Self(exact(strip));
        }
        // Converting every pixel would cost more than the edit. This many samples keep the standard
        // error under 0.2 on any picture, where the promise for a wide gamut is 0.5.
        const SAMPLES: usize = 400_000;
        let mut sample = scattered(strip, top, (whole.pixels() / SAMPLES).max(1));
        space.convert_to_srgb(&mut sample);
        Self(exact(&sample))
    }

    pub fn finish(tallies: impl IntoIterator<Item = Self>, shape: Shape) -> Stats {
        let sums = tallies.into_iter().fold(Sums::default(), |total, tally| total + tally.0);
        let mean = |sum: f64| if sums.weight > 0.0 { sum / sums.weight } else { 0.0 };
        let percent = |sum: f64| rounded(mean(sum) * 100.0, 2);
        Stats {
            width: shape.width,
            height: shape.height,
            brightness: percent(sums.luma / 255.0),
            contrast: rounded((mean(sums.squares) - mean(sums.luma).powi(2)).max(0.0).sqrt(), 2),
            saturation: percent(sums.chroma / 255.0),
            clipped_shadows: percent(sums.shadows),
            clipped_highlights: percent(sums.highlights),
            clipped_channels: percent(sums.channels),
            transparency: rounded(100.0 - 100.0 * sums.weight / sums.selected.max(f64::MIN_POSITIVE), 2),
        }
    }
}

fn exact(strip: &Picture) -> Sums {
    fn sum<T: Sample, const N: usize>(strip: &Picture) -> Sums {
        vector::sum(Level::current(), strip.pixels::<T, N>())
    }
    by_layout!(strip.shape(), sum(strip))
}

fn weighted<T: Sample, const N: usize>(strip: &Picture, weights: impl Iterator<Item = u8>) -> Sums {
    Sums::of(strip.pixels::<T, N>(), weights)
}

/// One pixel from each run of `step`, at a place that no pattern in the picture can line up with.
fn scattered(strip: &Picture, top: u32, step: usize) -> Picture {
    fn pick<T: Sample, const N: usize>(strip: &Picture, start: usize, step: usize) -> Picture {
        let pixels = strip.pixels::<T, N>();
        let place = |run: usize| {
            let mixed = (run as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32;
            run * step + ((mixed * step as u64) >> 32) as usize
        };
        let runs = start / step..(start + pixels.len()).div_ceil(step);
        let picked: Vec<[T; N]> =
            runs.filter_map(|run| pixels.get(place(run).checked_sub(start)?).copied()).collect();
        Picture::from_samples(strip.shape().sized(picked.len() as u32, 1), picked.into_flattened())
    }
    by_layout!(strip.shape(), pick(strip, top as usize * strip.width() as usize, step))
}
