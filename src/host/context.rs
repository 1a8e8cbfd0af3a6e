//! What an operation or a region may know and reach, besides its pixels.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::{Host, Store};
use crate::base::code::Code;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::base::notice::{Notice, Notices};
use crate::base::suggestion::Suggestion;
use crate::base::sync::locked;
use crate::codecs::read;
use crate::pixels::{Mask, Picture, Rect, Space, gather};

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
pub struct OpContext<'a> {
    pub space: Space,
    pub host: &'a dyn Host,
    pub store: &'a dyn Store,
    pub ai: AiChoice,
    /// The step's `--in` region. The result is blended through it afterwards, so an operation
    /// needs it only to do less work or to know where to look.
    pub region: Option<Arc<Mask>>,
    /// Whether the region has `--hard`, so that the work must be exact to the pixel.
    pub hard: bool,
    /// The box of each thing that the region found, such as a face or a word, in the order of their numbers.
    /// It is empty where the region's parts are only its connected areas.
    pub things: Arc<[Rect]>,
    /// Whether a region of text selects the strokes of its letters, not the boxes around them.
    pub wants_strokes: bool,
    notices: Notices,
    recent_pictures: Arc<Mutex<RecentPictures>>,
    reader: read::Revision,
}

/// Each with its key, the last used last.
type RecentPictures = Vec<(String, Arc<Picture>)>;

impl<'a> OpContext<'a> {
    pub fn new(space: Space, host: &'a dyn Host, store: &'a dyn Store) -> Self {
        Self {
            space,
            host,
            store,
            ai: AiChoice::default(),
            region: None,
            hard: false,
            things: Arc::default(),
            wants_strokes: false,
            notices: Notices::default(),
            recent_pictures: Arc::default(),
            reader: read::Revision::default(),
        }
    }

    /// The same, decoding files by the rules that a session was opened with.
    #[must_use]
    pub fn read_by(self, reader: read::Revision) -> Self {
        Self { reader, ..self }
    }

    pub fn read_options(&self) -> read::Options {
        read::Options { revision: self.reader, ..self.host.read_options() }
    }

    /// The same context for a trial whose notices nobody should see.
    #[must_use]
    pub fn quiet(&self) -> Self {
        Self { notices: Notices::default(), ..self.clone() }
    }

    /// Adds a warning or a note to the answer.
    pub fn notify(&self, notice: Notice) {
        self.notices.notify(notice);
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.notices.take()
    }

    /// Checks a result's size before it is allocated.
    pub fn check_size(&self, width: f64, height: f64) -> Result<()> {
        self.host.pixel_limit().check(width as u64, height as u64)
    }

    /// Stores `bytes` with the session and returns the name that [`Self::load_asset`] takes.
    pub fn store_asset(&self, bytes: &[u8]) -> Result<String> {
        let name = digest(&[bytes]);
        self.store.put(&name, bytes)?;
        Ok(name)
    }

    pub fn load_asset(&self, name: &str) -> Result<Vec<u8>> {
        self.store.get(name)?.ok_or_else(|| {
            Error::new(
                Code::SessionDamaged,
                "A file that a step needs is missing from the session, or damaged.",
            )
            .suggest("Go back to the original with", Suggestion::command("reset"))
        })
    }

    /// What `make` gives, unless it was lately made under the same `key`.
    pub fn cached(&self, key: String, make: impl FnOnce() -> Result<Arc<Picture>>) -> Result<Arc<Picture>> {
        const KEPT: usize = 4;
        let key = format!("{key} {:?}", self.reader);
        let found = locked(&self.recent_pictures).extract_if(.., |(own, _)| *own == key).next();
        let picture = found.map_or_else(make, |(_, picture)| Ok(picture))?;
        let mut recent = locked(&self.recent_pictures);
        recent.push((key, picture.clone()));
        if recent.len() > KEPT {
            recent.remove(0);
        }
        Ok(picture)
    }

    /// Decodes a second picture, such as an overlay, into the picture's colour space.
    pub fn decode(&self, bytes: Vec<u8>) -> Result<Picture> {
        self.decode_at(&Arc::new(bytes), None)
    }

    /// The same, with a vector file drawn at the size `draw_at`.
    pub fn decode_at(&self, bytes: &read::Bytes, draw_at: Option<(u32, u32)>) -> Result<Picture> {
        let options = read::Options { draw_at, ..self.read_options() };
        let read::Decoded { pixels, info, notices } = read::decode(bytes, &options)?;
        notices.into_iter().filter(Notice::is_warning).for_each(|warning| self.notify(warning));
        let whole = gather(&pixels)?;
        drop(pixels);
        let mut picture = Arc::unwrap_or_clone(whole);
        info.space.convert(&mut picture, &self.space);
        Ok(picture)
    }
}
