//! Finds a model's file on disk, or downloads it, and trusts it only by its checksum.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::Model;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, Durability, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::progress::{Job, Monitor};
use crate::base::sync::locked;
use crate::external::http;
use crate::external::services::Variables;

const HUB: &str = "https://huggingface.co";
/// How long a download may go without receiving anything.
const SILENCE: Duration = Duration::from_secs(30);

/// Where models are looked for and kept.
#[derive(Clone, Debug)]
pub struct Library {
    /// `IMAGE_MODELS`, which is only ever read.
    given: Option<PathBuf>,
    folder: PathBuf,
    /// Absent when the network may not be used.
    hub: Option<String>,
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
        let set = |name| variables(name).filter(|value| !value.is_empty());
        let hub = online.then(|| set("HF_ENDPOINT").unwrap_or_else(|| HUB.into()));
        Self { given: set("IMAGE_MODELS").map(PathBuf::from), folder, hub, monitor: Monitor::default() }
    }

    /// Every model and whether it is ready, without using the network.
    pub fn status(&self) -> Vec<(&'static Model, Presence)> {
        let presence = |model| match self.find(model) {
            Ok((path, _)) => Presence::Present(path),
            Err(presence) => presence,
        };
        Model::ALL.into_iter().map(|model| (model, presence(model))).collect()
    }

    /// The bytes of `model`, with a note if they had to be downloaded.
    pub(super) fn fetch(&self, model: &Model, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
        // The files of a batch wait for one download rather than each making its own.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = locked(&TURN);
        let own = self.folder.join(model.file);
        match self.find(model) {
            Ok((_, bytes)) => return Ok(bytes),
            Err(Presence::Damaged(path)) if path != own => return Err(damaged(model, &path)),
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
        let paths = self.given.iter().chain([&self.folder]).map(|folder| folder.join(model.file));
        for path in paths.filter(|path| path.is_file()) {
            match disk::read(&path, model.bytes) {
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
            Error::new(code, message).hint(format!(
                "Fetch {} and save it as {}, or under that name in a folder given by IMAGE_MODELS. {}",
                model.address(HUB),
                path.display(),
                model.way_round
            ))
        };
        let hub = self
            .hub
            .as_ref()
            .ok_or_else(|| failed(Code::ModelMissing, "this command may not use the network"))?;
        let bytes =
            receive(model, hub, &self.monitor).map_err(|reason| failed(Code::ModelMissing, &reason))?;
        if !is_pinned(model, &bytes) {
            return Err(failed(Code::ModelDamaged, "what arrived does not match the pinned checksum"));
        }
        Ok(bytes)
    }
}

fn receive(model: &Model, hub: &str, monitor: &Monitor) -> Result<Vec<u8>, String> {
    let client = http::client(http::Redirects::Followed, SILENCE).map_err(|error| error.message)?;
    let response = client.get(model.address(hub)).send().map_err(|cause| http::root_cause(&cause))?;
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()));
    }
    let title = format!("Downloading {} ({})", model.name, model.licence);
    let progress = monitor.start(Job::Download { title, bytes: model.bytes });
    let mut bytes = Vec::new();
    let outcome = progress.counting(response).take(model.bytes + 1).read_to_end(&mut bytes);
    outcome.map(|_| bytes).map_err(|cause| http::root_cause(&cause))
}

fn is_pinned(model: &Model, bytes: &[u8]) -> bool {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>() == model.sha256
}

fn damaged(model: &Model, path: &Path) -> Error {
    let message = format!("{} does not match the checksum of the {} model.", path.display(), model.name);
    Error::new(Code::ModelDamaged, message)
        .hint(format!("Remove it, or replace it with {}", model.address(HUB)))
}
