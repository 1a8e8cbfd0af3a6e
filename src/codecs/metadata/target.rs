//! The saved file that metadata must describe, and how much of a source's metadata it gets.

use std::str::FromStr;

use super::mapping::Mapping;
use crate::base::error::Error;
use crate::codecs::Format;
use crate::pixels::turn::Turn;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    Keep,
    /// Nothing but the resolution.
    Strip,
    #[default]
    NoGps,
}

impl FromStr for Policy {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        match word.to_ascii_lowercase().as_str() {
            "keep" | "all" => Ok(Self::Keep),
            "strip" | "none" => Ok(Self::Strip),
            "no-gps" | "nogps" | "no-location" => Ok(Self::NoGps),
            _ => Err(Error::invalid(format!("--metadata must be keep, strip or no-gps, not {word:?}."))
                .hint("Example: --metadata strip")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub policy: Policy,
    pub format: Format,
    /// The size as stored.
    pub width: u32,
    pub height: u32,
    /// The turn that is left to whoever shows the file.
    pub orientation: Turn,
    pub srgb: bool,
    pub dpi: Option<[f64; 2]>,
    /// The source's width and height as stored.
    pub source_size: [u32; 2],
    /// From the source's stored pixels to the target's; none if they were moved in another way.
    pub mapping: Option<Mapping>,
    /// The most bytes that the format allows one block.
    pub block_bytes: usize,
}

impl Target {
    /// An sRGB file with the source's pixels in their places.
    pub fn plain(format: Format, width: u32, height: u32) -> Self {
        Self {
            policy: Policy::default(),
            format,
            width,
            height,
            orientation: Turn::NONE,
            srgb: true,
            dpi: None,
            source_size: [width, height],
            mapping: Some(Mapping::IDENTITY),
            // A JPEG segment holds 65,533 bytes, of which each block's own heading takes a few.
            block_bytes: if format == Format::Jpeg { 65_500 } else { crate::base::limits::METADATA_BYTES },
        }
    }

    /// The orientation as EXIF numbers it.
    pub(super) fn orientation_value(&self) -> u32 {
        (1..=8).find(|&value| Turn::from_exif(value) == self.orientation).unwrap_or(1)
    }

    /// The target's pixels for each of the source's, across and down.
    pub(super) fn scale(&self) -> Option<[f64; 2]> {
        let Mapping { turn, window } = self.mapping?;
        let [across, down] = self.source_size.map(f64::from);
        let [across, down] = if turn.transpose { [down, across] } else { [across, down] };
        Some([
            f64::from(self.width) / (across * window.width),
            f64::from(self.height) / (down * window.height),
        ])
    }
}

/// A block rewritten for a saved file.
#[derive(Default)]
pub struct Cleaned {
    pub bytes: Vec<u8>,
    /// Its longest values were left out to make it fit.
    pub shortened: bool,
    /// Tags that mark a place were left out.
    pub lost_places: bool,
}
