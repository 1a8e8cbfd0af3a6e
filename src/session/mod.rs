//! A session: one picture's history, its frames on disk, and the lock that guards both.

mod asset_store;
mod changes;
mod checkpoints;
mod create;
mod eviction;
mod frame;
mod frames;
mod history;
mod home;
mod names;
mod origin;
mod page;
mod recent;
mod record;
mod recording_host;
mod replay;
mod revision;
mod saved_file;
mod saves;
mod staging;
pub mod workspace;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use home::Lock;
use record::SOURCE;

use crate::analysis::stats::Stats;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, Durability};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::{Notice, Notices};
use crate::base::suggestion::Suggestion;
use crate::codecs::{Format, read};
use crate::host::{Host, OpContext, Store};
use crate::pixels::Space;

pub use changes::{Outcome, RegionOutcome};
pub use create::{Naming, Opening, Picked};

pub use asset_store::AssetStore;
#[cfg(fuzzing)]
pub use frame::Frame;
pub use history::{Change, Step};
pub use home::Home;
pub use names::check_name;
pub use origin::Origin;
pub use record::Record;
pub use saves::Content;
pub use workspace::Workspace;

use frames::Frames;

/// An open session. Other commands on it wait until this is dropped.
pub struct Session<'a> {
    name: String,
    folder: PathBuf,
    record: Record,
    frames: Frames,
    assets: Arc<AssetStore>,
    space: Space,
    home: &'a Home,
    host: &'a dyn Host,
    /// What loading and changing it has had to say so far.
    notices: Notices,
    _lock: Lock,
}

impl<'a> Session<'a> {
    /// Waits for the lock, reads the record, and rebuilds whatever is stale or missing.
    pub fn load(home: &'a Home, name: &str, host: &'a dyn Host) -> Result<Self> {
        Self::load_locked(home, name, host, home.lock_existing(name)?)
    }

    fn load_locked(home: &'a Home, name: &str, host: &'a dyn Host, lock: Lock) -> Result<Self> {
        Self::load_from(home.session_folder(name), home, name, host, lock)
    }

    fn load_from(
        folder: PathBuf,
        home: &'a Home,
        name: &str,
        host: &'a dyn Host,
        lock: Lock,
    ) -> Result<Self> {
        lock.touch();
        let mut notices = Vec::new();
        let record = Record::recover(&folder, &mut notices)?;
        let frames = Frames::scan(&folder);
        let assets = Arc::new(AssetStore::within(&folder));
        notices.extend(frames.set_aside_foreign(home, name)?);
        let mut session = Self {
            name: name.into(),
            folder,
            record,
            frames,
            assets,
            space: Space::SRGB,
            home,
            host,
            notices: notices.into(),
            _lock: lock,
        };
        session.space = session.load_space()?;
        session.retrying(Self::repair)?;
        session.record_interrupted_save();
        Ok(session)
    }

    fn load_space(&self) -> Result<Space> {
        if self.record.origin.format == Format::Raw && self.record.origin.reader >= read::Revision::Third {
            return Ok(Space::DEVELOPED);
        }
        let Some(name) = self.record.origin.profile.clone() else { return Ok(Space::SRGB) };
        if let Some(space) = self.assets.get(&name)?.and_then(|icc| Space::from_icc(&icc)) {
            return Ok(space);
        }
        let space = read::inspect(&self.source()?, &self.read_options())?.space;
        self.assets.put(&name, space.icc().unwrap_or_default())?;
        self.notify(Notice::note(
            NoticeCode::Rebuilt,
            "Restored the session's colour profile from its source.",
        ));
        Ok(space)
    }

    pub fn notify(&self, notice: Notice) {
        self.notices.notify(notice);
    }

    /// The list itself, which outlives the session.
    pub fn notices(&self) -> Notices {
        self.notices.clone()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The steps in effect, oldest first.
    pub fn steps(&self) -> Vec<&Step> {
        self.record.history.steps()
    }

    pub fn stats(&self) -> Stats {
        self.record.stats()
    }

    pub fn output_path(&self) -> PathBuf {
        self.folder.join(frames::CURRENT)
    }

    pub fn preview_path(&self) -> PathBuf {
        self.folder.join(frames::PREVIEW)
    }

    /// The surroundings for replaying this session's steps.
    pub fn op_context(&self) -> OpContext<'_> {
        OpContext::new(self.space.clone(), self.host, self.assets.as_ref()).read_by(self.record.origin.reader)
    }

    /// How the source was, and must again be, decoded.
    pub fn read_options(&self) -> read::Options {
        let origin = &self.record.origin;
        read::Options {
            frame: origin.frame,
            render: origin.render,
            revision: origin.reader,
            ..self.host.read_options()
        }
    }

    /// The bytes of the file that was opened. A damaged copy is restored from the file, if that is unchanged.
    pub fn source(&self) -> Result<read::Bytes> {
        let origin = &self.record.origin;
        let path = self.folder.join(SOURCE);
        if let Some(bytes) = origin.own_copy(&self.folder) {
            return Ok(bytes);
        }
        let original =
            origin.source.path().map(|path| self.host.read_file(&path.to_string_lossy(), limits::FILE_BYTES));
        let original = original.and_then(|bytes| origin.if_same(bytes));
        let bytes = original.ok_or_else(|| {
            let message = format!(
                "The session's copy of its source ({}) is damaged, and {} is gone or changed.",
                path.display(),
                origin.source
            );
            Error::new(Code::SessionDamaged, message).suggest(
                "Put the file back, or carry on from the last frame",
                Suggestion::command("open").path(self.output_path()),
            )
        })?;
        disk::write(&path, &bytes, Durability::Synced)?;
        self.notify(Notice::note(
            NoticeCode::Rebuilt,
            "Restored the session's copy of its source from the original file.",
        ));
        Ok(bytes)
    }
}
