//! The data folder: where sessions live, and their locks.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::names::name_from;
use super::{Record, check_name};
use crate::base::disk;
use crate::base::error::{AtPath, Error, Result};

#[derive(Clone)]
pub struct Home {
    folder: PathBuf,
}

/// The exclusive right to read or change one session. The system frees it if the process dies.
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
        disk::create_private(&path).map(|()| path)
    }

    pub fn session_folder(&self, name: &str) -> PathBuf {
        self.folder.join("sessions").join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        let in_place = || self.session_folder(name).is_dir();
        // The second look is for a replacement that ends between the other two.
        check_name(name).is_ok() && (in_place() || self.parked(name).is_some() || in_place())
    }

    /// The record of the session `name`, without waiting for its lock. Changes nothing.
    pub fn record(&self, name: &str) -> Result<Record> {
        let read = || Record::read(&self.session_folder(name));
        read().or_else(|error| {
            let parked = self.parked(name).and_then(|(folder, _)| Record::read(&folder).ok());
            parked.or_else(|| read().ok()).ok_or(error)
        })
    }

    /// The session last used among those that were opened from `path` and named after it.
    pub fn holding(&self, path: &Path) -> Option<String> {
        let stem = name_from(&path.file_stem()?.to_string_lossy());
        let holds =
            |name: &String| self.record(name).is_ok_and(|record| record.origin.source.path() == Some(path));
        self.names().into_iter().filter(|name| name.starts_with(&stem)).find(holds)
    }

    /// Every session's name, the most recently used first.
    pub fn names(&self) -> Vec<String> {
        let names: BTreeSet<String> =
            disk::names_in(&self.folder.join("sessions")).chain(self.parked_names()).collect();
        let mut names: Vec<String> = names.into_iter().filter(|name| self.has(name)).collect();
        let used = |name: &String| {
            fs::metadata(self.folder.join("locks").join(name)).and_then(|lock| lock.modified()).ok()
        };
        names.sort_by_cached_key(|name| std::cmp::Reverse(used(name)));
        names
    }

    /// Waits for the lock on `name`.
    pub fn lock(&self, name: &str) -> Result<Lock> {
        let (file, path) = self.lock_file(name)?;
        file.lock().at("lock", &path)?;
        self.acquire_lock(name, file)
    }

    /// Waits for the lock on a session that has to exist.
    pub fn lock_existing(&self, name: &str) -> Result<Lock> {
        check_name(name)?;
        let lock = self.has(name).then(|| self.lock(name)).transpose()?;
        // It may have been closed while this command waited.
        lock.filter(|_| self.has(name)).ok_or_else(|| self.no_session(Some(name)))
    }

    /// The lock on `name`, if nobody has it.
    pub fn try_lock(&self, name: &str) -> Option<Lock> {
        let (file, _) = self.lock_file(name).ok()?;
        file.try_lock().ok()?;
        self.acquire_lock(name, file).ok()
    }

    /// The session that `fits` among `stem`, `stem-2` and so on, or else the first free name, locked.
    pub(super) fn unique_name(&self, stem: &str, fits: impl Fn(&str) -> bool) -> Result<(String, Lock)> {
        let numbered = |name: &str| {
            name.strip_prefix(stem)
                .and_then(|rest| rest.strip_prefix('-'))
                .is_some_and(|n| n.parse::<u32>().is_ok())
        };
        let known = self.names().into_iter().filter(|name| (name == stem || numbered(name)) && fits(name));
        let candidates =
            (1..u32::MAX).map(|count| if count == 1 { stem.into() } else { format!("{stem}-{count}") });
        for name in known.chain(candidates.filter(|name| !self.has(name) || fits(name))) {
            // Another command may take the name before the lock is ours.
            let lock = self.lock(&name)?;
            if !self.has(&name) || fits(&name) {
                return Ok((name, lock));
            }
        }
        Err(Error::internal("every session name is taken"))
    }

    /// No holder of a lock ever sees a replacement that a kill left half done.
    fn acquire_lock(&self, name: &str, locked: File) -> Result<Lock> {
        let lock = Lock { file: locked };
        self.settle(name, &lock).map(|_| lock)
    }

    /// A lock file is never renamed or removed, or two commands could hold two different ones.
    fn lock_file(&self, name: &str) -> Result<(File, PathBuf)> {
        let path = self.private("locks")?.join(name);
        // Windows cannot lock a file that is open only for appending.
        let created = File::options().write(true).create(true).truncate(false).open(&path);
        // A read-only data folder can still be looked at.
        Ok((created.or_else(|error| File::open(&path).map_err(|_| error)).at("create", &path)?, path))
    }
}
