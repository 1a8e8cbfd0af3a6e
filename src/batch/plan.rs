//! Decides, before any work, what each input becomes and whether that is still to do.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::inputs::Found;
use super::ledger::{Entry, Ledger, stamp};
use super::{Job, collisions};
use crate::base::code::NoticeCode;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{disk, limits, values};
use crate::codecs::Format;
use crate::export::Target;
use crate::host::Host;
use crate::session::Workspace;
use crate::session::workspace::paths;
use crate::step::StepSpec;

pub struct Plan {
    /// Names the steps and the options; a result made with others is out of date.
    pub signature: String,
    /// Those of this shard.
    pub tasks: Vec<Task>,
}

pub struct Task {
    pub input: PathBuf,
    /// The name that `--sizes` may turn into several.
    pub output: PathBuf,
    pub files: Vec<PathBuf>,
    pub state: State,
}

pub enum State {
    /// With the first file that would be replaced though no batch wrote it, if there is one.
    ToDo(Option<PathBuf>),
    UpToDate(Arc<Entry>),
    /// Its input cannot be read, or its output cannot be written.
    Failed(Error),
}

impl Plan {
    pub fn new(
        workspace: &Workspace,
        job: &Job,
        inputs: &[Found],
        folder: &Path,
        ledger: &Ledger,
    ) -> Result<Self> {
        let total = inputs.len();
        let signature = signature(workspace, job)?;
        let mut tasks = Vec::with_capacity(total);
        for (index, found) in inputs.iter().enumerate() {
            let output = folder.join(job.names.fill(found, job.saving.format, index + 1, total));
            let files = match found.problem {
                None => Target::file(workspace, &output, Format::Png, &job.saving_for(&output))?
                    .paths()
                    .map(Into::into)
                    .collect(),
                Some(_) => Vec::new(),
            };
            tasks.push(Task {
                input: found.path.clone(),
                output,
                files,
                state: found.problem.clone().map_or(State::ToDo(None), State::Failed),
            });
        }
        // Every shard checks the names of all, so that all refuse together.
        let mappings: Vec<_> =
            tasks.iter().map(|task| (task.input.as_path(), task.files.as_slice())).collect();
        collisions::check(&mappings, job, inputs, folder)?;
        workspace.notify_all(palette_note(job, &tasks));
        tasks.retain(|task| {
            job.shard
                .is_none_or(|shard| shard.holds(task.output.strip_prefix(folder).unwrap_or(&task.output)))
        });
        tasks
            .par_iter_mut()
            .filter(|task| !task.files.is_empty())
            .for_each(|task| task.state = task.state_now(&signature, ledger));
        Ok(Self { signature, tasks })
    }

    pub fn to_do(&self) -> usize {
        self.tasks.iter().filter(|task| matches!(task.state, State::ToDo(_))).count()
    }

    /// Fails the pictures whose folder cannot be written to, so that no work is spent on them.
    pub fn check_folders(&mut self) {
        let mut checked: HashMap<PathBuf, Result<()>> = HashMap::new();
        for task in self.tasks.iter_mut().filter(|task| matches!(task.state, State::ToDo(_))) {
            let file = &task.files[0];
            let folder = disk::folder_of(file).to_owned();
            // An error names the file, so each file in a bad folder gets its own.
            if checked.entry(folder).or_insert_with(|| paths::check_writable(file)).is_err()
                && let Err(error) = paths::check_writable(file)
            {
                task.state = State::Failed(error);
            }
        }
    }

    /// Whether any input is its own output.
    pub fn is_in_place(&self) -> bool {
        self.tasks.iter().any(Task::is_in_place)
    }

    /// The files that would be replaced though no batch wrote them.
    pub fn foreign(&self) -> Vec<&Path> {
        self.tasks
            .iter()
            .filter_map(
                |task| if let State::ToDo(Some(path)) = &task.state { Some(path.as_path()) } else { None },
            )
            .collect()
    }

    pub fn check_consent(&self, workspace: &Workspace) -> Result<()> {
        let foreign = self.foreign();
        let Some(first) = foreign.first().filter(|_| !workspace.confirm) else { return Ok(()) };
        let is_original = |task: &&Task| matches!(task.state, State::ToDo(Some(_))) && task.is_in_place();
        let originals = match self.tasks.iter().filter(is_original).count() {
            0 => String::new(),
            count if count == foreign.len() => " They are the originals, and no copy is kept.".into(),
            count => format!(" Among them: {}, of which no copy is kept.", values::count(count, "original")),
        };
        let message = format!(
            "That would replace {} that batch did not write, such as {}.{originals} Nothing was done.",
            values::count(foreign.len(), "file"),
            first.display()
        );
        Err(Error::consent(message).hint("Choose another folder, or another --name."))
    }
}

impl Task {
    fn is_in_place(&self) -> bool {
        // Following links is slow enough to show among thousands of files, and a link seldom changes a name.
        let may_be_same =
            |file: &&PathBuf| file.file_name() == self.input.file_name() || self.input.is_symlink();
        self.files
            .iter()
            .filter(may_be_same)
            .any(|file| paths::real(file).ok() == paths::real(&self.input).ok())
    }

    fn state_now(&self, signature: &str, ledger: &Ledger) -> State {
        let authors: Vec<_> = self.files.iter().map(|file| ledger.author_of(file)).collect();
        // An input that a batch replaced in place is that batch's result, and must not be edited twice.
        let in_place = authors[0].is_some() && self.is_in_place();
        let same_input = |entry: &Entry| {
            let same_bytes = || {
                disk::read(&self.input, limits::FILE_BYTES)
                    .is_ok_and(|bytes| digest(&[&bytes]) == entry.input)
            };
            in_place || stamp(&self.input).is_some_and(|stamp| stamp == entry.stamp) || same_bytes()
        };
        let whole = |entry: &&Arc<Entry>| {
            authors.iter().all(|author| {
                author
                    .is_some_and(|other| (&other.signature, &other.input) == (&entry.signature, &entry.input))
            })
        };
        if let Some(entry) =
            authors[0].filter(whole).filter(|entry| entry.signature == signature && same_input(entry))
        {
            return State::UpToDate(entry.clone());
        }
        let foreign = self
            .files
            .iter()
            .zip(authors)
            .find(|(file, author)| (author.is_none() || in_place) && file.exists());
        State::ToDo(foreign.map(|(file, _)| file.clone()))
    }
}

fn palette_note(job: &Job, tasks: &[Task]) -> Option<Notice> {
    job.saving.encoding.palette?;
    let count = tasks.iter().filter(|task| job.saving_for(&task.output).encoding.palette.is_none()).count();
    let message =
        format!("--palette is for PNG and GIF, so it was left out for {}.", values::count(count, "picture"));
    (count > 0).then(|| Notice::note(NoticeCode::OptionIgnored, message))
}

/// A digest of all that decides a result, besides the input: the files that the steps read count by their bytes.
fn signature(workspace: &Workspace, job: &Job) -> Result<String> {
    let mut specs = job.steps.clone();
    for spec in &mut specs {
        spec.rename_files(&mut |path| Ok(digest(&[&workspace.read_file(path, limits::FILE_BYTES)?])))?;
    }
    let Job { reading, saving, .. } = job;
    let steps: Vec<String> = specs.iter().map(StepSpec::to_string).collect();
    Ok(digest(&[format!(
        "{} {steps:?} {} {:?} {:?} {saving:?}",
        env!("CARGO_PKG_VERSION"),
        reading.exact,
        reading.frame,
        reading.render
    )
    .as_bytes()]))
}
