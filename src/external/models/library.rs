//! Finds a model's file on disk, or downloads it, and trusts it only by its checksum.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sha2::{Digest, Sha256};

use super::Model;
use super::hub::Hub;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, Durability, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::progress::Monitor;
use crate::base::sync::locked;
use crate::external::services::Variables;

/// Where models are looked for and kept.
pub struct Library {
    /// `IMAGE_MODELS`, which is only ever read.
    given: Option<PathBuf>,
    folder: PathBuf,
    hub: Hub,
    /// Shows the downloads.
    pub monitor: Monitor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Presence {
    Present(PathBuf),
    /// A file of that name is there, but it is not the pinned one.
    Damaged(PathBuf),
    /// It would be downloaded to this path.
    Missing(PathBuf),
}

impl Library {
    /// Downloads go to `folder`, and happen only if `online`.
    pub fn new(folder: PathBuf, variables: Variables<'_>, online: bool) -> Self {
        let given = variables("IMAGE_MODELS").filter(|value| !value.is_empty()).map(PathBuf::from);
        Self { given, folder, hub: Hub::new(variables, online), monitor: Monitor::default() }
    }

    /// Every model and whether it is ready, without using the network.
    pub fn status(&self) -> Vec<(&'static Model, Presence)> {
        Model::ALL.into_iter().map(|model| (model, self.presence(model))).collect()
    }

    fn presence(&self, model: &Model) -> Presence {
        match self.find(model) {
            Ok((path, bytes)) => match needed_companion(model, &bytes).map(|other| self.presence(other)) {
                None | Some(Presence::Present(_)) => Presence::Present(path),
                Some(lacking) => lacking,
            },
            Err(presence) => presence,
        }
    }

    /// Where `model` is downloaded from.
    pub fn address(&self, model: &Model) -> String {
        self.hub.public_address(model)
    }

    /// Downloads whatever of `model` is missing.
    pub fn install(&self, model: &Model, notices: &mut Vec<Notice>) -> Result<()> {
        let bytes = self.fetch(model, notices)?;
        needed_companion(model, &bytes).map_or(Ok(()), |companion| self.install(companion, notices))
    }

    /// The bytes of `model`, with a note if they had to be downloaded.
    pub(super) fn fetch(&self, model: &Model, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
        // The files of a batch wait for one download rather than each making its own.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = locked(&TURN);
        let own = self.folder.join(model.file);
        match self.find(model) {
            Ok((_, bytes)) => return Ok(bytes),
            Err(Presence::Damaged(path)) if path != own => return Err(self.damaged(model, &path)),
            Err(_) => {}
        }
        let bytes = self.download(model, &own)?;
        disk::create_private(&self.folder)?;
        disk::write(&own, &bytes, Durability::Cached)?;
        let name = model.name;
        let size = describe_bytes(model.bytes);
        let licence = model.licence;
        let message =
            format!("Downloaded the {name} model ({size}, {licence} licence); it now works offline.");
        notices.push(Notice::note(NoticeCode::ModelDownloaded, message));
        Ok(bytes)
    }

    fn find(&self, model: &Model) -> Result<(PathBuf, Vec<u8>), Presence> {
        let mut first_damaged = None;
        let names = || model.repackaged.iter().map(|copy| copy.file).chain([model.file]);
        let folders = self.given.iter().chain([&self.folder]);
        let paths = folders.flat_map(|folder| names().map(|name| folder.join(name)));
        for path in paths.filter(|path| path.is_file()) {
            match disk::read(&path, model.max_bytes()) {
                Ok(bytes) if is_pinned(model, &bytes) => return Ok((path, bytes)),
                _ => first_damaged = first_damaged.or(Some(path)),
            }
        }
        Err(first_damaged.map_or_else(|| Presence::Missing(self.folder.join(model.file)), Presence::Damaged))
    }

    fn download(&self, model: &Model, path: &Path) -> Result<Vec<u8>> {
        let failed = |code, reason: &str| {
            let name = model.name;
            let licence = model.licence;
            let message = format!("The {name} model ({licence} licence) could not be downloaded: {reason}.");
            let by_hand = format!(
                "Fetch {} and save it as {}, or under that name in a folder given by IMAGE_MODELS. {}",
                self.hub.public_address(model),
                path.display(),
                model.workaround
            );
            Error::new(code, message).hint(by_hand)
        };
        let bytes =
            self.hub.download(model, &self.monitor).map_err(|reason| failed(Code::ModelMissing, &reason))?;
        if !is_pinned(model, &bytes) {
            return Err(failed(Code::ModelDamaged, "what arrived does not match the pinned checksum"));
        }
        Ok(bytes)
    }

    fn damaged(&self, model: &Model, path: &Path) -> Error {
        let message = format!("{} does not match the checksum of the {} model.", path.display(), model.name);
        Error::new(Code::ModelDamaged, message)
            .hint(format!("Remove it, or replace it with {}", self.hub.public_address(model)))
    }
}

fn is_pinned(model: &Model, bytes: &[u8]) -> bool {
    let checksum: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    checksum == model.sha256 || model.repackaged.as_ref().is_some_and(|copy| checksum == copy.sha256)
}

/// A repackaged file holds within it what the makers keep in a second file.
fn needed_companion(model: &Model, bytes: &[u8]) -> Option<&'static Model> {
    model.companion.filter(|_| bytes.len() as u64 == model.bytes)
}
