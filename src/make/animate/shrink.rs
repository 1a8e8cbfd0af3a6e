//! What an animation gives up to fit `--max-bytes`: first colours or quality, then size, then frames.

use crate::base::values;
use crate::codecs::Format;
use crate::codecs::write::Options;
use crate::pixels::Shape;

const MIN_COLOURS: u16 = 32;
const MIN_QUALITY: u8 = 40;
const QUALITY_STEP: u8 = 15;
/// The share of each side that is kept before frames are dropped, and at the very least.
const MIN_SCALES: [f64; 2] = [0.5, 0.2];
/// At least one frame in so many is kept.
const MAX_STRIDE: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Reduction {
    pub colours: Option<u16>,
    pub quality: Option<u8>,
    pub scale: f64,
    /// One frame in so many is kept, and lasts as long as they did together.
    pub stride: usize,
}

/// A file that was too large.
pub struct Miss {
    pub format: Format,
    pub quality: Option<u8>,
    /// How many times the limit it was.
    pub excess: f64,
    pub frames: usize,
}

impl Reduction {
    pub fn none(options: &Options) -> Self {
        Self { colours: options.palette, quality: options.quality, scale: 1.0, stride: 1 }
    }

    /// The next thing to try; none if all has been given up that may be.
    pub fn next(self, miss: &Miss, lossless: bool) -> Option<Self> {
        // A halving of colours or a step of quality seldom saves more than a quarter, so far too large a file skips some.
        let steps = (miss.excess.ln() / 1.3_f64.ln()).clamp(1.0, 3.0) as u8;
        let colours = self.colours.unwrap_or(256);
        if matches!(miss.format, Format::Gif) && !lossless && colours > MIN_COLOURS {
            return Some(Self { colours: Some((colours >> steps).max(MIN_COLOURS)), ..self });
        }
        if let Some(quality) = miss.quality.filter(|&quality| quality > MIN_QUALITY) {
            return Some(Self {
                quality: Some(quality.saturating_sub(steps * QUALITY_STEP).max(MIN_QUALITY)),
                ..self
            });
        }
        // Size falls a little more slowly than area, as detail gets denser.
        let scaled =
            |least: f64| Self { scale: (self.scale * 0.97 / miss.excess.powf(0.55)).max(least), ..self };
        let max_stride = MAX_STRIDE.min(miss.frames / 2);
        if self.scale > MIN_SCALES[0] {
            Some(scaled(MIN_SCALES[0]))
        } else if self.stride < max_stride {
            Some(Self {
                stride: ((self.stride as f64 * miss.excess) as usize).clamp(self.stride + 1, max_stride),
                ..self
            })
        } else {
            (self.scale > MIN_SCALES[1]).then(|| scaled(MIN_SCALES[1]))
        }
    }

    /// What differs from `start`, in words, for `frames` frames of `shape`.
    pub fn describe(self, start: Self, shape: Shape, frames: usize) -> String {
        let scaled = shape.scaled(self.scale);
        let changes = [
            self.colours
                .filter(|_| self.colours != start.colours)
                .map(|colours| format!("{colours} colours")),
            self.quality
                .filter(|_| self.quality != start.quality)
                .map(|quality| format!("quality {quality}")),
            (self.scale < 1.0).then(|| {
                format!("size {}x{} (was {}x{})", scaled.width, scaled.height, shape.width, shape.height)
            }),
            (self.stride > 1)
                .then(|| format!("{} (was {frames})", values::count(frames.div_ceil(self.stride), "frame"))),
        ];
        changes.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
