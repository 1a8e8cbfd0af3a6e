//! Frees disk space by dropping the frames that other sessions can rebuild.

use std::path::Path;

use super::frames::{self, Frames};
use super::{AssetStore, Home, Record, Session};
use crate::base::{disk, limits};

/// Writing a frame smaller than this is not worth a look at every other session's size.
const WORTH_EVICTING: u64 = 1_000_000;

impl Home {
    /// Drops the caches of the least recently used sessions until all fit in `budget`. A session
    /// that is in use, the caller's own among them, is skipped.
    pub fn evict(&self, budget: u64) {
        let sized = |name: String| (disk::bytes_of(frames::places(&self.session_folder(&name))), name);
        let sizes: Vec<_> = self.names().into_iter().map(sized).collect();
        let mut total: u64 = sizes.iter().map(|(bytes, _)| bytes).sum();
        for (bytes, name) in sizes.iter().rev().filter(|(bytes, _)| *bytes > 0) {
            let folder = self.session_folder(name);
            if total > budget
                && let Some(_lock) = self.try_lock(name)
                && can_rebuild(&folder)
            {
                Frames::scan(&folder).drop_all();
                total -= bytes;
            }
        }
    }
}

/// Not so for a session of a newer format, nor for a damaged one, whose frames may be all that is left.
fn can_rebuild(folder: &Path) -> bool {
    Record::read(folder).is_ok_and(|record| record.origin.own_copy(folder).is_some())
        && AssetStore::within(folder).is_sound()
}

impl Session<'_> {
    pub(super) fn evict_others(&self) {
        if self.output_path().metadata().map_or(true, |frame| frame.len() >= WORTH_EVICTING) {
            self.home.evict(limits::CACHE_BYTES);
        }
    }
}
