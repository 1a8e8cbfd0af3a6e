//! Reads the picture file that a user names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Context;
use crate::codecs::read;
use crate::error::Result;
use crate::notice::Notice;

use crate::{disk, limits};

pub struct Input {
    pub bytes: read::Bytes,
    /// Absolute; none for standard input.
    pub path: Option<PathBuf>,
    pub notices: Vec<Notice>,
}

impl Input {
    pub fn read(context: &Context, typed: &Path) -> Result<Self> {
        let path = context.input_path(typed)?;
        let bytes = Arc::new(disk::read(&path, limits::FILE_BYTES)?);
        Ok(Self { bytes, path: Some(path), notices: Vec::new() })
    }

    /// The path, or what stands for one in a message.
    pub fn describe(&self) -> String {
        self.path.as_ref().map_or("standard input".into(), |path| path.display().to_string())
    }

    /// The file's name without its ending.
    pub fn stem(&self) -> String {
        self.path
            .as_ref()
            .and_then(|path| path.file_stem())
            .map_or("stdin".into(), |stem| stem.to_string_lossy().into())
    }

    pub fn decode(&self, options: &read::Options) -> Result<read::Decoded> {
        read::decode(&self.bytes, options).map_err(|error| error.within(self.describe()))
    }
}
