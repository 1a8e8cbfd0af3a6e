//! `history --html`: the steps as one web page.

use std::path::Path;

use crate::analysis::stats::Stats;
use crate::analysis::views;
use crate::analysis::views::page::Stage;
use crate::base::code::NoticeCode;
use crate::base::disk::{Durability, describe_bytes};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::commands::{Context, Report, paths, state};
use crate::pixels::gather;
use crate::render::Canvas;
use crate::session::Session;

/// Writes the page to `typed`, which may be `-`, and says so in `report`.
pub fn write(context: &Context, session: &Session, typed: &Path, report: &mut Report) -> Result<()> {
    let path = (typed != "-").then(|| context.output_path(typed)).transpose()?;
    path.iter().try_for_each(|path| context.check_overwrite(path))?;
    let html = views::page::render(session.name(), &stages(session)?);
    let place = path.as_deref().unwrap_or(typed);
    report.line(format!("Page: {} ({})", place.display(), describe_bytes(html.len() as u64)));
    report.set_path("path", place);
    report.set("bytes", html.len());
    match &path {
        Some(path) => report.notices.extend(paths::store(path, html.as_bytes(), Durability::Synced)?),
        None => report.output = Some(html.into()),
    }
    let message =
        "The page shows the original, with anything that a step cropped or redacted. Share it with care.";
    report.notices.push(Notice::warning(NoticeCode::ShowsOriginal, message));
    Ok(())
}

fn stages(session: &Session) -> Result<Vec<Stage>> {
    let steps = session.steps();
    let op_context = session.op_context();
    // A long history gets smaller pictures, so that the page stays small enough to send.
    let side = if steps.len() <= 30 { 1024 } else { 480 };
    let stage = |canvas: &mut Canvas, title: String, operations: String, stats: &Stats| -> Result<Stage> {
        let picture = gather(&canvas.picture())?;
        canvas.set_picture(picture.clone());
        let jpeg = views::jpeg(&views::thumbnail(picture.as_ref(), session.space(), (side, side))?)?;
        Ok(Stage { title, operations, stats: state::stats_summary(stats), jpeg })
    };
    let mut canvas = Canvas::new(session.picture_after(&[])?);
    let mut stages =
        vec![stage(&mut canvas, "Original".into(), String::new(), &session.record().origin.stats)?];
    for step in steps {
        canvas.perform(&step.resolved, &op_context)?;
        stages.push(stage(
            &mut canvas,
            format!("Step {}", step.number),
            step.typed.to_string(),
            &step.stats,
        )?);
    }
    Ok(stages)
}
