//! The report and the contact sheet that a batch writes for review.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Arguments;
use super::ledger::{Entry, Ledger};
use super::plan::Plan;
use super::row::Row;
use crate::analysis::views::sheet::{Layout, Tile};
use crate::analysis::views::thumbnail;
use crate::base::disk::Durability;
use crate::base::error::{Error, Result};
use crate::codecs::{Format, Info, write};
use crate::commands::input::Input;
use crate::commands::{Context, Report, paths};
use crate::host::Host;

const TILES: usize = 48;

/// Where the report and the contact sheet go.
pub struct ReviewFiles {
    report: Option<PathBuf>,
    sheet: Option<(PathBuf, Format)>,
}

impl ReviewFiles {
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
                let name = format!("sheet-{}.jpg", &plan.job[..8]);
                return Ok((context.home.private("views")?.join(name), Format::Jpeg));
            };
            let format = Format::from_path(typed).filter(|format| format.is_writable());
            let format = format.ok_or_else(|| {
                Error::usage("--sheet takes a picture's name.").hint("Such as: --sheet sheet.jpg")
            })?;
            Ok((place(typed)?, format))
        };
        Ok(Self {
            report: arguments.report.as_deref().map(place).transpose()?,
            sheet: arguments
                .sheet
                .as_ref()
                .filter(|typed| typed.is_some() || !arguments.dry_run)
                .map(sheet)
                .transpose()?,
        })
    }

    pub fn has_report(&self) -> bool {
        self.report.is_some()
    }

    /// Writes the papers that were asked for. The sheet shows all of `missed` that fit, then a spread of `fine`.
    pub fn write(
        &self,
        context: &Context,
        rows: &[Row],
        [missed, fine]: [&[&Row]; 2],
        ledger: &Ledger,
        report: &mut Report,
    ) -> Result<()> {
        if let Some(path) = &self.report {
            let lines: String = rows.iter().map(|row| format!("{}\n", row.to_json())).collect();
            file(report, "report", path, lines.as_bytes(), ledger)?;
        }
        let shown: Vec<&Row> = missed
            .iter()
            .chain(fine.iter().step_by(fine.len().div_ceil(TILES).max(1)))
            .take(TILES)
            .copied()
            .collect();
        if let Some((path, format)) = self.sheet.as_ref().filter(|_| !shown.is_empty()) {
            file(report, "sheet", path, &contact_sheet(context, &shown, *format)?, ledger)?;
            report.picture = Some(path.clone());
        }
        Ok(())
    }
}

/// Writes one of the papers, and records it so that the next run may replace it.
fn file(report: &mut Report, name: &str, path: &Path, bytes: &[u8], ledger: &Ledger) -> Result<()> {
    ledger.append(&Entry { outputs: vec![ledger.output(path, bytes)], ..Entry::default() })?;
    report.notices.extend(paths::store(path, bytes, Durability::Cached)?);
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
