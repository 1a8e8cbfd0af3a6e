//! The data folder: where sessions live, what they may be called, and whose turn it is.

use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{AtPath, Error, Result};
use crate::{disk, limits, values};

#[derive(Clone)]
pub struct Home {
    folder: PathBuf,
}

/// Holding this is the turn to read or change one session. The system frees it if the process dies.
pub struct Lock {
    file: File,
}

impl Lock {
    /// Marks the session as the most recently used, whose caches are dropped last.
    pub fn touch(&self) {
        let _ = self.file.set_modified(SystemTime::now());
    }
}

impl Home {
    /// `folder` is absolute, and need not exist yet.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A folder inside this one, created if need be so that only its user can enter.
    pub fn private(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).at("create", &path)?;
        Ok(path)
    }

    pub fn session_folder(&self, name: &str) -> PathBuf {
        self.folder.join("sessions").join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        check_name(name).is_ok() && self.session_folder(name).is_dir()
    }

    /// Every session's name, the most recently used first.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.join("sessions")).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| self.has(name))
            .collect();
        let used = |name: &String| {
            fs::metadata(self.folder.join("locks").join(name)).and_then(|lock| lock.modified()).ok()
        };
        names.sort_by_cached_key(|name| (std::cmp::Reverse(used(name)), name.clone()));
        names
    }

    /// Waits for the turn on `name`.
    pub fn lock(&self, name: &str) -> Result<Lock> {
        let (file, path) = self.lock_file(name)?;
        file.lock().at("lock", &path)?;
        Ok(Lock { file })
    }

    /// The turn on `name`, if nobody has it.
    pub fn try_lock(&self, name: &str) -> Option<Lock> {
        let (file, _) = self.lock_file(name).ok()?;
        file.try_lock().ok().map(|()| Lock { file })
    }

    /// A lock file is never renamed or removed, or two commands could hold two different ones.
    fn lock_file(&self, name: &str) -> Result<(File, PathBuf)> {
        let path = self.private("locks")?.join(name);
        let created = File::options().append(true).create(true).open(&path);
        // A read-only data folder can still be looked at.
        Ok((created.or_else(|error| File::open(&path).map_err(|_| error)).at("create", &path)?, path))
    }

    /// An empty place, outside `sessions`, for the session `name` on its way in or out.
    pub fn staging(&self, name: &str, direction: &str, _turn: &Lock) -> Result<PathBuf> {
        let path = self.private(&format!("staging/{direction}"))?.join(name);
        let _ = fs::remove_dir_all(&path);
        Ok(path)
    }

    /// Removes a session in one step.
    pub fn remove(&self, name: &str, turn: &Lock) -> Result<()> {
        let (folder, leaving) = (self.session_folder(name), self.staging(name, "out", turn)?);
        fs::rename(&folder, &leaving).at("remove", &folder)?;
        disk::sync_folder(disk::folder_of(&folder));
        fs::remove_dir_all(&leaving).at("remove", &leaving)
    }

    /// Removes what killed commands left in `staging`.
    pub fn sweep(&self) {
        let folders =
            ["in", "out"].map(|direction| fs::read_dir(self.folder.join("staging").join(direction)));
        for entry in folders.into_iter().flatten().flatten().flatten() {
            if let Some(_turn) = self.try_lock(&entry.file_name().to_string_lossy()) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// The bytes of the files in and under `folder`, counting a file with several names once.
pub fn disk_use(folder: &Path) -> u64 {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.path().symlink_metadata().ok());
    let identity = |file: &fs::Metadata| {
        #[cfg(unix)]
        return std::os::unix::fs::MetadataExt::ino(file);
        #[cfg(not(unix))]
        return (file.len(), file.modified().ok());
    };
    let sizes: std::collections::HashMap<_, _> =
        files.filter(|file| file.is_file()).map(|file| (identity(&file), file.len())).collect();
    sizes.values().sum()
}

fn is_name_character(c: char) -> bool {
    !crate::shell::is_unprintable(c) && !r#"/\:*?"<>|"#.contains(c)
}

/// A name is one plain part of a path on every system, so it cannot lead out of the data folder.
pub fn check_name(name: &str) -> Result<()> {
    let sound = name.chars().all(is_name_character)
        && !name.starts_with(['.', '-', ' '])
        && !name.ends_with(['.', ' ']);
    if sound && (1..=limits::NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    let message = format!("{} cannot name a session.", values::cite(name));
    Err(Error::invalid(message).hint(format!(
        "Use up to {} letters, digits and dashes, such as --session holiday",
        limits::NAME_BYTES
    )))
}

/// The nearest valid name to `text`, with room for a suffix.
pub fn name_from(text: &str) -> String {
    let name: String = text.chars().map(|c| if is_name_character(c) { c } else { '_' }).collect();
    let name = name[..name.floor_char_boundary(limits::NAME_BYTES - 16)]
        .trim_start_matches(['.', '-', ' '])
        .trim_end_matches(['.', ' ']);
    if name.is_empty() { "picture".into() } else { name.into() }
}
