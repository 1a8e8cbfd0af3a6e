//! Files and folders: bounded reads, all-or-nothing writes, and sizes.

#![allow(unsafe_code, reason = "system calls")]

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use crate::base::error::{AtPath, Error, Result};
use crate::base::limits;
pub use crate::base::limits::describe_bytes;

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
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(expected as usize)
        .map_err(|_| limits::out_of_memory(expected).within(name.display()))?;
    stream.take(limit + 1).read_to_end(&mut bytes).at("read", name)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Replaces `path` in one step: a reader, or a crash, sees the old file or the whole new one.
pub fn write(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    write_with(path, durability, &|file| file.write_all(bytes))
}

/// Writes a file's whole content. It may be called again, on another file.
pub type Content<'a> = &'a dyn Fn(&mut File) -> io::Result<()>;

/// [`write`] for content that is not in memory.
pub fn write_with(path: &Path, durability: Durability, content: Content) -> Result<()> {
    let attempt = || -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if write_nameless(path, content, durability)? {
            return Ok(());
        }
        // Unlike `tempfile_in`, this keeps the temporary name out of errors.
        let create = |name: &Path| File::create_new(name);
        let mut file = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder_of(path), create)?;
        fill(file.as_file_mut(), path, content, durability)?;
        persist(file.into_temp_path(), path)
    };
    attempt().at("write", path)
}

fn fill(file: &mut File, replacing: &Path, content: Content, durability: Durability) -> io::Result<()> {
    if let Ok(old) = fs::metadata(replacing) {
        file.set_permissions(old.permissions())?;
    }
    content(file)?;
    if durability == Durability::Synced { sync(file, File::sync_data) } else { Ok(()) }
}

/// Calls `fully`, or plain `fsync` where that is refused, as macOS's full sync is on a network share.
fn sync(file: &File, fully: fn(&File) -> io::Result<()>) -> io::Result<()> {
    match fully(file) {
        #[cfg(unix)]
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::EINVAL | libc::ENOTTY)) => {
            // SAFETY: the descriptor stays open for the call, and no memory is passed.
            let status = unsafe { libc::fsync(std::os::fd::AsRawFd::as_raw_fd(file)) };
            if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
        }
        result => result,
    }
}

/// Unlike `tempfile`'s own, this works on Windows with a long path, and while `path` is being read.
fn persist(mut temporary: TempPath, path: &Path) -> io::Result<()> {
    rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Renames a file or a folder. Windows refuses while a viewer, an indexer or a virus scanner has it open,
/// which is often only for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if cfg!(windows) { while_in_use(|| fs::rename(from, to)) } else { fs::rename(from, to) }
}

/// Removes a file that may be open, and frees its name at once. On a share, a memory card or an older
/// Windows, a removed file keeps its name until it is closed.
pub fn unlink(path: &Path) -> io::Result<()> {
    if !cfg!(windows) {
        return fs::remove_file(path);
    }
    tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder_of(path), |aside| fs::rename(path, aside))?
        .close()
}

/// Renames over a file that may be open. Those same systems refuse to do that in one step, so there the
/// name is missing for a moment: this is only for files that can be made again.
pub fn rename_over_open(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(_) if cfg!(windows) => {
            let _ = unlink(to);
            rename(from, to)
        }
        renamed => renamed,
    }
}

/// Repeats `attempt` for about a second while Windows says that something is in use.
fn while_in_use(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = (0..10).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        match attempt() {
            Err(error) if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) => {
                let Some(pause) = pauses.next() else {
                    let message = format!("{error}; close any program that has it, or a file in it, open");
                    return Err(io::Error::new(error.kind(), message));
                };
                std::thread::sleep(pause);
            }
            result => return result,
        }
    }
}

/// Fills a file that has no name yet and only then names it, so that a kill leaves nothing half
/// written even under a temporary name, which `tempfile` cannot do. False if the file system cannot.
#[cfg(target_os = "linux")]
fn write_nameless(path: &Path, content: Content, durability: Durability) -> io::Result<bool> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    let Ok(mut file) = File::options().write(true).custom_flags(libc::O_TMPFILE).open(folder_of(path)) else {
        return Ok(false);
    };
    fill(&mut file, path, content, durability)?;
    let link = |name: &Path| {
        let (from, to) = (c_path(format!("/proc/self/fd/{}", file.as_raw_fd()).as_ref())?, c_path(name)?);
        // SAFETY: both strings end in NUL and outlive the call.
        let status = unsafe {
            libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    match link(path) {
        // Only a rename can replace a file, and that needs a name to start from.
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            let named = tempfile::Builder::new().prefix(UNFINISHED).make_in(folder_of(path), link)?;
            persist(named.into_temp_path(), path)?;
            Ok(true)
        }
        linked => Ok(linked.is_ok()),
    }
}

#[cfg(target_os = "linux")]
fn c_path(path: &Path) -> io::Result<std::ffi::CString> {
    Ok(std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?)
}

/// Creates a folder, and any above it, that only its user can enter.
pub fn create_private(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).at("create", folder)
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

/// `path` if that is a folder, or else the nearest above it that exists: the disk that `path` will lie on.
pub fn nearest_folder(path: &Path) -> &Path {
    path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path)
}

/// The bytes of the files in and under `folder`.
pub fn bytes_under(folder: &Path) -> u64 {
    bytes_of(walkdir::WalkDir::new(folder).into_iter().flatten().map(|entry| entry.into_path()))
}

/// The bytes of the plain files among `paths`, counting a file with several names once.
pub fn bytes_of(paths: impl Iterator<Item = PathBuf>) -> u64 {
    let identity = |file: &fs::Metadata| {
        #[cfg(unix)]
        return std::os::unix::fs::MetadataExt::ino(file);
        #[cfg(not(unix))]
        return (file.len(), file.modified().ok());
    };
    let files = paths.filter_map(|path| path.symlink_metadata().ok()).filter(fs::Metadata::is_file);
    files.map(|file| (identity(&file), file.len())).collect::<HashMap<_, _>>().values().sum()
}

/// The paths in `folder`; none if it cannot be read.
pub fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The same as names, without those that are not Unicode.
pub fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    paths_in(folder).filter_map(|path| Some(path.file_name()?.to_str()?.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_outlasts_a_brief_refusal_and_explains_a_lasting_one() {
        let mut refusals = [5, 32].into_iter().map(io::Error::from_raw_os_error);
        assert!(while_in_use(|| refusals.next().map_or(Ok(()), Err)).is_ok());
        let lasting = while_in_use(|| Err(io::Error::from_raw_os_error(32))).unwrap_err();
        assert!(lasting.to_string().contains("close any program"));
        let mut attempts = 0;
        let missing = while_in_use(|| {
            attempts += 1;
            Err(io::ErrorKind::NotFound.into())
        });
        assert!(missing.is_err() && attempts == 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_share_without_a_full_sync_gets_a_plain_one() {
        let file = tempfile::tempfile().unwrap();
        assert!(sync(&file, |_| Err(io::Error::from_raw_os_error(libc::ENOTSUP))).is_ok());
        assert!(sync(&file, |_| Err(io::Error::from_raw_os_error(libc::EIO))).is_err());
    }
}
