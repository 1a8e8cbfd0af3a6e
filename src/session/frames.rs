//! The frames that one session has on disk, and the names that they stand under.
//!
//! A frame is found by the key inside it, never by its name. It is written once, into `cache`, and
//! reaches a public name by a hard link and a rename, so no reader sees half of one.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Home;
use super::checkpoints::Wanted;
use super::frame::Frame;
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::disk::{self, UNFINISHED};
use crate::base::error::{AtPath, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::pixels::{Rows, Space};

pub const ORIGINAL: &str = "0.png";
pub const PREVIOUS: &str = "prev.png";
pub const CURRENT: &str = "current.png";
pub const PREVIEW: &str = "preview.jpg";
const PUBLIC: [&str; 3] = [ORIGINAL, PREVIOUS, CURRENT];
const CACHE: &str = "cache";

pub struct Frames {
    folder: PathBuf,
    found: Vec<(PathBuf, Arc<Frame>)>,
}

/// Everything that needs space on the disk has been done; only renames and removals are left.
#[must_use]
pub struct Staged {
    /// For each public name that changes, the file to put there, if there is one.
    moves: Vec<(Option<PathBuf>, PathBuf)>,
    private: Vec<PathBuf>,
}

impl Frames {
    /// Finds the sound frames in a session's `folder`.
    pub fn scan(folder: &Path) -> Self {
        let found = places(folder).filter_map(|path| Frame::open(&path).map(|frame| (path, Arc::new(frame))));
        Self { folder: folder.into(), found: found.collect() }
    }

    pub fn get(&self, key: &str) -> Option<Arc<Frame>> {
        self.holder(key).map(|(_, frame)| frame.clone())
    }

    fn holder(&self, key: &str) -> Option<&(PathBuf, Arc<Frame>)> {
        self.found.iter().find(|(_, frame)| frame.key() == key)
    }

    fn key_at(&self, path: &Path) -> Option<&str> {
        self.found.iter().find(|(found, _)| found == path).map(|(_, frame)| frame.key())
    }

    fn cached(&self, name: &str) -> PathBuf {
        self.folder.join(CACHE).join(name)
    }

    /// Renders `source` into the cache.
    pub fn add(&mut self, key: &str, source: &dyn Rows, space: &Space) -> Result<(Arc<Frame>, Stats)> {
        let path = self.cached(key);
        fs::create_dir_all(self.cached("")).at("write", &path)?;
        let (frame, stats) = Frame::write(&path, key, source, space)?;
        let frame = Arc::new(frame);
        self.found.retain(|(found, _)| *found != path);
        self.found.insert(0, (path, frame.clone()));
        Ok((frame, stats))
    }

    /// Moves out of the session whatever another program left under a frame's name.
    pub fn set_aside_foreign(&self, home: &Home, session: &str) -> Result<Vec<Notice>> {
        let mut notices = Vec::new();
        let mut seen = Vec::new();
        for name in PUBLIC.into_iter().rev() {
            let path = self.folder.join(name);
            let Some(found) = path.symlink_metadata().ok().filter(|_| self.key_at(&path).is_none()) else {
                continue;
            };
            // Two names of one frame are changed together.
            let identity = (found.len(), found.modified().ok());
            if found.is_file() && (found.len() == 0 || seen.contains(&identity)) {
                fs::remove_file(&path).at("remove", &path)?;
                continue;
            }
            seen.push(identity);
            let folder = home.private("set-aside")?;
            let mut places = (1..).map(|count| folder.join(format!("{session}-{count}-{name}")));
            let aside = places.find(|place| place.symlink_metadata().is_err()).unwrap_or_default();
            disk::rename(&path, &aside).at("move", &path)?;
            let message = format!(
                "{name} was changed by another program, or damaged, so it was moved aside and rebuilt. The changed file can be opened."
            );
            notices.push(
                Notice::warning(NoticeCode::FrameChanged, message)
                    .fix(Suggestion::command("open").path(&aside)),
            );
        }
        Ok(notices)
    }

    /// Prepares the names for `wanted`, whose original and current frames must exist.
    pub fn stage(&self, wanted: &Wanted) -> Result<Staged> {
        let keys = [Some(&wanted.original), wanted.previous.as_ref(), Some(&wanted.current)];
        let keys = keys.map(|key| key.map(String::as_str).filter(|key| self.holder(key).is_some()));
        let mut moves = Vec::new();
        for (name, key) in PUBLIC.into_iter().zip(keys) {
            let path = self.folder.join(name);
            if self.key_at(&path) != key {
                moves.push((key.map(|key| self.link(key, name)).transpose()?, path));
            }
        }
        let preview = self
            .get(&wanted.current)
            .map(|frame| frame.trailer())
            .transpose()?
            .map(|trailer| trailer.preview);
        let shown = disk::read(&self.folder.join(PREVIEW), limits::METADATA_BYTES as u64).ok();
        if let Some(preview) = preview.filter(|preview| Some(preview) != shown.as_ref()) {
            let path = self.fresh(PREVIEW)?;
            fs::write(&path, preview).at("write", &path)?;
            moves.push((Some(path), self.folder.join(PREVIEW)));
        }
        let private = wanted.private(&self.keys()).into_iter().map(|key| self.link(key, key));
        Ok(Staged { moves, private: private.collect::<Result<_>>()? })
    }

    /// The key of every frame, the newest first.
    fn keys(&self) -> Vec<&str> {
        let mut frames: Vec<&Arc<Frame>> = self.found.iter().map(|(_, frame)| frame).collect();
        frames.sort_by_cached_key(|frame| std::cmp::Reverse(frame.modified()));
        frames.into_iter().map(|frame| frame.key()).collect()
    }

    /// Gives the frame with `key` the further name `name` in the cache.
    fn link(&self, key: &str, name: &str) -> Result<PathBuf> {
        if self.key_at(&self.cached(name)) == Some(key) {
            return Ok(self.cached(name));
        }
        let holders = self.found.iter().filter(|(_, frame)| frame.key() == key).map(|(path, _)| path);
        // A name that a killed command staged may be about to be replaced, so any other is better.
        let from = holders
            .min_by_key(|path| PUBLIC.iter().any(|name| **path == self.cached(name)))
            .cloned()
            .unwrap_or_default();
        let path = self.fresh(name)?;
        fs::hard_link(&from, &path).or_else(|_| fs::copy(&from, &path).map(drop)).at("write", &path)?;
        Ok(path)
    }

    fn fresh(&self, name: &str) -> Result<PathBuf> {
        let path = self.cached(name);
        fs::create_dir_all(self.cached("")).at("write", &path)?;
        let _ = disk::unlink(&path);
        Ok(path)
    }

    /// Removes `prev.png` if it is about to change, since it may be absent but never stale.
    pub fn withdraw_previous(&self, staged: &Staged) {
        if staged.moves.iter().any(|(_, to)| to.ends_with(PREVIOUS)) {
            let _ = disk::unlink(&self.folder.join(PREVIOUS));
        }
    }

    /// Puts the staged names in place and drops every other frame, and what killed commands left.
    pub fn publish(&mut self, staged: Staged) -> Result<()> {
        self.withdraw_previous(&staged);
        for (from, to) in &staged.moves {
            from.as_ref().map_or(Ok(()), |from| disk::rename_over_open(from, to)).at("write", to)?;
        }
        let unwanted = disk::paths_in(&self.cached("")).filter(|path| !staged.private.contains(path));
        let unfinished = disk::names_in(&self.folder).filter(|name| name.starts_with(UNFINISHED));
        for path in unwanted.chain(unfinished.map(|name| self.folder.join(name))) {
            let _ = disk::unlink(&path);
        }
        if !staged.moves.is_empty() {
            *self = Self::scan(&self.folder);
        }
        self.found.retain(|(path, _)| path.exists());
        Ok(())
    }

    /// Drops every frame; the next command on the session rebuilds what it needs. A file that
    /// another program changed is no frame, and stays.
    pub fn drop_all(self) {
        for (path, _) in &self.found {
            let _ = fs::remove_file(path);
        }
        let _ = fs::remove_dir_all(self.cached(""));
    }
}

/// Every path in a session's `folder` that may hold a frame.
pub fn places(folder: &Path) -> impl Iterator<Item = PathBuf> {
    PUBLIC.iter().map(|name| folder.join(name)).chain(disk::paths_in(&folder.join(CACHE)))
}
