//! From pixels to a baseline JPEG, on all cores. The scan is the same as libjpeg's, bit for bit.
//! The crate's own encoder needs the whole picture in memory, and uses one core.

pub mod file;
pub mod progressive;
mod quantise;
mod strip;
pub mod tokens;

use self::strip::StripEncoder;
use super::header::{Component, Frame};
use super::{annotations, quality};
use crate::base::error::{Error, Result};
use crate::codecs::metadata::Metadata;
use crate::pixels::{Rows, Shape, map_strips, strip_rows};

/// The format allows 65,535, but libjpeg, which most programs read with, stops here.
pub const MAX_SIDE: u32 = 65_500;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// From 1 to 100, scaling the standard tables.
    pub quality: u8,
    /// Keep colour at full resolution (4:4:4), not half (4:2:0).
    pub full_chroma: bool,
    /// Store luma alone.
    pub grey: bool,
    /// Fit the Huffman tables to the picture: a smaller file for a little more time.
    pub optimise: bool,
}

/// `source`, which is opaque 8-bit RGB, as a file. Each row is read once.
pub fn encode(
    source: &dyn Rows,
    settings: &Settings,
    icc: Option<&[u8]>,
    metadata: &Metadata,
) -> Result<Vec<u8>> {
    let Shape { width, height, alpha, is_16_bit } = source.shape();
    assert!(!alpha && !is_16_bit, "a JPEG is made from opaque 8-bit pixels");
    if width.max(height) > MAX_SIDE {
        return Err(Error::limit(format!(
            "A JPEG holds at most {MAX_SIDE} pixels a side, and this is {width}x{height}."
        ))
        .hint(format!("Save as PNG or TIFF, or shrink it first with --fit {MAX_SIDE}x{MAX_SIDE}")));
    }
    let start = annotations::start_file(false, icc, metadata)?;
    let frame = Frame { width, height, components: components(settings) };
    let steps = &quality::standard(settings.quality)[..frame.components.len().min(2)];
    let encoder = StripEncoder::new(&frame, steps);
    let rows_each = strip_rows(source, frame.unit().1 as u32);
    let strips = map_strips(height, rows_each, |rows| Ok(encoder.tokens(&source.read(rows)?)))?;
    Ok(file::finish(start, &frame, steps, strips, settings.optimise))
}

fn components(settings: &Settings) -> Vec<Component> {
    let blocks = if settings.full_chroma || settings.grey { 1 } else { 2 };
    let luma = Component { id: 1, across: blocks, down: blocks, table: 0 };
    let chroma = |id| Component { id, across: 1, down: 1, table: 1 };
    if settings.grey { vec![luma] } else { vec![luma, chroma(2), chroma(3)] }
}
