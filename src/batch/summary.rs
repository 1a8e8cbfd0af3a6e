//! What a batch did, or would do.

use std::path::{Path, PathBuf};

use super::Job;
use super::plan::Plan;
use super::row::{Row, Status};
use super::work::Done;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values;
use crate::session::Workspace;

pub struct Summary {
    pub folder: PathBuf,
    /// One for each input, in order.
    pub rows: Vec<Row>,
    pub report: Option<PathBuf>,
    pub sheet: Option<PathBuf>,
}

impl Summary {
    fn new(folder: &Path, rows: Vec<Row>) -> Self {
        Self { folder: folder.into(), rows, report: None, sheet: None }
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

    /// The results that miss a rule.
    pub fn missed(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.missed.is_empty())
    }

    /// The results that neither failed nor miss a rule.
    pub fn fine(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.status != Status::Failed && row.missed.is_empty())
    }
}

/// One notice for each code, with how many pictures it concerns and the first of them.
fn gathered_notices(plan: &Plan, outcomes: &[Result<Done>]) -> Vec<Notice> {
    let mut kinds: Vec<(usize, Notice)> = Vec::new();
    for (task, outcome) in plan.tasks.iter().zip(outcomes) {
        let Some(done) = outcome.as_ref().ok().filter(|done| !done.skipped) else { continue };
        let name = task.input.file_name().unwrap_or_default().to_string_lossy();
        for notice in done.entry.warnings.iter().chain(&done.notes) {
            match kinds.iter_mut().find(|(_, first)| first.code == notice.code) {
                Some((count, _)) => *count += 1,
                None => kinds
                    .push((1, Notice { message: format!("{name}: {}", notice.message), ..notice.clone() })),
            }
        }
    }
    let counted = |(count, notice): (usize, Notice)| match count {
        1 => notice,
        _ => Notice { message: format!("On {count} pictures; the first was {}", notice.message), ..notice },
    };
    kinds.into_iter().map(counted).collect()
}
