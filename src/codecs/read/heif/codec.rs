//! Picks the decoder for a coded item, among those that were built in.

use super::items::Item;
use super::lacking::lacking;
use super::planes::{Planes, Signal};
use crate::base::error::Result;

/// Bits a sample, as the decoder's configuration gives them.
pub fn bits(item: &Item) -> u8 {
    let byte = |name, index: usize| item.property(name)?.get(index).copied();
    match (byte(b"hvcC", 17), byte(b"av1C", 2)) {
        (Some(over_eight), _) => 8 + (over_eight & 7),
        (_, Some(flags)) if flags & 0x60 == 0x60 => 12,
        (_, Some(flags)) if flags & 0x40 != 0 => 10,
        _ => 8,
    }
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

/// Decodes a picture of at most `limit` pixels.
pub fn decode(item: &Item, data: &[u8], limit: u64) -> Result<Planes> {
    match item.kind {
        #[cfg(feature = "avif")]
        b"av01" => super::av1::Decoder::new(limit).decode(data),
        #[cfg(feature = "heic")]
        b"hvc1" => super::hevc::decode(item, data, limit),
        kind => Err(lacking(format!("pictures of type {}", kind.escape_ascii()))),
    }
}
