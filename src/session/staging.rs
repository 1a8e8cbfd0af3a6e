//! How a whole session arrives, leaves, or takes another's place, in steps that a kill may part.
//!
//! To replace a session, the old one is *parked*, the new one takes its name, which is the commit, and the
//! parked one is renamed or discarded. Whoever next takes the session's lock finishes that, or puts the
//! parked one back. Windows refuses to rename a folder while a file in it is open; the command then fails
//! before anything has changed.

use std::fs;
use std::path::{Path, PathBuf};

use super::home::{Home, Lock};
use super::names::name_from;
use crate::base::disk;
use crate::base::error::{AtPath, Result};

const ARRIVING: &str = "staging/in";
const LEAVING: &str = "staging/out";

/// What becomes of a session whose name a new one takes.
#[derive(Clone, Copy)]
pub enum ParkReason {
    Discarded,
    Renamed,
}

impl ParkReason {
    const ALL: [Self; 2] = [Self::Discarded, Self::Renamed];

    /// The reason is told by where the session is parked, so that it needs no record of its own.
    fn parking(self) -> &'static str {
        match self {
            Self::Discarded => "staging/to-discard",
            Self::Renamed => "staging/to-rename",
        }
    }
}

impl Home {
    /// An empty place in which to build the session `name`.
    pub(super) fn arrival(&self, name: &str, _lock: &Lock) -> Result<PathBuf> {
        self.empty_place(ARRIVING, name)
    }

    /// Gives the session in `built` its `name`, and returns the new name of one that was renamed for it.
    pub(super) fn install(
        &self,
        name: &str,
        built: &Path,
        old: ParkReason,
        lock: &Lock,
    ) -> Result<Option<String>> {
        let sessions = self.private("sessions")?;
        let folder = self.session_folder(name);
        if folder.is_dir() {
            disk::rename(&folder, &self.private(old.parking())?.join(name)).at("replace", &folder)?;
        }
        let installed = disk::rename(built, &folder).at("create", &folder);
        let renamed = self.settle(name, lock);
        disk::sync_folder(&sessions);
        installed.and(renamed)
    }

    /// Removes a session in one step, and forgets it.
    pub fn close(&self, name: &str, _lock: &Lock) -> Result<()> {
        self.discard(name, &self.session_folder(name))?;
        self.forget(name)
    }

    /// Removes or finishes what killed commands left. The caller must hold no lock.
    pub fn sweep(&self) {
        for name in self.parked_names() {
            self.try_lock(&name);
        }
        for place in [ARRIVING, LEAVING] {
            for name in disk::names_in(&self.folder().join(place)) {
                if let Some(_lock) = self.try_lock(&name) {
                    let _ = fs::remove_dir_all(self.folder().join(place).join(name));
                }
            }
        }
    }

    /// Where the session `name` waits while another takes its place, if one is doing so.
    pub(super) fn parked(&self, name: &str) -> Option<(PathBuf, ParkReason)> {
        let place = |reason: ParkReason| (self.folder().join(reason.parking()).join(name), reason);
        ParkReason::ALL.map(place).into_iter().find(|(folder, _)| folder.is_dir())
    }

    pub(super) fn parked_names(&self) -> impl Iterator<Item = String> {
        ParkReason::ALL.into_iter().flat_map(|reason| disk::names_in(&self.folder().join(reason.parking())))
    }

    /// Ends a replacement one way or the other, and returns the new name of a renamed session.
    pub(super) fn settle(&self, name: &str, _lock: &Lock) -> Result<Option<String>> {
        let Some((parked, reason)) = self.parked(name) else { return Ok(None) };
        let move_to = |name: &str| disk::rename(&parked, &self.session_folder(name)).at("move", &parked);
        match reason {
            _ if !self.session_folder(name).is_dir() => move_to(name).map(|()| None),
            ParkReason::Discarded => self.discard(name, &parked).map(|()| None),
            ParkReason::Renamed => {
                let (earlier, _lock) =
                    self.unique_name(&format!("{}-earlier", name_from(name)), |_| false)?;
                move_to(&earlier).map(|()| Some(earlier))
            }
        }
    }

    /// Moves `folder` out of sight first, so that half a session is never taken for one.
    fn discard(&self, name: &str, folder: &Path) -> Result<()> {
        let leaving = self.empty_place(LEAVING, name)?;
        disk::rename(folder, &leaving).at("remove", folder)?;
        disk::sync_folder(disk::folder_of(folder));
        fs::remove_dir_all(&leaving).at("remove", &leaving)
    }

    fn empty_place(&self, place: &str, name: &str) -> Result<PathBuf> {
        let path = self.private(place)?.join(name);
        let _ = fs::remove_dir_all(&path);
        Ok(path)
    }
}
