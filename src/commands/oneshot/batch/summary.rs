//! What a batch says about itself. The answer stays short whatever the count.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::Arguments;
use super::ledger::Ledger;
use super::papers::ReviewFiles;
use super::plan::{Plan, State, Task};
use super::row::{Row, bytes_of};
use super::work::Done;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::commands::{Context, Report, state};

/// Pictures named in the text, for each kind of trouble.
const LINES: usize = 12;
/// Pictures in the JSON; `--report` has all.
const RESULTS: usize = 24;

pub fn dry_run(context: &Context, plan: &Plan, folder: &Path, calls_each: usize) -> Report {
    let to_do = plan.to_do();
    let foreign = plan.foreign();
    let mut report = Report::done(format!(
        "Would write {to_do} of {} to {}; nothing was written",
        state::count(plan.tasks.len(), "picture"),
        folder.display()
    ));
    let status = |task: &Task| match task.state {
        State::ToDo(_) => "planned",
        State::UpToDate(_) => "skipped",
        State::Unreadable(_) => "failed",
    };
    report.lines.extend(plan.tasks.iter().take(LINES).map(|task| match &task.state {
        State::ToDo(_) => format!("  {} → {}", task.input.display(), task.output.display()),
        State::UpToDate(_) => format!("  {} is up to date", task.output.display()),
        State::Unreadable(error) => format!("  {}", error.message),
    }));
    report.lines.extend(more(plan.tasks.len(), ""));
    if !foreign.is_empty() && !context.globals.confirm {
        let message = format!(
            "It needs --confirm to replace {} that batch did not write.",
            state::count(foreign.len(), "file")
        );
        report.notices.push(Notice::warning(NoticeCode::NeedsConsent, message));
    }
    if calls_each > 0 {
        report.notices.push(Notice::note(
            NoticeCode::PaidSteps,
            format!("It needs --max-calls {}, for that many paid calls.", calls_each * to_do),
        ));
    }
    let results = plan.tasks.iter().take(RESULTS).map(|task| json!({ "input": task.input.to_string_lossy(), "output": task.output.to_string_lossy(), "status": status(task) }));
    report.set_path("folder", folder);
    report.set("dry_run", true);
    report.set("total", plan.tasks.len());
    report.set("planned", to_do);
    report.set("results", results.collect::<Vec<_>>());
    report
}

fn more(count: usize, advice: &str) -> Option<String> {
    (count > LINES).then(|| format!("  … and {} more{advice}", count - LINES))
}

pub fn report(
    context: &Context,
    arguments: &Arguments,
    plan: &Plan,
    outcomes: &[Result<Done>],
    papers: &ReviewFiles,
    ledger: &Ledger,
) -> Result<Report> {
    let rows: Vec<Row> =
        plan.tasks.iter().zip(outcomes).map(|(task, outcome)| Row::new(task, outcome, arguments)).collect();
    let failed: Vec<&Row> = rows.iter().filter(|row| row.outcome.is_err()).collect();
    let (missed, fine): (Vec<&Row>, Vec<&Row>) =
        rows.iter().filter(|row| row.outcome.is_ok()).partition(|row| !row.misses.is_empty());
    let mut report = counts(&rows, ledger.folder());
    report.set("missed", missed.len());
    let advice = if papers.has_report() { ", all in the report" } else { "; --report FILE lists all" };
    for (title, rows) in
        [("Failed:", &failed), ("Missed a rule:", &missed)].into_iter().filter(|(_, rows)| !rows.is_empty())
    {
        report.line(title);
        report.lines.extend(rows.iter().take(LINES).map(|row| match row.outcome {
            Err(error) if error.message.contains(&*row.task.input.to_string_lossy()) => {
                format!("  {}", error.message)
            }
            Err(error) => format!("  {}: {}", row.task.input.display(), error.message),
            Ok(_) => format!("  {}: {}", row.task.files[0].display(), row.misses.join("; ")),
        }));
        report.lines.extend(more(rows.len(), advice));
    }
    let listed = failed.iter().chain(&missed).chain(fine.iter().filter(|_| rows.len() <= RESULTS));
    let results: Vec<Value> = listed.take(RESULTS).map(|row| row.to_json()).collect();
    report.set("results_left_out", rows.len() - results.len());
    report.set("results", results);
    report.notices = gathered_notices(&rows);
    report.notices.extend(ledger.introduction());
    papers.write(context, &rows, [&missed, &fine], ledger, &mut report)?;
    report.error = verdict(&failed, missed.len(), rows.len());
    if report.error.is_some() {
        report.lines.insert(0, std::mem::take(&mut report.headline));
    }
    Ok(report)
}

fn counts(rows: &[Row], folder: &Path) -> Report {
    let [written, skipped, failed] = ["written", "skipped", "failed"]
        .map(|status| rows.iter().filter(|row| row.status() == status).count());
    let bytes: u64 = rows
        .iter()
        .filter_map(|row| row.outcome.as_ref().ok())
        .filter(|done| !done.skipped)
        .map(|done| bytes_of(&done.entry))
        .sum();
    let mut report = Report::done(format!(
        "Wrote {written} of {} ({}) to {}",
        state::count(rows.len(), "picture"),
        describe_bytes(bytes),
        folder.display()
    ));
    report.headline.extend((skipped > 0).then(|| format!("; {skipped} already up to date")));
    report.set_path("folder", folder);
    for (name, count) in
        [("total", rows.len()), ("written", written), ("skipped", skipped), ("failed", failed)]
    {
        report.set(name, count);
    }
    report.set("bytes", bytes);
    report
}

fn verdict(failed: &[&Row], missed: usize, total: usize) -> Option<Error> {
    let total = state::count(total, "picture");
    match failed.first().and_then(|row| row.outcome.as_ref().err()) {
        Some(first) => Some(
            Error::new(Code::BatchFailed, format!("{} of {total} failed.", failed.len()))
                .hint(format!("Running it again retries only those. For the first: {}", first.hint)),
        ),
        None if missed > 0 => Some(
            Error::new(Code::CheckFailed, format!("{missed} of {total} missed a rule; all were written."))
                .hint("Open each of those and edit it by itself."),
        ),
        None => None,
    }
}

/// One notice for each code, with how many pictures it concerns and the first of them.
fn gathered_notices(rows: &[Row]) -> Vec<Notice> {
    let mut kinds: BTreeMap<String, (usize, Notice)> = BTreeMap::new();
    for (row, done) in
        rows.iter().filter_map(|row| Some((row, row.outcome.as_ref().ok().filter(|done| !done.skipped)?)))
    {
        for notice in done.entry.warnings.iter().chain(&done.notes) {
            let name = row.task.input.file_name().unwrap_or_default().to_string_lossy();
            kinds
                .entry(notice.code.to_string())
                .or_insert_with(|| {
                    (0, Notice { message: format!("{name}: {}", notice.message), ..notice.clone() })
                })
                .0 += 1;
        }
    }
    let counted = |(count, notice): (usize, Notice)| {
        if count == 1 {
            notice
        } else {
            Notice { message: format!("On {count} pictures; the first was {}", notice.message), ..notice }
        }
    };
    kinds.into_values().map(counted).collect()
}
