//! JPEG in both directions, on the fast path.
//!
//! `libjpeg-turbo-rs` supplies the vector kernels and decodes the rarer codings. The Huffman coding
//! of baseline files is done here, because the crate works on whole pictures and on one core.

mod annotations;
mod decode;
mod encode;
mod header;
mod huffman;
pub mod lossless;
mod quality;
pub(super) mod segments;
#[cfg(test)]
mod tests;
mod transform;

pub use decode::{decode, inspect};
pub use encode::{MAX_SIDE, Settings, encode};
pub use transform::transform;
