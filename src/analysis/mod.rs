//! Pixels in, numbers out.

pub mod content;
pub mod preview;
pub mod stats;
pub mod tilt;
