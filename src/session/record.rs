//! `session.json`: the whole truth about a session. Replacing it is the only commit.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::history::History;
use super::origin::Origin;
use super::saved_file::Save;
use crate::analysis::stats::Stats;
use crate::base::code::{Code, NoticeCode};
use crate::base::digest::digest;
use crate::base::disk::{self, Durability};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::codecs::{Format, read};

/// Raise this, and migrate in [`Record::parse`], for any change that an older release would misread.
/// A session is written in the oldest format that holds it, so that older releases can still open it.
pub const FORMAT: u64 = 3;
const FILE: &str = "session.json";
/// Written after each commit, so that losing the real file loses no step.
const SPARE: &str = "session.spare";
/// The session's own copy of the file that was opened.
pub const SOURCE: &str = "source";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u64,
    pub origin: Original,
    pub history: History,
    /// The last save to each path, oldest first.
    #[serde(default)]
    pub saves: Vec<Save>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recipes: Vec<Save>,
}

/// The picture as it was opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Original {
    #[serde(flatten)]
    pub source: Origin,
    /// Of the file's bytes.
    pub digest: String,
    pub format: Format,
    /// The frame or page that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<u32>,
    /// The size that an SVG or a PDF page was asked to be drawn at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub render: Option<read::RenderSize>,
    /// The rules by which the source, and the files that steps hold, are decoded.
    #[serde(default = "read::Revision::first")]
    pub reader: read::Revision,
    /// The name of the kept colour profile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    pub stats: Stats,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Notice>,
}

impl Original {
    /// The copy of the source that the session in `folder` keeps; none if it is missing or damaged.
    pub(super) fn own_copy(&self, folder: &Path) -> Option<read::Bytes> {
        self.if_same(disk::read(&folder.join(SOURCE), limits::FILE_BYTES))
    }

    /// Whether the file at `path` holds the bytes that were opened.
    pub fn is_at(&self, path: &Path) -> bool {
        self.if_same(disk::read(path, limits::FILE_BYTES)).is_some()
    }

    /// `bytes`, if they are the ones that were opened.
    pub(super) fn if_same(&self, bytes: Result<Vec<u8>>) -> Option<read::Bytes> {
        bytes.ok().filter(|bytes| digest(&[bytes]) == self.digest).map(Into::into)
    }
}

impl Record {
    /// Reads the record in `folder`, from the spare copy if need be. Changes nothing.
    pub(super) fn read(folder: &Path) -> Result<Self> {
        Self::read_file(&folder.join(FILE)).or_else(|error| Self::fall_back(folder, error))
    }

    /// The same, for the holder of the lock: whichever copy is damaged or behind is written again.
    pub fn recover(folder: &Path, notices: &mut Vec<Notice>) -> Result<Self> {
        let record = match Self::read_file(&folder.join(FILE)) {
            Ok(record) => record,
            Err(error) => {
                let record = Self::fall_back(folder, error)?;
                record.commit(folder)?;
                notices.push(Notice::warning(
                    NoticeCode::SessionRepaired,
                    format!("{FILE} was missing or damaged; it was restored from its spare copy."),
                ));
                record
            }
        };
        let bytes = |name| disk::read(&folder.join(name), limits::SESSION_BYTES).ok();
        if let Some(main) = bytes(FILE).filter(|main| Some(main) != bytes(SPARE).as_ref()) {
            write_spare(folder, &main);
        }
        Ok(record)
    }

    fn fall_back(folder: &Path, error: Error) -> Result<Self> {
        if error.code != Code::SessionDamaged {
            return Err(error);
        }
        Self::read_file(&folder.join(SPARE))
            .map_err(|spare| if spare.code == Code::NewerFormat { spare } else { error })
    }

    fn read_file(path: &Path) -> Result<Self> {
        let damaged = |cause: &str| {
            let name = disk::folder_of(path).file_name().unwrap_or_default().to_string_lossy();
            Error::new(Code::SessionDamaged, format!("{} is {cause}.", path.display())).suggest(
                "Open the picture again. To discard this session",
                Suggestion::command("close").arg(name).arg("--confirm"),
            )
        };
        match disk::read(path, limits::SESSION_BYTES) {
            Ok(bytes) => Self::parse(&bytes)?.ok_or_else(|| damaged("damaged")),
            Err(error) if error.code == Code::FileNotFound => Err(damaged("missing")),
            Err(error) => Err(error),
        }
    }

    /// None for bytes that are not a record; an error for one that a newer release wrote.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let record = serde_json::from_slice::<Self>(bytes).ok();
        let format = record.as_ref().map(|record| record.format);
        match format.or_else(|| Some(serde_json::from_slice::<Version>(bytes).ok()?.format)) {
            Some(format) if format > FORMAT => {
                let message = format!(
                    "The session is in format {format}, and this version reads formats up to {FORMAT}. It was left untouched."
                );
                Err(Error::new(Code::NewerFormat, message).hint("Install the newest version of image."))
            }
            _ => Ok(record.filter(|record| {
                record.format >= 1 && record.history.position <= record.history.changes.len()
            })),
        }
    }

    fn oldest_format(&self) -> u64 {
        let steps = self.history.changes.iter().flat_map(|change| &change.steps);
        let specs = steps.flat_map(|step| [&step.typed, &step.resolved].into_iter().chain(&step.complete));
        let of_reader = if self.origin.reader >= read::Revision::Third { 3 } else { 1 };
        specs.map(|spec| spec.oldest_format()).fold(of_reader, u64::max)
    }

    pub fn commit(&self, folder: &Path) -> Result<()> {
        let record = Self { format: self.oldest_format(), ..self.clone() };
        let mut bytes = serde_json::to_vec(&record).map_err(Error::internal)?;
        bytes.push(b'\n');
        if bytes.len() as u64 > limits::SESSION_BYTES {
            return Err(Error::limit("The session's history is full.")
                .hint("Save the picture and open the saved file."));
        }
        disk::write(&folder.join(FILE), &bytes, Durability::Synced)?;
        write_spare(folder, &bytes);
        Ok(())
    }

    pub fn stats(&self) -> Stats {
        self.history.steps().last().map_or(self.origin.stats, |step| step.stats)
    }

    pub fn source_path(&self) -> Option<PathBuf> {
        self.origin.source.path().map(Into::into)
    }
}

/// A spare that cannot be brought up to date is removed: an old one would bring back an old state.
fn write_spare(folder: &Path, bytes: &[u8]) {
    let path = folder.join(SPARE);
    let _ = std::fs::remove_file(&path);
    let _ = std::fs::write(&path, bytes);
}
