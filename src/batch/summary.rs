//! What a batch did, or would do.

use std::path::{Path, PathBuf};

use super::Job;
use super::plan::{Plan, Task};
use super::row::{Row, Status};
use super::work::Done;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;
use crate::codecs::Format;
use crate::session::Workspace;

pub struct Summary {
    pub folder: PathBuf,
    /// One for each input, in order.
    pub rows: Vec<Row>,
    pub report: Option<PathBuf>,
    pub sheet: Option<PathBuf>,
    /// Why the report or the sheet could not be written, after the pictures were.
    pub review_error: Option<Error>,
}

impl Summary {
    fn new(folder: &Path, rows: Vec<Row>) -> Self {
        Self { folder: folder.into(), rows, report: None, sheet: None, review_error: None }
    }

    /// For a dry run, which would make `calls` paid calls.
    pub(super) fn of_plan(workspace: &Workspace, plan: &Plan, folder: &Path, calls: usize) -> Self {
        let foreign = plan.foreign().len();
        if foreign > 0 && !workspace.confirm {
            let files = values::count(foreign, "file");
            let message = format!("It needs --confirm to replace {files} that batch did not write.");
            workspace.notify(Notice::warning(NoticeCode::NeedsConsent, message));
        }
        if calls > 0 {
            let message = format!("It needs --max-calls {calls}, for that many paid calls.");
            workspace.notify(Notice::note(NoticeCode::PaidSteps, message));
        }
        Self::new(folder, plan.tasks.iter().map(Row::planned).collect())
    }

    pub(super) fn of_run(
        workspace: &Workspace,
        job: &Job,
        plan: &Plan,
        outcomes: &[Result<Done>],
        folder: &Path,
    ) -> Self {
        workspace.notify_all(gathered_notices(plan, outcomes));
        let rows = plan.tasks.iter().zip(outcomes).map(|(task, outcome)| Row::done(task, outcome, job));
        Self::new(folder, rows.collect())
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.status == status)
    }

    pub fn was_stopped(&self) -> bool {
        self.with_status(Status::Pending).next().is_some()
    }

    /// The results that miss a rule.
    pub fn missed(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.missed.is_empty())
    }

    /// The results that neither failed nor miss a rule.
    pub fn fine(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.ok == Some(true) && row.missed.is_empty())
    }
}

/// The notices of one kind, over all the pictures.
struct Gathered<'a> {
    first: &'a Notice,
    /// The pictures that it concerns.
    tasks: Vec<&'a Task>,
    alike: bool,
}

/// One notice for each kind, with how many pictures it concerns.
fn gathered_notices(plan: &Plan, outcomes: &[Result<Done>]) -> Vec<Notice> {
    // The cure for a file that grew depends on its format.
    let kind = |notice: &Notice, task: &Task| {
        (notice.code, Format::from_path(&task.output).filter(|_| notice.code == NoticeCode::FileGrew))
    };
    let mut kinds: Vec<Gathered> = Vec::new();
    for (task, outcome) in plan.tasks.iter().zip(outcomes) {
        let Some(done) = outcome.as_ref().ok().filter(|done| !done.skipped) else { continue };
        for notice in done.entry.warnings.iter().chain(&done.notes) {
            match kinds.iter_mut().find(|known| kind(known.first, known.tasks[0]) == kind(notice, task)) {
                Some(known) if known.tasks.last().is_some_and(|last| last.input == task.input) => {}
                Some(known) => {
                    known.tasks.push(task);
                    known.alike &= known.first.message == notice.message;
                }
                None => kinds.push(Gathered { first: notice, tasks: vec![task], alike: true }),
            }
        }
    }
    kinds.iter().map(Gathered::notice).collect()
}

impl Gathered<'_> {
    fn notice(&self) -> Notice {
        let name = self.tasks[0].input.file_name().unwrap_or_default().to_string_lossy();
        let lead = match self.tasks.len() {
            1 => name.into(),
            count if self.alike => format!("On {count} pictures, {name} among them"),
            count => format!("On {count} pictures, each with its own figures; for {name} alone"),
        };
        Notice { message: format!("{lead}: {}", self.first.message), ..self.first.clone() }
    }
}
