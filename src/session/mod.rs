//! A session: one picture's history, its frames on disk, and the lock that guards both.

mod changes;
mod create;
mod frame;
mod frames;
mod history;
mod home;
mod keeper;
mod kept;
mod recent;
mod record;
mod replay;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use changes::Outcome;
pub use create::{Naming, Opening, Picked};
pub use frame::DAMAGED as FRAME_DAMAGED;
#[cfg(fuzzing)]
pub use frame::Frame;
pub use frames::evict;
pub use history::{Change, Step};
pub use home::{Home, check_name, disk_use};
pub use kept::Kept;
pub use record::Record;

use crate::analysis::stats::Stats;
use crate::codecs::read;
use crate::disk::{self, Durability};
use crate::error::{Error, Result};
use crate::limits;
use crate::notice::{Notice, Notices};
use crate::pixels::Space;
use crate::scene::{Host, Scene, Store, digest};
use frames::Frames;
use home::Lock;
use record::Save;

/// The session's own copy of the file that was opened.
const SOURCE: &str = "source";

/// An open session. Other commands on it wait until this is dropped.
pub struct Session<'a> {
    name: String,
    folder: PathBuf,
    record: Record,
    frames: Frames,
    kept: Arc<Kept>,
    space: Space,
    home: &'a Home,
    host: &'a dyn Host,
    /// What loading and changing it has had to say so far.
    notices: Notices,
    _turn: Lock,
}

impl<'a> Session<'a> {
    /// Waits for the turn, reads the record, and rebuilds whatever is stale or missing.
    pub fn load(home: &'a Home, name: &str, host: &'a dyn Host) -> Result<Self> {
        check_name(name)?;
        if !home.has(name) {
            return Err(home.no_session(Some(name)));
        }
        Self::load_locked(home, name, host, home.lock(name)?)
    }

    fn load_locked(home: &'a Home, name: &str, host: &'a dyn Host, turn: Lock) -> Result<Self> {
        // It may have been closed while this command waited.
        if !home.has(name) {
            return Err(home.no_session(Some(name)));
        }
        turn.touch();
        let (folder, mut notices) = (home.session_folder(name), Vec::new());
        let record = Record::recover(&folder, &mut notices)?;
        let (frames, kept) = (Frames::scan(&folder), Arc::new(Kept::within(&folder)));
        notices.extend(frames.set_aside_foreign(home, name)?);
        let mut session = Self {
            name: name.into(),
            folder,
            record,
            frames,
            kept,
            space: Space::SRGB,
            home,
            host,
            notices: notices.into(),
            _turn: turn,
        };
        session.space = session.load_space()?;
        session.repair()?;
        Ok(session)
    }

    fn load_space(&self) -> Result<Space> {
        let Some(name) = self.record.origin.profile.clone() else { return Ok(Space::SRGB) };
        if let Some(space) = self.kept.get(&name)?.and_then(|icc| Space::from_icc(&icc)) {
            return Ok(space);
        }
        let space = read::inspect(&self.source()?, &self.read_options())?.space;
        self.kept.put(&name, space.icc().unwrap_or_default())?;
        self.tell(Notice::note("REBUILT", "Restored the session's colour profile from its source."));
        Ok(space)
    }

    pub fn tell(&self, notice: Notice) {
        self.notices.tell(notice);
    }

    /// The list itself, which outlives the session.
    pub fn notices(&self) -> Notices {
        self.notices.clone()
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.notices.take()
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
    pub fn scene(&self) -> Scene<'_> {
        Scene::new(self.space.clone(), self.host, self.kept.as_ref())
    }

    /// How the source was, and must again be, decoded.
    pub fn read_options(&self) -> read::Options {
        read::Options { frame: self.record.origin.frame, ..self.host.read_options() }
    }

    /// The bytes of the file that was opened. A damaged copy is restored from the file, if that is unchanged.
    pub fn source(&self) -> Result<read::Bytes> {
        let (origin, path) = (&self.record.origin, self.folder.join(SOURCE));
        let sound = |bytes: Result<Vec<u8>>| {
            bytes.ok().filter(|bytes| digest(&[bytes]) == origin.digest).map(Arc::new)
        };
        if let Some(bytes) = sound(disk::read(&path, limits::FILE_BYTES)) {
            return Ok(bytes);
        }
        let original =
            origin.is_file.then(|| sound(self.host.read_file(&origin.source, limits::FILE_BYTES))).flatten();
        let bytes = original.ok_or_else(|| {
            let message = format!(
                "The session's copy of its source ({}) is damaged, and {} is gone or changed.",
                path.display(),
                origin.source
            );
            Error::failed("SESSION_DAMAGED", message).hint(format!(
                "Put the file back, or carry on from the last frame: image open {}",
                crate::shell::quote_path(&self.output_path())
            ))
        })?;
        disk::write(&path, &bytes, Durability::Synced)?;
        self.tell(Notice::note(
            "REBUILT",
            "Restored the session's copy of its source from the original file.",
        ));
        Ok(bytes)
    }

    /// Whether the file at `path` is one that this session saved, unchanged since.
    pub fn wrote(&self, path: &Path) -> bool {
        let save = self
            .record
            .saves
            .iter()
            .chain(&self.record.recipes)
            .find(|save| save.path == path.to_string_lossy());
        save.is_some_and(|save| {
            disk::read(path, save.bytes).is_ok_and(|bytes| digest(&[&bytes]) == save.digest)
        })
    }

    /// Records that the current picture now stands in these files, with these bytes.
    pub fn record_saves(&mut self, files: &[(&Path, &[u8])]) -> Result<()> {
        self.record_files(files, |record| &mut record.saves)
    }

    /// Records that the steps now stand in this recipe, which may then be replaced without consent.
    pub fn record_recipe(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.record_files(&[(path, bytes)], |record| &mut record.recipes)
    }

    fn record_files(
        &mut self,
        files: &[(&Path, &[u8])],
        list: fn(&mut Record) -> &mut Vec<Save>,
    ) -> Result<()> {
        let mut record = self.record.clone();
        let (step, fingerprint) = (record.history.number(), record.history.fingerprint());
        for (path, bytes) in files {
            let path = path.to_string_lossy().into_owned();
            list(&mut record).retain(|save| save.path != path);
            list(&mut record).push(Save {
                path,
                step,
                fingerprint: fingerprint.clone(),
                bytes: bytes.len() as u64,
                digest: digest(&[bytes]),
            });
        }
        record.commit(&self.folder)?;
        self.record = record;
        Ok(())
    }
}
