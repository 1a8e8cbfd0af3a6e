//! JPEG in both directions, on the fast path.
//!
//! `libjpeg-turbo-rs` decodes the rarer codings, and is the oracle of the tests. Baseline files are coded
//! here, because the crate works on whole pictures, on one core, and a block at a time.

mod annotations;
mod dct;
mod decode;
mod encode;
mod header;
mod huffman;
pub mod lossless;
mod quad;
mod quality;
pub(super) mod segments;
#[cfg(test)]
mod tests;
mod transform;
mod ycbcr;

pub use decode::{decode, inspect};
pub use encode::{MAX_SIDE, Settings, encode};
pub use transform::transform;
