//! BMP: 24 bits a pixel, 32 with alpha, or 8 for grey.

use image::ExtendedColorType as Layout;
use image::codecs::bmp::BmpEncoder;

use super::plan::EmbeddedMetadata;
use super::samples;
use crate::base::error::{Error, Result};
use crate::pixels::{Source, gather};

/// Where the header states dots a metre, across and down.
const RESOLUTION: std::ops::Range<usize> = 38..46;

pub fn encode(pixels: &Source, grey: bool, embedded: &EmbeddedMetadata) -> Result<Vec<u8>> {
    let shape = pixels.shape();
    let layout = match (shape.alpha, grey) {
        (true, _) => Layout::Rgba8,
        (false, true) => Layout::L8,
        (false, false) => Layout::Rgb8,
    };
    let stored = samples::stored(gather(pixels)?.as_ref(), layout == Layout::L8);
    let mut file = Vec::new();
    BmpEncoder::new(&mut file).encode(&stored, shape.width, shape.height, layout).map_err(|cause| {
        Error::limit(format!("BMP cannot hold this picture: {cause}.")).hint("Save as PNG.")
    })?;
    if let Some(dpi) = embedded.metadata.dpi {
        file[RESOLUTION]
            .copy_from_slice(dpi.map(|dots| samples::dots_a_metre(dots).to_le_bytes()).as_flattened());
    }
    Ok(file)
}
