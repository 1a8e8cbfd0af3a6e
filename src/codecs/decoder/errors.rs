//! The errors of a file that cannot be decoded.

use std::panic::{self, AssertUnwindSafe};

use crate::base::error::{Error, Result};
use crate::codecs::Format;

/// Runs a decoder, taking a panic inside it as a sign of a damaged file, unless it carries its own error.
pub fn guarded<T>(format: Format, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|cause| match cause.downcast::<Error>() {
        Ok(error) => Err(*error),
        Err(_) => Err(damaged(format, "its data contradicts itself")),
    })
}

pub fn damaged(format: Format, cause: impl ToString) -> Error {
    let cause = cause.to_string();
    Error::unreadable(format!("The {format} file is damaged: {}.", cause.trim_end_matches('.')))
}

pub fn cut_short(format: Format) -> Error {
    Error::unreadable(format!("The {format} file is truncated: it ends before its picture does."))
        .hint("Download or copy it again.")
}

/// A valid file that uses `feature`, which the decoder lacks.
pub fn unsupported(format: Format, feature: impl std::fmt::Display) -> Error {
    Error::unreadable(format!("The {format} file uses {feature}, which is not supported."))
        .hint("Export it again as PNG, JPEG or a plain TIFF.")
}
