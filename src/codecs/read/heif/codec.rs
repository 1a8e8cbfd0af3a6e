//! Picks the decoder for a coded item, among those that were built in.

use super::items::Item;
use super::planes::{Planes, Signal};
use crate::base::code::Code;
use crate::base::error::{Error, Result};

/// The file is sound, but another decoder is needed for `feature`.
pub fn lacking(feature: impl std::fmt::Display) -> Error {
    Error::new(Code::DecoderMissing, format!("The built-in decoder cannot read this file ({feature})."))
        .hint("Export it again as PNG or JPEG.")
}

pub fn is_lacking(error: &Error) -> bool {
    error.code == Code::DecoderMissing
}

pub fn is_monochrome(item: &Item) -> bool {
    let byte = |name, index: usize| item.property(name)?.get(index).copied();
    byte(b"hvcC", 16).is_some_and(|chroma| chroma & 3 == 0)
        || byte(b"av1C", 2).is_some_and(|flags| flags & 0x10 != 0)
}

/// What the coded data says of its own colours.
pub fn signal(item: &Item, data: &[u8]) -> Option<Signal> {
    match item.kind {
        #[cfg(feature = "avif")]
        b"av01" => super::av1::signal(data),
        #[cfg(feature = "heic")]
        b"hvc1" => super::hevc::signal(item, data),
        _ => None,
    }
}

/// The most pixels that a picture of this size is coded with, since coders round each side up.
pub fn padded(width: u32, height: u32) -> u64 {
    const PADDING: u64 = 128;
    (u64::from(width) + PADDING) * (u64::from(height) + PADDING)
}

/// Decodes a picture of at most `most` pixels.
pub fn decode(item: &Item, data: &[u8], most: u64) -> Result<Planes> {
    match item.kind {
        #[cfg(feature = "avif")]
        b"av01" => super::av1::Decoder::new(most).decode(data),
        #[cfg(feature = "heic")]
        b"hvc1" => super::hevc::decode(item, data, most),
        kind => Err(lacking(format!("pictures of type {}", kind.escape_ascii()))),
    }
}
