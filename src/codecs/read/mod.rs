//! Turns the bytes of a file into upright pixels, telling the format by content.

use std::sync::Arc;

use super::Info;
use crate::limits::PixelLimit;
use crate::notice::Notice;
use crate::pixels::Source;

/// A whole file, shared with a decoder that streams from it.
pub type Bytes = Arc<Vec<u8>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub limit: PixelLimit,
    /// The frame or page to take, from 1; by default the first, or an icon's largest.
    pub frame: Option<u32>,
    /// Whether a system decoder may be run for a format that has no built-in one.
    pub programs: bool,
    /// The caller reads every row exactly once, strips started from the top, so a decoder may
    /// stream and forget. Otherwise the pixels can be read in any order, any number of times.
    pub once: bool,
    /// The caller will shrink the picture to this upright size, so a JPEG may be decoded smaller.
    pub shrink_to: Option<(u32, u32)>,
}

pub struct Decoded {
    pub pixels: Source,
    pub info: Info,
    pub notices: Vec<Notice>,
}
