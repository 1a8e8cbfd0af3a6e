//! Picture files: bytes to pixels and back. Nothing here knows about paths or sessions.

mod format;
mod info;
pub mod jpeg;
pub mod metadata;
pub mod read;
pub mod write;

pub use format::Format;
pub use info::Info;
