//! Operation words, recipes and the files that steps read.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{LIMIT, SMALL, accepted};
use crate::base::error::{Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::shell;
use crate::host::{Host, MemoryStore, OpContext, Permission};
use crate::ops::Call;
use crate::pixels::{Picture, Space, gather};
use crate::render::Canvas;
use crate::step::{self, ParsedSteps, StepSpec, recipe};

fn parse(words: Vec<String>) -> Result<ParsedSteps> {
    let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    step::parse_steps(&words)
}

fn steps(text: &str) -> impl Iterator<Item = StepSpec> {
    let parsed = shell::split(text).and_then(|words| accepted(parse(words)));
    parsed.into_iter().flat_map(|parsed| parsed.steps).filter(|spec| !spec.calls.is_empty())
}

/// The words that history prints for a step give that step again.
pub fn words(text: &str) {
    for spec in steps(text) {
        assert_eq!(parse(spec.words()).unwrap().steps, std::slice::from_ref(&spec));
        spec.placement();
    }
}

pub fn recipe(bytes: &[u8]) {
    let read = |bytes: &[u8]| accepted(recipe::read(bytes, &mut |path| Ok(path.into())));
    if let Some(steps) = read(bytes) {
        assert_eq!(read(recipe::write(&steps).as_bytes()), Some(steps));
    }
}

pub fn render(text: &str) {
    steps(text).for_each(|step| perform(&step, include_bytes!("../../tests/fixtures/formats/card.jpg")));
}

pub fn cube(bytes: &[u8]) {
    perform(&StepSpec::of(vec![Call::new("lut", "look.cube")]), bytes);
}

/// A machine on which every file holds these bytes, and nothing outside can be reached.
pub struct Sealed<'a>(pub &'a [u8]);

impl Host for Sealed<'_> {
    fn read_file(&self, _: &str, _: u64) -> Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn permit(&self, _: Permission) -> Result<()> {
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
fn perform(spec: &StepSpec, file: &[u8]) {
    let host = Sealed(file);
    let store = MemoryStore::default();
    let ramp = Picture::from_fn(SMALL, |x, y| [x as f32 / 8.0, y as f32 / 5.0, 0.5, 1.0]);
    let mut canvas = Canvas::new(ramp.into_source());
    if accepted(canvas.perform(spec, &OpContext::new(Space::default(), &host, &store))).is_some() {
        accepted(gather(&canvas.picture()));
    }
}
