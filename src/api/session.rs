//! A picture's history on disk, shared with the `image` command.

use std::path::{Path, PathBuf};

use image::DynamicImage;

use super::picture::dynamic_image;
use super::{SaveOptions, Steps};
use crate::analysis::stats::Stats;
use crate::base::code::Code;
use crate::base::digest::digest;
use crate::base::error::{Result, caught};
use crate::base::suggestion::Suggestion;
use crate::base::{disk, limits};
use crate::codecs::read;
use crate::export::{Document, Frames, History, Saved, Target, usual_format};
use crate::pixels::gather;
use crate::session::workspace::Input;
use crate::session::{self, Content, Naming, Opening, Origin, Outcome, Picked, Workspace};
use crate::step::StepSpec;

/// A picture being edited step by step. Each change is on disk when its call returns, and other
/// programs that want the same session wait until this is dropped.
///
/// ```
/// use image_app::{SaveOptions, Session, Workspace};
/// # let folder = tempfile::tempdir()?;
/// # image::RgbImage::new(40, 20).save(folder.path().join("photo.png"))?;
///
/// let workspace = Workspace::confined(&folder)?;
/// let mut session = Session::open(&workspace, "photo.png")?;
/// session.edit(&"--resize 20".parse()?)?;
/// session.edit(&"--rotate 90".parse()?)?;
/// session.undo(1)?;
/// assert_eq!((session.stats().width, session.stats().height), (20, 10));
/// session.save("small.png", &SaveOptions::default())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session<'a> {
    workspace: &'a Workspace,
    pub(crate) stored: session::Session<'a>,
}

impl<'a> Session<'a> {
    /// Starts a session named after the file, or resumes the one that holds it unchanged.
    pub fn open(workspace: &'a Workspace, path: impl AsRef<Path>) -> Result<Self> {
        let input = Input::read(workspace, path.as_ref())?;
        Ok(Self::start(workspace, &Self::opening(workspace, input))?.0)
    }

    /// The session with this name.
    pub fn load(workspace: &'a Workspace, name: &str) -> Result<Self> {
        let stored = caught(|| session::Session::load(&workspace.home, name, workspace))?;
        workspace.listen_to(&stored);
        Ok(Self { workspace, stored })
    }

    /// The usual way to open `input`.
    pub(crate) fn opening(workspace: &Workspace, input: Input) -> Opening {
        workspace.notify_all(input.notices.clone());
        Opening {
            naming: Naming::After(input.stem()),
            origin: input.path.clone().map_or_else(|| Origin::Memory(input.describe()), Origin::File),
            bytes: input.bytes,
            frame: None,
            render: None,
            steps: Vec::new(),
            fresh: false,
            confirm: workspace.confirm,
        }
    }

    pub(crate) fn start(workspace: &'a Workspace, opening: &Opening) -> Result<(Self, Picked)> {
        let (stored, picked) = caught(|| session::Session::open(&workspace.home, opening, workspace))?;
        workspace.listen_to(&stored);
        Ok((Self { workspace, stored }, picked))
    }

    /// The name that [`Self::load`] and `--session` take.
    pub fn name(&self) -> &str {
        self.stored.name()
    }

    /// The size, brightness, contrast and clipping of the picture as it is now.
    pub fn stats(&self) -> Stats {
        self.stored.stats()
    }

    /// The steps in effect, as they were given.
    pub fn steps(&self) -> Steps {
        Steps(self.stored.steps().iter().map(|step| step.typed.clone()).collect())
    }

    /// Makes all of the steps or none, as one change.
    pub fn edit(&mut self, steps: &Steps) -> Result<()> {
        self.change(steps).map(drop)
    }

    pub(crate) fn change(&mut self, steps: &Steps) -> Result<Outcome> {
        caught(|| self.stored.edit(steps.0.clone()))
    }

    /// Takes back up to `count` changes, and gives how many there were.
    pub fn undo(&mut self, count: usize) -> Result<usize> {
        let position = self.stored.record().history.position;
        let count = count.min(position);
        caught(|| self.stored.go_to(position - count)).map(|()| count)
    }

    /// Brings back up to `count` undone changes, and gives how many there were.
    pub fn redo(&mut self, count: usize) -> Result<usize> {
        let history = &self.stored.record().history;
        let count = count.min(history.redoable().len());
        let position = history.position + count;
        caught(|| self.stored.go_to(position)).map(|()| count)
    }

    /// The pixels as they are now, in sRGB.
    pub fn to_image(&self) -> Result<DynamicImage> {
        caught(|| dynamic_image(&*gather(&self.stored.space().srgb_source(&self.stored.picture()?))?))
    }

    /// Writes the picture to a file, or into a folder, and gives the file's absolute path.
    pub fn save(&mut self, path: impl AsRef<Path>, options: &SaveOptions) -> Result<PathBuf> {
        caught(|| self.export(path.as_ref(), options))?.into_path()
    }

    pub(crate) fn export(&mut self, output: &Path, SaveOptions(settings): &SaveOptions) -> Result<Saved> {
        let origin = &self.stored.record().origin;
        let usual = usual_format(origin.format, self.stats().transparency > 0.0);
        let target =
            Target::typed(self.workspace, output, &format!("{}-edited", self.name()), usual, settings)?;
        target.paths().try_for_each(|path| self.check_consent(path))?;

        let source = self.stored.source()?;
        let info = read::inspect(&source, &self.stored.read_options())?;
        let steps = self.stored.steps();
        let resolved: Vec<StepSpec> = steps.iter().map(|step| step.resolved.clone()).collect();
        let typed: Vec<StepSpec> = steps.into_iter().map(for_further_pages).collect();
        let history = History {
            source: &source,
            reading: self.stored.read_options(),
            resolved: &resolved,
            typed: &typed,
            context: &self.stored.op_context(),
        };
        let mut saved = self.stored.read_picture(|pixels| {
            let document = Document { pixels, info: &info, frames: Frames::Edited(history) };
            target.encode(&document, origin.frame, Suggestion::edit)
        })?;

        self.workspace.monitor.check()?;
        let announced = self.stored.announce(Content::Picture, &saved.on_disk());
        saved.store()?;
        self.stored.record_written(announced);
        self.workspace.notify_all(saved.notices.clone());
        Ok(saved)
    }

    /// Replacing a file needs consent unless this session wrote it and it has not changed since.
    fn check_consent(&self, path: &Path) -> Result<()> {
        if self.stored.wrote(path) {
            return Ok(());
        }
        self.workspace.check_overwrite(path).map_err(|mut error| {
            let source = self.stored.record().source_path().and_then(|source| source.canonicalize().ok());
            if error.code == Code::ConfirmationRequired && source.is_some() && source == path.canonicalize().ok() {
                let is_same = |bytes: Vec<u8>| digest(&[&bytes]) == self.stored.record().origin.digest;
                error.message += if disk::read(path, limits::FILE_BYTES).is_ok_and(is_same) {
                    " It is the original that this session opened."
                } else {
                    " It has changed since this session opened it, and the session has no copy of what it holds now."
                };
            }
            error
        })
    }
}

/// A step as it was typed, unless it read files, of which only the resolved step has the session's copies.
fn for_further_pages(step: &session::Step) -> StepSpec {
    if step.files.is_empty() || step.resolved.is_tied_to_picture() {
        step.typed.clone()
    } else {
        step.complete.as_ref().unwrap_or(&step.resolved).clone()
    }
}
