//! A picture to look at: a file, or a step of the session.

use std::cell::OnceCell;
use std::path::Path;

use super::context::Context;
use super::reading_flags::PageFlags;
use super::state::Position;
use crate::analysis::stats::Stats;
use crate::base::error::Result;
use crate::codecs::{Info, read};
use crate::host::{Host, MemoryStore, OpContext};
use crate::pixels::{Source, Space, gather};
use crate::region::{Region, Selection};
use crate::session::Session;
use crate::session::workspace::Input;
use crate::step::StepSpec;

pub struct NamedPicture {
    /// Such as `photo at step 2`, or a file's path.
    pub name: String,
    /// A shorter name, for a caption.
    pub label: String,
    pub pixels: Source,
    pub space: Space,
    /// Known already for a step.
    recorded: Option<Stats>,
    pub file: Option<(Input, Info)>,
}

impl NamedPicture {
    pub fn stats(&self) -> Result<Stats> {
        self.recorded.map_or_else(|| Stats::measure(self.pixels.as_ref(), &self.space), Ok)
    }

    /// Whether either could be a scaled copy of the other.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        let mut shapes = [self, other].map(|subject| subject.pixels.shape());
        shapes.sort_by_key(|shape| shape.pixels());
        let [small, large] = shapes;
        let scaled = large.within(small.long_side());
        scaled.width.abs_diff(small.width) <= 1 && scaled.height.abs_diff(small.height) <= 1
    }

    /// The stats of the selected part, or of all of it.
    pub fn stats_of(&self, part: Option<&Selection>) -> Result<Stats> {
        part.map_or_else(
            || self.stats(),
            |part| Stats::measure_within(self.pixels.as_ref(), &self.space, &part.mask, part.bounds),
        )
    }
}

/// Finds the pictures of one command. The session is loaded only if one of them needs it.
pub struct PictureLookup<'a> {
    pub context: &'a Context,
    session: OnceCell<Session<'a>>,
    /// Looking keeps nothing with the session.
    store: MemoryStore,
    reading: read::Options,
}

impl<'a> PictureLookup<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            session: OnceCell::new(),
            store: MemoryStore::default(),
            reading: context.read_options(),
        }
    }

    /// The same, taking this page of a file.
    #[must_use]
    pub fn at_page(self, page: PageFlags) -> Self {
        Self { reading: read::Options { frame: page.frame, render: page.render, ..self.reading }, ..self }
    }

    pub fn session(&self) -> Result<&Session<'a>> {
        match self.session.get() {
            Some(session) => Ok(session),
            None => self.context.session().map(|session| self.session.get_or_init(|| session.stored)),
        }
    }

    /// The session, if anything has been looked up in it.
    pub fn used_session(&self) -> Option<&Session<'a>> {
        self.session.get()
    }

    pub fn op_context(&self, space: &Space) -> OpContext<'_> {
        OpContext::new(space.clone(), self.context.workspace(), &self.store)
    }

    /// The file at `path`, or without one the session's picture.
    pub fn file_or_current(&self, path: Option<&Path>) -> Result<NamedPicture> {
        path.map_or_else(|| self.current(), |path| self.file(path))
    }

    /// What a word names: a step's number, `original`, `previous`, `current`, or else a file.
    pub fn named(&self, word: &Path) -> Result<NamedPicture> {
        let text = word.to_string_lossy();
        let number = text.strip_prefix("step").unwrap_or(&text).trim_start_matches([':', ' ']).parse::<u32>();
        match (&*text, number) {
            ("current" | "now", _) => self.current(),
            ("original", _) | (_, Ok(0)) => self.after(0),
            ("previous" | "prev", _) => self.after(self.session()?.steps().len().saturating_sub(1)),
            (_, Ok(number)) => self.after(self.session()?.index_of(number)? + 1),
            _ => self.file(word),
        }
    }

    /// The two pictures that up to two words name. The second is the current picture unless named.
    pub fn pair(&self, words: &[impl AsRef<Path>], default_first: &str) -> Result<[NamedPicture; 2]> {
        let word = |index: usize, default: &str| {
            self.named(words.get(index).map_or(Path::new(default), AsRef::as_ref))
        };
        Ok([word(0, default_first)?, word(1, "current")?])
    }

    pub fn current(&self) -> Result<NamedPicture> {
        self.after(self.session()?.steps().len())
    }

    /// The picture after the first `count` of the steps in effect.
    fn after(&self, count: usize) -> Result<NamedPicture> {
        let session = self.session()?;
        let steps = &session.steps()[..count];
        let (number, label, stats) = match steps.last() {
            Some(step) => (step.number, format!("step {}: {}", step.number, step.typed), step.stats),
            None => (0, "step 0: the original".into(), session.record().origin.stats),
        };
        Ok(NamedPicture {
            name: format!("{} at step {number}", session.name()),
            label,
            pixels: session.picture_after(steps)?,
            space: session.space().clone(),
            recorded: Some(stats),
            file: None,
        })
    }

    fn file(&self, path: &Path) -> Result<NamedPicture> {
        let input = Input::read(self.context, path)?;
        let decoded = input.decode(&self.reading)?;
        let pixels: Source = gather(&decoded.pixels).map_err(|error| error.within(input.describe()))?;
        let notices = input.notices.iter().cloned().chain(decoded.notices).chain(decoded.pixels.damage());
        notices.for_each(|notice| self.context.notify(notice));
        Ok(NamedPicture {
            name: input.describe(),
            label: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            pixels,
            space: decoded.info.space.clone(),
            recorded: None,
            file: Some((input, decoded.info)),
        })
    }

    /// What `region`, if given, selects of `subject`, as `--in` would for an edit.
    pub fn select(
        &self,
        subject: &NamedPicture,
        region: Option<&Region>,
        feather: Option<f64>,
    ) -> Result<Option<Selection>> {
        let mut op_context = self.op_context(&subject.space);
        let mut spec = StepSpec { region: region.cloned(), feather, ..StepSpec::default() };
        let selection = spec.select(&subject.pixels, &mut op_context)?;
        self.context.notify_all(op_context.take_notices());
        Ok(selection)
    }

    /// The session and its step, if anything has been looked up in it.
    pub fn position(&self) -> Option<Position> {
        self.used_session().map(Position::of)
    }
}
