//! One picture's line in a batch's results.

use schemars::JsonSchema;
use serde::Serialize;

use super::Job;
use super::plan::{State, Task};
use super::work::Done;
use crate::analysis::rule::RuleInput;
use crate::analysis::stats::Stats;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::codecs::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "RowStatus")]
pub enum Status {
    /// A dry run would write it.
    Planned,
    Written,
    /// It was up to date.
    Skipped,
    Failed,
    /// The batch was stopped before it.
    Pending,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Row {
    pub input: ShownPath,
    /// Absent in a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ok: Option<bool>,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<ShownPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Stats>,
    /// Every file, where `--sizes` makes several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<ShownPath>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Notice>,
    /// The rules that it misses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<String>,
}

impl Row {
    fn new(task: &Task, status: Status) -> Self {
        Self {
            input: (&task.input).into(),
            ok: None,
            status,
            error: None,
            output: None,
            input_bytes: None,
            bytes: None,
            stats: None,
            before: None,
            outputs: Vec::new(),
            warnings: Vec::new(),
            missed: Vec::new(),
        }
    }

    pub(super) fn planned(task: &Task) -> Self {
        let row = match &task.state {
            State::ToDo(_) => Self::new(task, Status::Planned),
            State::UpToDate(_) => Self::new(task, Status::Skipped),
            State::Failed(error) => Self { error: Some(error.clone()), ..Self::new(task, Status::Failed) },
        };
        Self { output: Some((&task.output).into()), ..row }
    }

    pub(super) fn done(task: &Task, outcome: &Result<Done>, job: &Job) -> Self {
        let Done { entry, skipped, .. } = match outcome {
            Ok(done) => done,
            Err(error) if error.code == Code::Cancelled => {
                return Self { ok: Some(false), ..Self::new(task, Status::Pending) };
            }
            Err(error) => {
                return Self {
                    ok: Some(false),
                    error: Some(error.clone()),
                    ..Self::new(task, Status::Failed)
                };
            }
        };
        let sizes = entry.outputs.iter().map(|output| output.bytes);
        let format = Format::from_path(&task.output);
        let measured = RuleInput { stats: entry.stats, file: sizes.clone().max().zip(format) };
        let dpi = format.and_then(|format| job.saving.options(format).ok()?.dpi).map(|dpi| [dpi; 2]);
        let verdicts = job.rules.iter().map(|rule| rule.judge(&measured, dpi));
        Self {
            ok: Some(true),
            output: Some((&task.files[0]).into()),
            input_bytes: entry.input_bytes,
            bytes: Some(sizes.sum()),
            stats: Some(entry.stats),
            before: entry.before,
            outputs: task.files.iter().filter(|_| task.files.len() > 1).map(Into::into).collect(),
            warnings: entry.warnings.clone(),
            missed: verdicts.filter(|verdict| !verdict.ok).map(|verdict| verdict.describe()).collect(),
            ..Self::new(task, if *skipped { Status::Skipped } else { Status::Written })
        }
    }
}
