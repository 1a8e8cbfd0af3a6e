//! What an operation or a region may know and reach, besides its pixels.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::codecs::read;
use crate::error::{Error, Result};
use crate::limits::PixelLimit;
use crate::notice::{Notice, Notices};
use crate::pixels::{Mask, Picture, Space, gather};
use crate::sync::locked;

/// The ways in which a step can reach outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    /// One paid call to an image service.
    Service,
    /// Fetching a model.
    Download,
    /// Running another program.
    Program,
}

/// The machine, as far as the command allows it to be used.
pub trait Host: Sync {
    /// Reads a file that the user named.
    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>>;
    /// An environment variable that is set and not empty.
    fn variable(&self, name: &str) -> Option<String>;
    /// Ask before each use; the error says why it is not allowed.
    fn permit(&self, outside: Outside) -> Result<()>;
    /// Where downloaded models are kept.
    fn models_folder(&self) -> PathBuf;
    fn pixel_limit(&self) -> PixelLimit;

    /// The options for decoding a file within this host's limits.
    fn read_options(&self) -> read::Options {
        let programs = self.permit(Outside::Program).is_ok();
        read::Options { limit: self.pixel_limit(), programs, ..Default::default() }
    }
}

/// Keeps what steps need in order to be replayed, under names made by [`digest`].
pub trait Store: Sync {
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()>;
    fn get(&self, name: &str) -> Result<Option<Vec<u8>>>;
}

/// A store for commands that keep no session.
#[derive(Default)]
pub struct MemoryStore(Mutex<HashMap<String, Vec<u8>>>);

impl Store for MemoryStore {
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        locked(&self.0).insert(name.into(), bytes.to_vec());
        Ok(())
    }

    fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(locked(&self.0).get(name).cloned())
    }
}

/// A name for content: 32 hex digits that depend on every part and on where the parts divide.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..32].into()
}

/// The step's choice of service and model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AiChoice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Paths of reference pictures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
}

#[derive(Clone)]
pub struct Scene<'a> {
    pub space: Space,
    pub host: &'a dyn Host,
    pub store: &'a dyn Store,
    pub ai: AiChoice,
    /// The step's `--in` region. The result is blended through it afterwards, so an operation
    /// needs it only to do less work or to know where to look.
    pub region: Option<Arc<Mask>>,
    notices: Notices,
}

impl<'a> Scene<'a> {
    pub fn new(space: Space, host: &'a dyn Host, store: &'a dyn Store) -> Self {
        Self { space, host, store, ai: AiChoice::default(), region: None, notices: Notices::default() }
    }

    /// The same surroundings for a trial whose notices nobody should see.
    #[must_use]
    pub fn quiet(&self) -> Self {
        Self { notices: Notices::default(), ..self.clone() }
    }

    /// Adds a warning or a note to the answer.
    pub fn tell(&self, notice: Notice) {
        self.notices.tell(notice);
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.notices.take()
    }

    /// Checks a result's size before it is allocated.
    pub fn check_size(&self, width: f64, height: f64) -> Result<()> {
        self.host.pixel_limit().check(width as u64, height as u64)
    }

    /// Keeps `bytes` with the session and returns the name that [`Self::kept`] takes.
    pub fn keep(&self, bytes: &[u8]) -> Result<String> {
        let name = digest(&[bytes]);
        self.store.put(&name, bytes)?;
        Ok(name)
    }

    pub fn kept(&self, name: &str) -> Result<Vec<u8>> {
        self.store.get(name)?.ok_or_else(|| {
            Error::failed(
                "SESSION_DAMAGED",
                "A file that a step needs is missing from the session, or damaged.",
            )
            .hint("Go back to the original with: image reset")
        })
    }

    /// Decodes a second picture, such as an overlay, into this scene's colour space.
    pub fn decode(&self, bytes: Vec<u8>) -> Result<Picture> {
        self.decode_at(&Arc::new(bytes), None)
    }

    /// The same, with a vector file drawn at the size `draw_at`.
    pub fn decode_at(&self, bytes: &read::Bytes, draw_at: Option<(u32, u32)>) -> Result<Picture> {
        let options = read::Options { draw_at, ..self.host.read_options() };
        let read::Decoded { pixels, info, .. } = read::decode(bytes, &options)?;
        let whole = gather(&pixels)?;
        drop(pixels);
        let mut picture = Arc::unwrap_or_clone(whole);
        info.space.convert(&mut picture, &self.space);
        Ok(picture)
    }
}
