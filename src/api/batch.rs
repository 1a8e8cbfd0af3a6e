//! The same steps on many files.

use std::path::PathBuf;

use super::{SaveOptions, Steps};
use crate::base::error::{Result, caught};
use crate::base::notice::Notice;
use crate::batch::{Inputs, Job, Row, Status, Summary};
use crate::session::Workspace;

/// Edits many files on all cores. Run again, it does only what is missing or out of date.
///
/// ```
/// use image_app::{Batch, Workspace};
/// # let folder = tempfile::tempdir()?;
/// # std::fs::create_dir(folder.path().join("photos"))?;
/// # image::RgbImage::new(40, 20).save(folder.path().join("photos/a.png"))?;
///
/// let workspace = Workspace::confined(&folder)?;
/// let batch = Batch::new(["photos"], &"--resize 20".parse()?, "small").names("{name}.jpg")?;
/// let results = batch.run(&workspace)?;
/// assert!(results[0].output.as_ref().is_ok_and(|path| path.ends_with("small/a.jpg")));
/// assert!(batch.run(&workspace)?[0].up_to_date);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Batch(pub(crate) Job);

/// What became of one file of a batch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchResult {
    /// The file that was read.
    pub input: PathBuf,
    /// The file that holds the result, or why there is none.
    pub output: Result<PathBuf>,
    /// An earlier run had written it already.
    pub up_to_date: bool,
    /// What is probably not as wanted.
    pub warnings: Vec<Notice>,
}

impl Batch {
    /// `inputs` are files, folders and globs. `folder` is created if need be.
    pub fn new(
        inputs: impl IntoIterator<Item = impl Into<PathBuf>>,
        steps: &Steps,
        folder: impl Into<PathBuf>,
    ) -> Self {
        let inputs = Inputs { paths: inputs.into_iter().map(Into::into).collect(), ..Inputs::default() };
        Self(Job { inputs, steps: steps.0.clone(), output: folder.into(), ..Job::default() })
    }

    /// Goes into the folders inside each folder, and keeps the tree.
    #[must_use]
    pub fn recursive(mut self, recursive: bool) -> Self {
        self.0.inputs.recursive = recursive;
        self
    }

    /// Names the outputs by a pattern of `{name}`, `{ext}`, `{from}` (the input's ending), `{parent}` and `{n}`.
    pub fn names(self, template: &str) -> Result<Self> {
        Ok(Self(Job { names: template.parse()?, ..self.0 }))
    }

    /// How each output is saved.
    #[must_use]
    pub fn save_options(self, options: SaveOptions) -> Self {
        Self(Job { saving: options.0, ..self.0 })
    }

    /// Allows up to this many paid calls to an AI service. By default there may be none.
    #[must_use]
    pub fn max_calls(self, calls: usize) -> Self {
        Self(Job { max_calls: Some(calls), ..self.0 })
    }

    /// Gives one result for each input. An error means that nothing was done.
    pub fn run(&self, workspace: &Workspace) -> Result<Vec<BatchResult>> {
        let result = |row: Row| BatchResult {
            input: row.input.0,
            output: row.error.map_or_else(|| Ok(row.output.unwrap_or_default().0), Err),
            up_to_date: row.status == Status::Skipped,
            warnings: row.warnings,
        };
        Ok(self.summary(workspace)?.rows.into_iter().map(result).collect())
    }

    pub(crate) fn summary(&self, workspace: &Workspace) -> Result<Summary> {
        caught(|| self.0.run(workspace))
    }
}
