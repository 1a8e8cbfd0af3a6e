//! Picture files: bytes to pixels and back. Nothing here knows about paths or sessions.

mod decoder;
mod fields;
mod format;
mod info;
pub mod jpeg;
pub mod metadata;
pub mod png;
pub mod read;
mod tags;
pub mod write;
mod xml;

pub use format::Format;
pub use info::{Info, PngColour};
