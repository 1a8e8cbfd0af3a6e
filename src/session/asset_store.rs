//! The files that steps need in order to replay: overlays, masks, tables and paid results.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::digest::digest;
use crate::base::disk::{self, Durability};
use crate::base::error::{AtPath, Error, Result};
use crate::base::limits;
use crate::host::Store;

/// Each file ends with the digest of what comes before, so that damage is never replayed.
pub struct AssetStore {
    folder: PathBuf,
}

impl AssetStore {
    pub fn within(session: &Path) -> Self {
        Self { folder: session.join("kept") }
    }

    /// Whether no file here is damaged.
    pub(super) fn is_sound(&self) -> bool {
        let mut names = disk::names_in(&self.folder).filter(|name| self.path(name).is_some());
        names.all(|name| matches!(self.get(&name), Ok(Some(_))))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        let plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        plain.then(|| self.folder.join(name))
    }
}

impl Store for AssetStore {
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path(name).ok_or_else(|| Error::internal("a kept file has a bad name"))?;
        if self.get(name)?.is_some_and(|old| old == bytes) {
            return Ok(());
        }
        fs::create_dir_all(&self.folder).at("create", &self.folder)?;
        disk::write(&path, &[bytes, digest(&[bytes]).as_bytes()].concat(), Durability::Synced)?;
        disk::sync_folder(&self.folder);
        disk::sync_folder(disk::folder_of(&self.folder));
        Ok(())
    }

    fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(path) = self.path(name).filter(|path| path.is_file()) else { return Ok(None) };
        let mut bytes = disk::read(&path, 2 * limits::FILE_BYTES)?;
        let seal = bytes.split_off(bytes.len().saturating_sub(digest(&[]).len()));
        Ok((seal == digest(&[&bytes]).as_bytes()).then_some(bytes))
    }
}
