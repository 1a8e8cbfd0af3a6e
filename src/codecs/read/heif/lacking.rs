//! The error for a valid file that the built-in decoders cannot read, but libheif may.

use crate::base::code::Code;
use crate::base::error::Error;

/// The file is valid, but another decoder is needed for `feature`.
pub fn lacking(feature: impl std::fmt::Display) -> Error {
    Error::new(Code::DecoderMissing, format!("The built-in decoder cannot read this file ({feature})."))
        .hint("Export it again as PNG or JPEG.")
}

pub fn is_lacking(error: &Error) -> bool {
    error.code == Code::DecoderMissing
}
