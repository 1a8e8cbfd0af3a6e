//! A session's steps as one web page.

use super::Session;
use crate::analysis::stats::Stats;
use crate::analysis::views;
use crate::analysis::views::page::Stage;
use crate::base::error::Result;
use crate::pixels::gather;
use crate::render::Canvas;

impl Session<'_> {
    /// One self-contained page with the picture after each step.
    pub fn web_page(&self) -> Result<String> {
        Ok(views::page::render(self.name(), &stages(self)?))
    }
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
        Ok(Stage { title, operations, stats: stats.summary(), jpeg })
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
