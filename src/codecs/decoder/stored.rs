//! A file's bytes, and the pixels that it stores, of which a damaged file holds only a part.

use std::io::Cursor;
use std::sync::Arc;

use super::errors::cut_short;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::pixels::Picture;

/// A whole file, shared with a decoder that streams from it.
pub type Bytes = Arc<Vec<u8>>;

/// Lets a decoder own its input, so that frames can be drawn from it later.
pub struct SharedBytes(Bytes);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub fn cursor(bytes: &Bytes) -> Cursor<SharedBytes> {
    Cursor::new(SharedBytes(bytes.clone()))
}

/// Stored pixels, before colour management and turning.
pub struct StoredPixels {
    pub picture: Picture,
    /// The share of the picture that the file held, from 0 to 1.
    pub decoded: f64,
}

impl From<Picture> for StoredPixels {
    fn from(picture: Picture) -> Self {
        Self { picture, decoded: 1.0 }
    }
}

/// The share of `height` rows that a file holds if it ends after `found` of them, unless that is too little.
pub fn share_found(format: Format, found: u32, height: u32) -> Result<f64> {
    let decoded = f64::from(found) / f64::from(height);
    require_most(format, decoded).map(|()| decoded)
}

/// Refuses a picture of which less than half could be decoded.
pub fn require_most(format: Format, decoded: f64) -> Result<()> {
    if decoded >= 0.5 {
        return Ok(());
    }
    let message = format!("The {format} file is truncated or damaged: most of it cannot be decoded.");
    Err(Error { message, ..cut_short(format) })
}

/// The warning for a picture of which some could not be decoded.
pub fn partial(decoded: f64) -> Option<Notice> {
    let percent = (decoded * 100.0).floor();
    let message = format!("The file is truncated or damaged: only {percent}% of it could be decoded.");
    (decoded < 1.0).then(|| Notice::warning(NoticeCode::Truncated, message))
}
