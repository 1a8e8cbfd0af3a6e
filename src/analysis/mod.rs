//! Pixels in, numbers out.

pub mod preview;
pub mod stats;
