//! `batch`: the same steps on many files.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::operations::StepsAndFiles;
use super::shared::reading_flags::ReadingFlags;
use super::shared::recipe_flags::RecipeFlags;
use super::shared::report::{Presentation, Report};
use super::shared::save_flags::SaveFlags;
use super::shared::spec::{Command, Group, StepHandler};
use crate::analysis::rule::Rule;
use crate::api;
use crate::base::code::Code;
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::batch::{Inputs, Job, Row, Shard, Status, Summary, Template, budget};

/// Pictures named in the text, for each kind of trouble.
const LINES: usize = 12;
/// Pictures in the JSON; `--report` has all.
const RESULTS: usize = 24;

pub const COMMAND: Command = Command {
    name: "batch",
    group: Group::OneShot,
    usage: "INPUTS… (OPS… | --recipe FILE) -o DIR",
    summary: "Edit many files on all cores, doing only what is missing or out of date",
    details: "INPUTS are files, folders and quoted globs. One bad file never stops the rest: it is reported, and the \
              exit status is 1. Pictures that miss a --check rule are still written, and the exit status is 4. A \
              hidden file in DIR records what was written, so running the command again resumes it. Ctrl-C stops it, \
              and still gives the answer and the report.",
    keywords: "folder, bulk, many files, all files, every file, whole roll, thumbnails, shrink a site",
    examples: &[
        "image batch photos --resize 100 --sharpen -o out",
        "image batch 'photos/*.jpg' --auto --format webp --name '{name}-web.{ext}' -o out --dry-run",
        "image batch photos --fit 100x100 -o out --check brightness=20..80 --report report.jsonl --sheet",
    ],
    consent: "replacing a file that batch did not write",
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The folder to write to; it is created if need be
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// Go into the folders inside each folder, and keep the tree
    #[arg(short, long)]
    recursive: bool,
    /// Read more inputs from a list, one a line or NUL-separated; - is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Name outputs by a pattern of {name}, {ext}, {from} (the input's ending), {parent} and {n}; default {name}.{ext}
    #[arg(long, aliases = ["template", "name-template"], value_name = "TEMPLATE")]
    name: Option<Template>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write a line for each picture, with its bytes and stats before and after: JSON, or CSV if so named
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// List the results that miss this rule, such as brightness=40..70; may be repeated
    #[arg(long, value_name = "RULE", action = clap::ArgAction::Append)]
    check: Vec<Rule>,
    /// Write a contact sheet of the results, those that miss a rule first
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    sheet: Option<Option<PathBuf>>,
    /// Do only part K of N, counted from 1; parts can share DIR and need no coordination
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Work on at most this many files at once; default one for each core
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Start no further file while those in hand may need this many megabytes
    #[arg(long, value_name = "MB", default_value = "2000", value_parser = budget)]
    memory: u64,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    flags: SaveFlags,
}

/// It stays short whatever the count.
#[derive(Serialize, JsonSchema)]
struct BatchReport {
    folder: ShownPath,
    total: usize,
    #[serde(flatten)]
    planned: Option<Planned>,
    #[serde(flatten)]
    done: Option<Done>,
    /// Those that failed or missed a rule first.
    results: Vec<Row>,
    #[serde(skip)]
    summary: Summary,
}

#[derive(Serialize, JsonSchema)]
struct Planned {
    dry_run: bool,
    planned: usize,
}

#[derive(Serialize, JsonSchema)]
struct Done {
    written: usize,
    skipped: usize,
    failed: usize,
    /// Those that it did not get to, because it was stopped.
    pending: usize,
    /// Of the files that were written.
    bytes: u64,
    /// Of the inputs that those were made from.
    input_bytes: u64,
    missed: usize,
    results_left_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<ShownPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<ShownPath>,
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<BatchReport> {
    let output =
        arguments.output.ok_or_else(|| context.misuse("batch needs a folder to write to, after -o."))?;
    if files.is_empty() && arguments.files_from.is_none() {
        return Err(context.misuse("batch needs files, folders or --files-from to read."));
    }
    let paths = files.into_iter().map(Into::into).collect();
    let mut steps = arguments.recipe.steps(context, steps)?.0;
    let saving = arguments.flags.settings();
    saving.size_for_print(&mut steps);
    let batch = api::Batch(Job {
        inputs: Inputs { paths, list: arguments.files_from, recursive: arguments.recursive },
        output,
        steps,
        reading: arguments.reading.reading(),
        saving,
        names: arguments.name.unwrap_or_default(),
        rules: arguments.check,
        report: arguments.report,
        sheet: arguments.sheet,
        shard: arguments.shard,
        workers: arguments.jobs,
        memory: Some(arguments.memory),
        max_calls: arguments.recipe.max_calls,
        dry_run: arguments.dry_run,
    });
    Ok(BatchReport::of(batch.summary(context)?, arguments.dry_run))
}

impl BatchReport {
    fn of(summary: Summary, dry_run: bool) -> Self {
        let count = |status| summary.with_status(status).count();
        let total = summary.rows.len();
        let results: Vec<Row> = if dry_run {
            summary.rows.iter().take(RESULTS).cloned().collect()
        } else {
            let fine = summary.fine().filter(|_| total <= RESULTS);
            summary
                .with_status(Status::Failed)
                .chain(summary.missed())
                .chain(fine)
                .take(RESULTS)
                .cloned()
                .collect()
        };
        let planned = dry_run.then(|| Planned { dry_run, planned: count(Status::Planned) });
        let done = (!dry_run).then(|| Done {
            written: count(Status::Written),
            skipped: count(Status::Skipped),
            failed: count(Status::Failed),
            bytes: summary.with_status(Status::Written).filter_map(|row| row.bytes).sum(),
            pending: count(Status::Pending),
            input_bytes: summary.with_status(Status::Written).filter_map(|row| row.input_bytes).sum(),
            missed: summary.missed().count(),
            results_left_out: total - results.len(),
            report: summary.report.as_ref().map(Into::into),
            sheet: summary.sheet.as_ref().map(Into::into),
        });
        Self { folder: (&summary.folder).into(), total, planned, done, results, summary }
    }

    /// Why the exit status is not 0, if it is not.
    fn error(&self, done: &Done) -> Option<Error> {
        let total = values::count(self.total, "picture");
        if done.pending > 0 {
            let message = format!("Stopped after {} of {total}.", self.total - done.pending);
            return Some(
                Error::new(Code::Cancelled, message).suggest("To do the rest", Suggestion::Again(Vec::new())),
            );
        }
        if let Some(error) = &self.summary.review_error {
            return Some(error.clone());
        }
        if let Some(first) = self.summary.rows.iter().find_map(|row| row.error.as_ref()) {
            let mut error = Error::new(Code::BatchFailed, format!("{} of {total} failed.", done.failed));
            error.hint = first.hint.clone();
            if let Some(advice) = error.hint.0.first_mut() {
                advice.text.insert_str(0, "Running it again retries only those. For the first: ");
            }
            return Some(error);
        }
        let message = format!("{} of {total} missed a rule; all were written.", done.missed);
        (done.missed > 0)
            .then(|| Error::new(Code::CheckFailed, message).hint("Open each of those and edit it by itself."))
    }
}

impl Report for BatchReport {
    fn present(&self) -> Presentation {
        let Self { folder, summary, .. } = self;
        let total = values::count(self.total, "picture");
        let Some(done) = &self.done else {
            let planned = summary.with_status(Status::Planned).count();
            let headline = format!("Would write {planned} of {total} to {folder}; nothing was written");
            return Presentation { lines: listed(summary.rows.iter(), ""), ..Presentation::done(headline) };
        };
        let [before, after] = [done.input_bytes, done.bytes].map(describe_bytes);
        let bytes = if done.written > 0 { format!(" ({after}, was {before})") } else { String::new() };
        let mut headline = format!("Wrote {} of {total}{bytes} to {folder}", done.written);
        headline.extend((done.skipped > 0).then(|| format!("; {} already up to date", done.skipped)));
        let mut text = match self.error(done) {
            Some(error) => {
                Presentation { lines: vec![headline], error: Some(error), ..Presentation::default() }
            }
            None => Presentation::done(headline),
        };
        let advice = if done.report.is_some() { ", all in the report" } else { "; --report FILE lists all" };
        if done.failed > 0 {
            text.line("Failed:");
            text.lines.extend(listed(summary.with_status(Status::Failed), advice));
        }
        if done.missed > 0 {
            text.line("Missed a rule:");
            text.lines.extend(listed(summary.missed(), advice));
        }
        text.lines.extend(done.report.as_ref().map(|path| format!("The report: {path}")));
        text.lines.extend(done.sheet.as_ref().map(|path| format!("The sheet: {path}")));
        Presentation { picture: summary.sheet.clone(), ..text }
    }
}

/// A line for each of the first rows, and one that counts the rest.
fn listed<'a>(mut rows: impl Iterator<Item = &'a Row>, advice: &str) -> Vec<String> {
    let line = |row: &Row| {
        let output = row.output.clone().unwrap_or_default();
        match &row.error {
            Some(error) if error.message.contains(&row.input.to_string()) => format!("  {}", error.message),
            Some(error) => format!("  {}: {}", row.input, error.message),
            None if !row.missed.is_empty() => format!("  {output}: {}", row.missed.join("; ")),
            None if row.status == Status::Skipped => format!("  {output} is up to date"),
            None => format!("  {} → {output}", row.input),
        }
    };
    let mut lines: Vec<String> = rows.by_ref().take(LINES).map(line).collect();
    lines.extend(
        Some(rows.count()).filter(|&more| more > 0).map(|more| format!("  … and {more} more{advice}")),
    );
    lines
}
