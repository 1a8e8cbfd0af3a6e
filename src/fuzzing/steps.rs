//! Operation words, recipes and the files that steps read.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{LIMIT, SMALL, accepted};
use crate::error::{Error, Result};
use crate::limits::PixelLimit;
use crate::ops::{self, Call, Line, Script};
use crate::pixels::{Picture, Space, gather};
use crate::render::Canvas;
use crate::scene::{Host, MemoryStore, Outside, Scene};
use crate::{recipe, shell};

fn parse(words: Vec<String>) -> Result<Script> {
    let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    Ok(ops::parse(&words, &Line::edit())?.script)
}

fn step(text: &str) -> Option<Script> {
    accepted(parse(shell::split(text)?)).filter(|script| !script.calls.is_empty())
}

/// The words that history prints for a step give that step again.
pub fn words(text: &str) {
    if let Some(script) = step(text) {
        assert_eq!(parse(script.words()).unwrap(), script);
        script.placement();
    }
}

pub fn recipe(bytes: &[u8]) {
    let read = |bytes: &[u8]| accepted(recipe::read(bytes, &mut |path| Ok(path.into())));
    if let Some(steps) = read(bytes) {
        assert_eq!(read(recipe::write(&steps).as_bytes()), Some(steps));
    }
}

pub fn render(text: &str) {
    step(text).iter().for_each(|step| perform(step, &[]));
}

pub fn cube(bytes: &[u8]) {
    perform(&Script::of(vec![Call::new("lut", "look.cube")]), bytes);
}

/// A machine on which every file holds these bytes, and nothing outside can be reached.
struct Sealed<'a>(&'a [u8]);

impl Host for Sealed<'_> {
    fn read_file(&self, _: &str, _: u64) -> Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn permit(&self, _: Outside) -> Result<()> {
        Err(Error::consent("Nothing outside may be reached."))
    }

    fn models_folder(&self) -> PathBuf {
        PathBuf::new()
    }

    fn pixel_limit(&self) -> PixelLimit {
        LIMIT
    }
}

/// Values that pass the parser can also be used.
fn perform(script: &Script, file: &[u8]) {
    let (host, store) = (Sealed(file), MemoryStore::default());
    let ramp = Picture::from_fn(SMALL, |x, y| [x as f32 / 8.0, y as f32 / 5.0, 0.5, 1.0]);
    let mut canvas = Canvas::new(ramp.into_source());
    if accepted(canvas.perform(script, &Scene::new(Space::default(), &host, &store))).is_some() {
        accepted(gather(&canvas.picture()));
    }
}
