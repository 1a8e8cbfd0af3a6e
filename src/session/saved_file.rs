//! One file that a session has written.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::digest::digest;
use crate::base::disk;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Save {
    pub path: String,
    pub step: u32,
    /// See [`super::history::History::fingerprint`].
    pub fingerprint: String,
    pub bytes: u64,
    /// Of the file's bytes, to tell whether it is still ours.
    pub digest: String,
}

impl Save {
    /// Whether a plain file of the right size is there. Reading a pipe in its place would never end.
    pub(super) fn is_present(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() == self.bytes)
    }

    pub(super) fn is_intact(&self) -> bool {
        let is_ours = |bytes: Vec<u8>| digest(&[&bytes]) == self.digest;
        self.is_present() && disk::read(Path::new(&self.path), self.bytes).is_ok_and(is_ours)
    }
}
