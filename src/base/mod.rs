//! What every layer uses: errors, notices, limits, files and typed values. Nothing here knows of pixels.

pub mod code;
pub mod digest;
pub mod disk;
pub mod error;
pub mod limits;
pub mod notice;
pub mod plain_text;
pub mod program;
pub mod progress;
pub mod shell;
pub mod shown_path;
pub mod suggestion;
pub mod sync;
pub mod values;
pub mod windows;
