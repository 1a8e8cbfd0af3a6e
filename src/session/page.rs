//! A session's steps as one web page.

use super::Session;
use crate::analysis::stats::Stats;
use crate::analysis::views;
use crate::analysis::views::page::Stage;
use crate::base::error::Result;
use crate::pixels::gather;
use crate::render::Canvas;

const MAX_SIDE: f64 = 1024.0;
const MIN_SIDE: f64 = 240.0;
/// The steps' pictures together have about the pixels of one this long, so that the page can be sent.
const SIDE_OF_ALL: f64 = 3000.0;
const QUALITY: u8 = 80;

impl Session<'_> {
    /// One self-contained page with the picture after each step.
    pub fn web_page(&self) -> Result<String> {
        Ok(views::page::render(self.name(), &stages(self)?))
    }
}

fn stages(session: &Session) -> Result<Vec<Stage>> {
    let steps = session.steps();
    let op_context = session.op_context();
    // The first and the last picture are compared at full size. The more there are between, the smaller they are.
    let between = (SIDE_OF_ALL / (steps.len() as f64).sqrt()).clamp(MIN_SIDE, MAX_SIDE);
    let stage = |canvas: &mut Canvas,
                 side: f64,
                 title: String,
                 operations: String,
                 stats: &Stats|
     -> Result<Stage> {
        let picture = gather(&canvas.picture())?;
        canvas.set_picture(picture.clone());
        let view = views::thumbnail(picture.as_ref(), session.space(), (side as u32, side as u32))?;
        Ok(Stage { title, operations, stats: stats.summary(), jpeg: views::compact_jpeg(&view, QUALITY)? })
    };
    let mut canvas = Canvas::new(session.picture_after(&[])?);
    let mut stages =
        vec![stage(&mut canvas, MAX_SIDE, "Original".into(), String::new(), &session.record().origin.stats)?];
    for (count, step) in (1..).zip(&steps) {
        canvas.perform(&step.resolved, &op_context)?;
        stages.push(stage(
            &mut canvas,
            if count == steps.len() { MAX_SIDE } else { between },
            format!("Step {}", step.number),
            step.typed.to_string(),
            &step.stats,
        )?);
    }
    Ok(stages)
}
