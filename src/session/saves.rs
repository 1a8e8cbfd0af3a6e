//! The files that a session has written: which are still its own, and which hold its picture.
//!
//! A file and `session.json` cannot be replaced together. So a command first announces its files by
//! their digests, and after a kill the next command records those that did appear.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::saved_file::Save;
use super::{Record, Session};
use crate::base::code::NoticeCode;
use crate::base::digest::digest;
use crate::base::notice::Notice;
use crate::base::{disk, limits};

const ANNOUNCED: &str = "saving.json";
/// Bytes of a file whose digest takes well under a millisecond.
const QUICK_TO_READ: u64 = 500_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Content {
    Picture,
    Recipe,
}

/// Files that are about to be written.
#[derive(Serialize, Deserialize)]
#[must_use]
pub struct Announced {
    content: Content,
    files: Vec<Save>,
}

impl Record {
    /// The saves of the picture as it is now, as far as can be told quickly.
    pub fn current_saves(&self) -> impl Iterator<Item = &Save> {
        let fingerprint = self.history.fingerprint();
        let holds =
            |save: &Save| if save.bytes <= QUICK_TO_READ { save.is_intact() } else { save.is_present() };
        self.saves.iter().filter(move |save| save.fingerprint == fingerprint && holds(save))
    }

    /// A guess at [`Self::unsaved`] that is quick however large the saves are.
    pub fn seems_unsaved(&self) -> bool {
        self.work().is_some() && self.current_saves().next().is_none()
    }

    /// What closing the session would lose, in words; none if nothing.
    pub fn unsaved(&self) -> Option<String> {
        self.work().filter(|_| !self.current_saves().any(Save::is_intact))
    }

    /// What only a save would preserve.
    fn work(&self) -> Option<String> {
        match self.history.steps().len() {
            0 if self.origin.source.path().is_some() => None,
            0 => Some("a picture that was never saved".into()),
            1 => Some("1 unsaved step".into()),
            count => Some(format!("{count} unsaved steps")),
        }
    }
}

impl Session<'_> {
    /// Whether the file at `path` is one that this session wrote, unchanged since.
    pub fn wrote(&self, path: &Path) -> bool {
        let mut written = self.record.saves.iter().chain(&self.record.recipes);
        written.any(|save| save.path == path.to_string_lossy() && save.is_intact())
    }

    /// Call this before writing `files`, and [`Self::record_written`] afterwards.
    pub fn announce(&self, content: Content, files: &[(&Path, &[u8])]) -> Announced {
        let history = &self.record.history;
        let save = |(path, bytes): &(&Path, &[u8])| Save {
            path: path.to_string_lossy().into(),
            step: history.number(),
            fingerprint: history.fingerprint(),
            bytes: bytes.len() as u64,
            digest: digest(&[bytes]),
        };
        let announced = Announced { content, files: files.iter().map(save).collect() };
        // A data folder that is full or read-only must not keep anyone from saving their work elsewhere.
        let _ = serde_json::to_vec(&announced).map(|bytes| fs::write(self.folder.join(ANNOUNCED), bytes));
        announced
    }

    /// Records the files, which may then be replaced without consent.
    pub fn record_written(&mut self, Announced { content, files }: Announced) {
        let mut record = self.record.clone();
        let changes = !files.is_empty();
        let list = match content {
            Content::Picture => &mut record.saves,
            Content::Recipe => &mut record.recipes,
        };
        list.retain(|old| files.iter().all(|new| new.path != old.path));
        list.extend(files);
        if let Some(Err(error)) = changes.then(|| record.commit(&self.folder)) {
            let message = format!("The file is written, but the session could not record that. {error}");
            return self.notify(Notice::warning(NoticeCode::SaveNotRecorded, message));
        }
        self.record = record;
        let _ = fs::remove_file(self.folder.join(ANNOUNCED));
    }

    /// Records the files that a killed command announced and did write.
    pub(super) fn record_interrupted_save(&mut self) {
        let Ok(bytes) = disk::read(&self.folder.join(ANNOUNCED), limits::SESSION_BYTES) else { return };
        let nothing = Announced { content: Content::Picture, files: Vec::new() };
        let mut announced = serde_json::from_slice(&bytes).unwrap_or(nothing);
        announced.files.retain(Save::is_intact);
        self.record_written(announced);
    }
}
