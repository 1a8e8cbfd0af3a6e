//! What EXIF tags mean: the facts that they give, those that a saved file keeps, and those that `--set` writes.

mod clean;
mod facts;
mod fields;

pub(super) use clean::{clean, with_orientation};
pub(super) use facts::{camera, coordinates, dpi, has_location};
pub(super) use fields::{set, values};

use crate::codecs::tags::{Directory, Tags};

/// The main directory of a block. Later ones, such as a thumbnail's, are not read.
pub fn parse(block: &[u8]) -> Option<Directory> {
    let tiff = block.strip_prefix(b"Exif\0\0").unwrap_or(block);
    Some(Tags::first(tiff).filter(|_| starts_block(tiff))?.to_directory(usize::MAX))
}

/// Whether `bytes` begin with the mark of either byte order.
pub fn starts_block(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*")
}
