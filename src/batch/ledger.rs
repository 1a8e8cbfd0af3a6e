//! What batches have written into a folder, so that a run can resume and replace only its own files.
//!
//! Each shard appends to a hidden file of its own and reads them all. A line is written before the
//! outputs that it names appear, and names them by their digests, so a kill at any moment leaves
//! nothing unaccounted for, and a line alone never vouches for a file. A folder that was edited in
//! place belongs to someone else, such as a web site, so once it is finished its lines move to the data folder.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::names::Shard;
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::digest::digest;
use crate::base::error::{AtPath, Error, Result};
use crate::base::notice::Notice;
use crate::base::sync::locked;
use crate::base::{disk, limits};
use crate::session::Workspace;
use crate::session::workspace::paths;

const PREFIX: &str = ".image-batch";

/// One input, done.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// Of the steps and the options.
    #[serde(rename = "job")]
    pub signature: String,
    /// The digest of the input's bytes.
    pub input: String,
    pub input_bytes: Option<u64>,
    /// See [`stamp`].
    pub stamp: String,
    pub outputs: Vec<Output>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Stats>,
    pub stats: Stats,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Notice>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    /// From the output folder.
    pub name: String,
    pub digest: String,
    pub bytes: u64,
}

pub struct Ledger {
    folder: PathBuf,
    own: PathBuf,
    /// Where the lines of a folder that was finished in place are kept.
    moved: PathBuf,
    /// The latest entry for each output's name and digest.
    entries: HashMap<(String, String), Arc<Entry>>,
    file: Option<Mutex<File>>,
}

impl Ledger {
    pub fn read(workspace: &Workspace, folder: &Path, shard: Option<Shard>) -> Result<Self> {
        let part = shard.map(|Shard { index, count }| format!("-{index}-of-{count}")).unwrap_or_default();
        let own = workspace.output_path(&folder.join(format!("{PREFIX}{part}.jsonl")))?;
        let listed = fs::read_dir(folder).into_iter().flatten().flatten();
        let ledgers = listed.filter(|entry| {
            entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.file_type().is_ok_and(|kind| kind.is_file())
        });
        let name = digest(&[paths::real(folder)?.as_os_str().as_encoded_bytes()]);
        let moved = workspace.home.folder().join("batches").join(name);
        let lines = [moved.clone()]
            .into_iter()
            .chain(ledgers.map(|entry| entry.path()))
            .filter_map(|path| File::open(path).ok())
            .flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
        let mut entries = HashMap::new();
        // A line cut short by a kill is passed over: its outputs never appeared.
        for entry in lines.filter_map(|line| serde_json::from_slice::<Entry>(&line).ok()).map(Arc::new) {
            entries.extend(
                entry
                    .outputs
                    .iter()
                    .map(|output| ((output.name.clone(), output.digest.clone()), entry.clone())),
            );
        }
        Ok(Self { folder: folder.into(), own, moved, entries, file: None })
    }

    /// Waits until no other run holds this shard of the folder, and holds it while the result lives. None where
    /// the data folder cannot be written.
    pub fn wait_for_turn(&self) -> Option<File> {
        disk::create_private(disk::folder_of(&self.moved)).ok()?;
        let shard = self.own.file_stem()?.to_string_lossy();
        let lock = File::create(self.moved.with_extension(format!("{}.lock", shard.trim_start_matches('.'))))
            .ok()?;
        lock.lock().ok().map(|()| lock)
    }

    /// The entry that wrote the file at `path` as it is now; none if the file is not a batch's.
    pub fn author_of(&self, path: &Path) -> Option<&Arc<Entry>> {
        let bytes = (!self.entries.is_empty() && path.is_file())
            .then(|| disk::read(path, limits::FILE_BYTES).ok())??;
        self.entries.get(&(self.name_of(path), digest(&[&bytes])))
    }

    pub fn output(&self, path: &Path, bytes: &[u8]) -> Output {
        Output { name: self.name_of(path), digest: digest(&[bytes]), bytes: bytes.len() as u64 }
    }

    /// The note that explains the hidden file, on the first run in a folder.
    pub fn introduction(&self) -> Option<Notice> {
        let name = self.own.file_name()?.to_string_lossy();
        self.entries.is_empty().then(|| {
            Notice::note(
                NoticeCode::RecordKept,
                format!("The hidden file {name} there lets a later run resume; it can be deleted."),
            )
        })
    }

    fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into()
    }

    /// Creates the folder and opens this shard's file.
    pub fn begin(&mut self) -> Result<()> {
        fs::create_dir_all(&self.folder).at("create the folder", &self.folder)?;
        self.file = Some(Mutex::new(
            File::options().append(true).create(true).open(&self.own).at("write", &self.own)?,
        ));
        Ok(())
    }

    /// Takes this shard's file out of the folder. Its lines are safe in the data folder before it goes.
    pub fn move_to_data_folder(&mut self) -> Result<()> {
        self.file = None;
        let lines = fs::read(&self.own).at("read", &self.own)?;
        disk::create_private(disk::folder_of(&self.moved))?;
        let mut moved =
            File::options().append(true).create(true).open(&self.moved).at("write", &self.moved)?;
        moved.write_all(&lines).and_then(|()| moved.sync_data()).at("write", &self.moved)?;
        fs::remove_file(&self.own).at("remove", &self.own)
    }

    pub fn append(&self, entry: &Entry) -> Result<()> {
        let file = self.file.as_ref().ok_or_else(|| Error::internal("the ledger is not open"))?;
        // Starting with the line break also ends any line that a kill cut short.
        let line = format!("\n{}", serde_json::to_string(entry).map_err(Error::internal)?);
        locked(file).write_all(line.as_bytes()).at("write", &self.own)
    }
}

/// Changes whenever the file may have, so that an input with the same stamp need not be read again.
pub fn stamp(path: &Path) -> Option<String> {
    let found = path.metadata().ok()?;
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        format!("{}:{}.{}", found.ino(), found.ctime(), found.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = path.display();
    Some(format!(
        "{}:{}:{identity}",
        found.len(),
        found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()
    ))
}
