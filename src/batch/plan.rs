//! Decides, before any work, what each input becomes and whether that is still to do.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Job;
use super::inputs::Found;
use super::ledger::{Entry, Ledger, stamp};
use crate::base::code::Code;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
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
    Unreadable(Error),
}

impl Plan {
    pub fn new(
        workspace: &Workspace,
        job: &Job,
        inputs: Vec<Found>,
        folder: &Path,
        ledger: &Ledger,
    ) -> Result<Self> {
        let total = inputs.len();
        let signature = signature(workspace, job)?;
        let mut tasks = Vec::with_capacity(total);
        for (index, found) in inputs.into_iter().enumerate() {
            let output = folder.join(job.names.fill(&found, job.saving.format, index + 1, total));
            let files = match found.problem {
                None => Target::file(workspace, &output, Format::Png, &job.saving)?
                    .paths()
                    .map(Into::into)
                    .collect(),
                Some(_) => Vec::new(),
            };
            tasks.push(Task {
                input: found.path,
                output,
                files,
                state: found.problem.map_or(State::ToDo(None), State::Unreadable),
            });
        }
        // Every shard checks the names of all, so that all refuse together.
        check_names(&tasks)?;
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
        match self.foreign()[..] {
            ref foreign @ [first, ..] if !workspace.confirm => {
                let message = format!(
                    "That would replace {} that batch did not write, such as {}. Nothing was done.",
                    values::count(foreign.len(), "file"),
                    first.display()
                );
                Err(Error::consent(message).hint("Choose another folder, or another --name."))
            }
            _ => Ok(()),
        }
    }
}

impl Task {
    fn state_now(&self, signature: &str, ledger: &Ledger) -> State {
        let authors: Vec<_> = self.files.iter().map(|file| ledger.author_of(file)).collect();
        // An input that a batch replaced in place is that batch's result, and must not be edited twice.
        let in_place = authors[0].is_some()
            && self.files.iter().any(|file| paths::real(file).ok() == paths::real(&self.input).ok());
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

/// Refuses two inputs with one output, and an output that would replace another input.
fn check_names(tasks: &[Task]) -> Result<()> {
    let mut owners: HashMap<PathBuf, &Path> = HashMap::new();
    let refusal = |message: String, hint: &str| {
        Err(Error::new(Code::NameCollision, message + " Nothing was done.").hint(hint))
    };
    // The usual disks of these systems do not tell cases apart.
    let key = |path: &Path| {
        if cfg!(any(windows, target_os = "macos")) {
            path.to_string_lossy().to_lowercase().into()
        } else {
            path.to_owned()
        }
    };
    for (task, file) in tasks.iter().flat_map(|task| task.files.iter().map(move |file| (task, file))) {
        if let Some(other) = owners.insert(key(file), &task.input) {
            let message = format!(
                "{} and {} would both be written to {}.",
                other.display(),
                task.input.display(),
                file.display()
            );
            return refusal(
                message,
                "Give their common folder with --recursive, or tell them apart: --name '{parent}-{name}-{n}.{ext}'",
            );
        }
    }
    match tasks.iter().find_map(|task| {
        owners.get(&key(&task.input)).filter(|owner| **owner != task.input).map(|owner| (task, owner))
    }) {
        Some((task, owner)) => refusal(
            format!("The result of {} would replace the input {}.", owner.display(), task.input.display()),
            "Write to another folder.",
        ),
        None => Ok(()),
    }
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
