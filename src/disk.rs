//! Bounded reads and all-or-nothing writes of whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{AtPath, Error, Result};

/// Every file that is not yet complete has a name that starts with this.
pub const UNFINISHED: &str = ".image-part-";

/// Whether a write must survive a power cut before it is acknowledged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Synced,
    Cached,
}

/// Reads a whole file, refusing one over `limit` bytes without reading it.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).at("read", path)?;
    let size = file.metadata().at("read", path)?.len();
    read_from(file, size, limit, path)
}

/// Reads a stream to its end; `expected` is its size if known, and `name` is for messages.
pub fn read_from(stream: impl Read, expected: u64, limit: u64, name: &Path) -> Result<Vec<u8>> {
    let too_large = || {
        Error::limit(format!("{} is over the limit of {}.", name.display(), describe_bytes(limit)))
            .hint("Use a smaller file.")
    };
    if expected > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    stream.take(limit + 1).read_to_end(&mut bytes).at("read", name)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces `path` in one step: a reader, or a crash, sees the old file or the whole new one.
pub fn write(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(UNFINISHED);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(folder_of(path))?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(bytes)?;
        if durability == Durability::Synced {
            file.as_file().sync_data()?;
        }
        file.persist(path)?;
        Ok(())
    };
    attempt().at("write", path)
}

/// Makes the names in a folder survive a power cut, where the system can.
pub fn sync_folder(folder: &Path) {
    if let Ok(handle) = File::open(folder) {
        let _ = handle.sync_all();
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A size for people, in powers of 1,000.
pub fn describe_bytes(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} KB", bytes as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}
