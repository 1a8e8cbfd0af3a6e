//! One picture's line in a batch's results.

use serde_json::{Value, json};

use super::Arguments;
use super::ledger::Entry;
use super::plan::Task;
use super::work::Done;
use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::commands::look::rule::Facts;

/// One picture's result, with the rules that it misses.
pub struct Row<'a> {
    pub task: &'a Task,
    pub outcome: &'a Result<Done>,
    pub misses: Vec<String>,
}

impl<'a> Row<'a> {
    pub fn new(task: &'a Task, outcome: &'a Result<Done>, arguments: &Arguments) -> Self {
        let misses = |done: &Done| {
            let format = Format::from_path(&task.output);
            let file = done.entry.outputs.iter().map(|output| output.bytes).max().zip(format);
            let dpi = format.and_then(|format| arguments.flags.options(format).ok()?.dpi).map(|dpi| [dpi; 2]);
            let verdicts =
                arguments.check.iter().map(|rule| rule.judge(&Facts { stats: done.entry.stats, file }, dpi));
            verdicts.filter(|verdict| !verdict.ok).map(|verdict| verdict.describe()).collect()
        };
        Self { task, outcome, misses: outcome.as_ref().map(misses).unwrap_or_default() }
    }

    pub fn status(&self) -> &'static str {
        self.outcome.as_ref().map_or("failed", |done| if done.skipped { "skipped" } else { "written" })
    }

    pub fn to_json(&self) -> Value {
        let mut row = json!({ "input": self.task.input.to_string_lossy(), "ok": self.outcome.is_ok(), "status": self.status() });
        match self.outcome {
            Err(Error { code, message, hint, .. }) => {
                row["error"] = json!({ "code": code, "message": message, "hint": hint })
            }
            Ok(Done { entry, .. }) => {
                let files: Vec<_> = self.task.files.iter().map(|file| file.to_string_lossy()).collect();
                row["output"] = json!(files[0]);
                row["bytes"] = json!(bytes_of(entry));
                row["stats"] = json!(entry.stats);
                entry.before.iter().for_each(|before| row["before"] = json!(before));
                let lists = [
                    ("outputs", files.len() > 1, json!(files)),
                    ("warnings", !entry.warnings.is_empty(), json!(entry.warnings)),
                    ("missed", !self.misses.is_empty(), json!(self.misses)),
                ];
                lists
                    .into_iter()
                    .filter(|(_, wanted, _)| *wanted)
                    .for_each(|(name, _, list)| row[name] = list);
            }
        }
        row
    }
}

pub fn bytes_of(entry: &Entry) -> u64 {
    entry.outputs.iter().map(|output| output.bytes).sum()
}
