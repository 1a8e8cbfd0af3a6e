//! Keeps a copy of every file that a step reads, so that a recipe can be written after it is gone.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::base::digest::digest;
use crate::base::error::Result;
use crate::base::limits::PixelLimit;
use crate::base::progress::Monitor;
use crate::base::sync::locked;
use crate::host::{Host, Permission, Store};

pub struct RecordingHost<'a> {
    host: &'a dyn Host,
    store: &'a dyn Store,
    files: Mutex<BTreeMap<String, String>>,
}

impl<'a> RecordingHost<'a> {
    pub fn new(host: &'a dyn Host, store: &'a dyn Store) -> Self {
        Self { host, store, files: Mutex::default() }
    }

    /// The asset name of each file read since the last call, by its path as typed.
    pub fn take_files(&self) -> BTreeMap<String, String> {
        std::mem::take(&mut locked(&self.files))
    }
}

impl Host for RecordingHost<'_> {
    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        let bytes = self.host.read_file(path, limit)?;
        let name = digest(&[&bytes]);
        self.store.put(&name, &bytes)?;
        locked(&self.files).insert(path.into(), name);
        Ok(bytes)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.host.variable(name)
    }

    fn permit(&self, permission: Permission) -> Result<()> {
        self.host.permit(permission)
    }

    fn models_folder(&self) -> PathBuf {
        self.host.models_folder()
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        self.host.cache_folder()
    }

    fn monitor(&self) -> Monitor {
        self.host.monitor()
    }

    fn pixel_limit(&self) -> PixelLimit {
        self.host.pixel_limit()
    }
}
