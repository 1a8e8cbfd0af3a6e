//! The report and the contact sheet that a batch writes for review.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Job;
use super::ledger::{Entry, Ledger};
use super::plan::Plan;
use super::row::Row;
use super::summary::Summary;
use crate::analysis::views::sheet::{Layout, Tile};
use crate::analysis::views::thumbnail;
use crate::base::disk::Durability;
use crate::base::error::{Error, Result};
use crate::codecs::{Format, Info, write};
use crate::host::Host;
use crate::session::Workspace;
use crate::session::workspace::{Input, paths};

const TILES: usize = 48;

/// Where the report and the contact sheet go.
pub struct ReviewFiles {
    report: Option<PathBuf>,
    sheet: Option<(PathBuf, Format)>,
}

impl ReviewFiles {
    pub fn new(workspace: &Workspace, job: &Job, plan: &Plan, ledger: &Ledger) -> Result<Self> {
        let place = |typed: &Path| {
            let path = workspace.output_path(typed)?;
            if plan.tasks.iter().any(|task| task.input == path || task.files.contains(&path)) {
                return Err(Error::usage(format!("{} is also one of the batch's pictures.", path.display()))
                    .hint("Choose another name."));
            }
            if !job.dry_run && ledger.author_of(&path).is_none() {
                workspace.check_overwrite(&path)?;
            } else if !job.dry_run {
                paths::check_writable(&path)?;
            }
            Ok(path)
        };
        let sheet = |typed: &Option<PathBuf>| {
            let Some(typed) = typed else {
                let name = format!("sheet-{}.jpg", &plan.signature[..8]);
                return Ok((workspace.home.private("views")?.join(name), Format::Jpeg));
            };
            let format = Format::from_path(typed).filter(|format| format.is_writable());
            let format = format.ok_or_else(|| {
                Error::usage("--sheet takes a picture's name.").hint("Such as: --sheet sheet.jpg")
            })?;
            Ok((place(typed)?, format))
        };
        Ok(Self {
            report: job.report.as_deref().map(place).transpose()?,
            sheet: job
                .sheet
                .as_ref()
                .filter(|typed| typed.is_some() || !job.dry_run)
                .map(sheet)
                .transpose()?,
        })
    }

    /// Writes the files that were asked for. The sheet shows all that miss a rule and fit, then a spread of the rest.
    pub fn write(&self, workspace: &Workspace, ledger: &Ledger, summary: &mut Summary) {
        summary.review_error = self.try_writing(workspace, ledger, summary).err();
    }

    fn try_writing(&self, workspace: &Workspace, ledger: &Ledger, summary: &mut Summary) -> Result<()> {
        if let Some(path) = &self.report {
            let lines = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
                super::table::csv(&summary.rows)
            } else {
                summary.rows.iter().map(|row| format!("{}\n", serde_json::json!(row))).collect()
            };
            store(workspace, path, lines.as_bytes(), ledger)?;
            summary.report = Some(path.clone());
        }
        let spread = summary.fine().step_by(summary.fine().count().div_ceil(TILES).max(1));
        let shown: Vec<&Row> = summary.missed().chain(spread).take(TILES).collect();
        if let Some((path, format)) =
            self.sheet.as_ref().filter(|_| !shown.is_empty() && !summary.was_stopped())
        {
            store(workspace, path, &contact_sheet(workspace, &shown, *format)?, ledger)?;
            summary.sheet = Some(path.clone());
        }
        Ok(())
    }
}

/// Writes a file, and records it so that the next run may replace it.
fn store(workspace: &Workspace, path: &Path, bytes: &[u8], ledger: &Ledger) -> Result<()> {
    ledger.append(&Entry { outputs: vec![ledger.output(path, bytes)], ..Entry::default() })?;
    workspace.notify_all(paths::store(path, bytes, Durability::Cached)?);
    Ok(())
}

fn contact_sheet(workspace: &Workspace, rows: &[&Row], format: Format) -> Result<Vec<u8>> {
    let layout = Layout::new(rows.len(), 4.0 / 3.0, 2);
    let tile = |row: &&Row| {
        let path = &row.output.clone().unwrap_or_default().0;
        let decoded = Input::read(workspace, path)?.decode(&workspace.read_options())?;
        let picture = thumbnail(decoded.pixels.as_ref(), &decoded.info.space, layout.room())?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Tile { picture, caption: [name].into_iter().chain(row.missed.first().cloned()).collect() })
    };
    // A few at a time, since each is decoded whole.
    let tiles = rows
        .chunks(rayon::current_num_threads())
        .map(|few| few.par_iter().map(tile).collect::<Result<Vec<_>>>());
    let picture = layout.draw(&tiles.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect::<Vec<_>>());
    let info = Info::plain(format, picture.width(), picture.height());
    Ok(write::encode(&picture.into_source(), &info, &write::Options { format, ..Default::default() })?.bytes)
}
