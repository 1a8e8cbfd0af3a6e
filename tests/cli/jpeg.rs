//! The JPEG fast path.
