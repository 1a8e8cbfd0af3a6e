//! What a file says about itself, apart from its pixels.

use super::Format;
use super::metadata::Metadata;
use crate::pixels::Space;
use crate::pixels::turn::Turn;

/// A PNG's `gAMA` and `cHRM` chunks, in their own unit of 1/100,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PngColour {
    /// The exponent from light to encoded values.
    pub gamma: Option<u32>,
    /// The x and y of white, red, green and blue.
    pub chromaticities: Option<[u32; 8]>,
}

#[derive(Clone)]
pub struct Info {
    pub format: Format,
    /// The upright size at full resolution.
    pub width: u32,
    pub height: u32,
    /// The space of the decoded pixels: the file's own if it is an RGB matrix profile, else sRGB.
    pub space: Space,
    /// The chunks that `space` was made from, if it was.
    pub png_colour: Option<PngColour>,
    /// The file's own colours are in another space, and decoding converts them.
    pub converted: bool,
    /// Bits a sample, as stored.
    pub bits: u8,
    /// The file stores a palette.
    pub indexed: bool,
    /// A WebP that is stored without loss.
    pub lossless: bool,
    /// The file stores shades of grey, so a result that is still grey is saved as grey.
    pub grey: bool,
    /// Frames or pages; 1 for a still picture.
    pub frames: u32,
    /// The frames are an animation, not pages or icon sizes.
    pub animated: bool,
    /// The turn that decoding applied to set the stored pixels upright.
    pub turn: Turn,
    /// The quality that a JPEG was saved at, estimated from its tables.
    pub jpeg_quality: Option<u8>,
    /// A JPEG that stores colour at full resolution.
    pub jpeg_full_chroma: bool,
    pub metadata: Metadata,
}

impl Info {
    /// Whether the file stores a palette, or one bit a pixel.
    pub fn had_palette(&self) -> bool {
        self.indexed || self.bits == 1
    }

    /// An upright sRGB still with no metadata.
    pub fn plain(format: Format, width: u32, height: u32) -> Self {
        Self {
            format,
            width,
            height,
            space: Space::SRGB,
            png_colour: None,
            converted: false,
            bits: 8,
            indexed: false,
            lossless: false,
            grey: false,
            frames: 1,
            animated: false,
            turn: Turn::NONE,
            jpeg_quality: None,
            jpeg_full_chroma: false,
            metadata: Metadata::default(),
        }
    }
}
