//! What a batch says and writes about itself. The answer stays short whatever the count.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::Arguments;
use super::ledger::{Entry, Ledger};
use super::plan::{Plan, State, Task};
use super::work::Done;
use crate::codecs::{Format, Info, write};
use crate::commands::input::Input;
use crate::commands::look::rule::Facts;
use crate::commands::{Context, Report, state};
use crate::disk::{self, Durability, describe_bytes};
use crate::error::{AtPath, Error, Result, Status};
use crate::notice::Notice;

use crate::scene::Host;
use crate::views::sheet::{Layout, Tile};
use crate::views::thumbnail;

/// Pictures named in the text, for each kind of trouble.
const LINES: usize = 12;
/// Pictures in the JSON; `--report` has all.
const RESULTS: usize = 24;
const TILES: usize = 48;

/// Where the report and the contact sheet go.
pub struct Papers {
    report: Option<PathBuf>,
    sheet: Option<(PathBuf, Format)>,
}

impl Papers {
    pub fn new(context: &Context, arguments: &Arguments, plan: &Plan, ledger: &Ledger) -> Result<Self> {
        let place = |typed: &Path| {
            let path = context.output_path(typed)?;
            if plan.tasks.iter().any(|task| task.input == path || task.files.contains(&path)) {
                return Err(Error::usage(format!("{} is also one of the batch's pictures.", path.display()))
                    .hint("Choose another name."));
            }
            if !arguments.dry_run && ledger.author_of(&path).is_none() {
                context.check_overwrite(&path)?;
            }
            Ok(path)
        };
        let sheet = |typed: &Option<PathBuf>| {
            let Some(typed) = typed else {
                return Ok((
                    context.home.folder().join("views").join(format!("sheet-{}.jpg", &plan.job[..8])),
                    Format::Jpeg,
                ));
            };
            let format = typed
                .extension()
                .and_then(|ending| Format::from_extension(&ending.to_string_lossy()))
                .filter(|format| format.is_writable());
            let format = format.ok_or_else(|| {
                Error::usage("--sheet takes a picture's name.").hint("Such as: --sheet sheet.jpg")
            })?;
            Ok((place(typed)?, format))
        };
        Ok(Self {
            report: arguments.report.as_deref().map(place).transpose()?,
            sheet: arguments.sheet.as_ref().map(sheet).transpose()?,
        })
    }
}

pub fn dry_run(context: &Context, plan: &Plan, folder: &Path, calls_each: usize) -> Report {
    let (to_do, foreign) = (plan.to_do(), plan.foreign());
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
        report.notices.push(Notice::warning("NEEDS_CONSENT", message));
    }
    if calls_each > 0 {
        report.notices.push(Notice::note(
            "PAID_STEPS",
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

/// One picture's result, with the rules that it misses.
struct Row<'a> {
    task: &'a Task,
    outcome: &'a Result<Done>,
    misses: Vec<String>,
}

impl<'a> Row<'a> {
    fn new(task: &'a Task, outcome: &'a Result<Done>, arguments: &Arguments) -> Self {
        let misses = |done: &Done| {
            let format =
                task.output.extension().and_then(|ending| Format::from_extension(&ending.to_string_lossy()));
            let file = done.entry.outputs.iter().map(|output| output.bytes).max().zip(format);
            let dpi = format.and_then(|format| arguments.flags.options(format).ok()?.dpi).map(|dpi| [dpi; 2]);
            let verdicts =
                arguments.check.iter().map(|rule| rule.judge(&Facts { stats: done.entry.stats, file }, dpi));
            verdicts.filter(|verdict| !verdict.ok).map(|verdict| verdict.describe()).collect()
        };
        Self { task, outcome, misses: outcome.as_ref().map(misses).unwrap_or_default() }
    }

    fn status(&self) -> &'static str {
        self.outcome.as_ref().map_or("failed", |done| if done.skipped { "skipped" } else { "written" })
    }

    fn to_json(&self) -> Value {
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

fn bytes_of(entry: &Entry) -> u64 {
    entry.outputs.iter().map(|output| output.bytes).sum()
}

pub fn report(
    context: &Context,
    arguments: &Arguments,
    plan: &Plan,
    outcomes: &[Result<Done>],
    papers: &Papers,
    ledger: &Ledger,
) -> Result<Report> {
    let rows: Vec<Row> =
        plan.tasks.iter().zip(outcomes).map(|(task, outcome)| Row::new(task, outcome, arguments)).collect();
    let failed: Vec<&Row> = rows.iter().filter(|row| row.outcome.is_err()).collect();
    let (missed, fine): (Vec<&Row>, Vec<&Row>) =
        rows.iter().filter(|row| row.outcome.is_ok()).partition(|row| !row.misses.is_empty());
    let mut report = counts(&rows, ledger.folder());
    report.set("missed", missed.len());
    let advice = if papers.report.is_some() { ", all in the report" } else { "; --report FILE lists all" };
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
    if let Some(path) = &papers.report {
        let lines: String = rows.iter().map(|row| format!("{}\n", row.to_json())).collect();
        file(&mut report, "report", path, lines.as_bytes(), ledger)?;
    }
    let shown: Vec<&Row> = missed
        .iter()
        .chain(fine.iter().step_by(fine.len().div_ceil(TILES).max(1)))
        .take(TILES)
        .copied()
        .collect();
    if let Some((path, format)) = papers.sheet.as_ref().filter(|_| !shown.is_empty()) {
        file(&mut report, "sheet", path, &contact_sheet(context, &shown, *format)?, ledger)?;
        report.picture = Some(path.clone());
    }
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
            Error::failed("BATCH_FAILED", format!("{} of {total} failed.", failed.len()))
                .hint(format!("Running it again retries only those. For the first: {}", first.hint)),
        ),
        None if missed > 0 => Some(
            Error::new(
                Status::RuleBroken,
                "CHECK_FAILED",
                format!("{missed} of {total} missed a rule; all were written."),
            )
            .hint("Open each of those and edit it by itself."),
        ),
        None => None,
    }
}

/// One notice for each code, with how many pictures it concerns and the first of them.
fn gathered_notices(rows: &[Row]) -> Vec<Notice> {
    let mut kinds: BTreeMap<&str, (usize, Notice)> = BTreeMap::new();
    for (row, done) in
        rows.iter().filter_map(|row| Some((row, row.outcome.as_ref().ok().filter(|done| !done.skipped)?)))
    {
        for notice in done.entry.warnings.iter().chain(&done.notes) {
            let name = row.task.input.file_name().unwrap_or_default().to_string_lossy();
            kinds
                .entry(&notice.code)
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

/// Writes one of the papers, and records it so that the next run may replace it.
fn file(report: &mut Report, name: &str, path: &Path, bytes: &[u8], ledger: &Ledger) -> Result<()> {
    ledger.append(&Entry { outputs: vec![ledger.output(path, bytes)], ..Entry::default() })?;
    std::fs::create_dir_all(disk::folder_of(path)).at("create the folder of", path)?;
    disk::write(path, bytes, Durability::Cached)?;
    report.line(format!("The {name}: {}", path.display()));
    report.set_path(name, path);
    Ok(())
}

fn contact_sheet(context: &Context, rows: &[&Row], format: Format) -> Result<Vec<u8>> {
    let layout = Layout::new(rows.len(), 4.0 / 3.0, 2);
    let tile = |row: &&Row| {
        let path = &row.task.files[0];
        let decoded = Input::read(context, path)?.decode(&context.read_options())?;
        let picture = thumbnail(decoded.pixels.as_ref(), &decoded.info.space, layout.room())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Tile { picture, caption: [name].into_iter().chain(row.misses.first().cloned()).collect() })
    };
    // A few at a time, since each is decoded whole.
    let tiles = rows
        .chunks(rayon::current_num_threads())
        .map(|few| few.par_iter().map(tile).collect::<Result<Vec<_>>>());
    let picture = layout.draw(&tiles.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect::<Vec<_>>());
    let info = Info::plain(format, picture.width(), picture.height());
    Ok(write::encode(&picture.into_source(), &info, &write::Options { format, ..Default::default() })?.bytes)
}
