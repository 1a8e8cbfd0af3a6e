//! Animated GIF and WebP, written a frame at a time.

use std::sync::Arc;

use super::plan::Plan;
use super::{Encoded, Options, gif, webp, within_cap};
use crate::base::error::Result;
use crate::codecs::read::{Animation, Frame};
use crate::codecs::{Format, Info};
use crate::pixels::{Picture, Rect, Shape, Source, gather};

/// An animation as GIF or else WebP. `start` gives the frames from the first, once for each quality
/// that is tried, and `edit` makes of each a picture with the size of `shape`.
pub fn encode_animation(
    shape: Shape,
    start: impl Fn() -> Result<Animation>,
    edit: impl Fn(Picture) -> Result<Source>,
    origin: &Info,
    options: &Options,
) -> Result<Encoded> {
    let plan = Plan::new(shape, origin, options)?;
    let prepare = |frame: Result<Frame>| {
        let Frame { picture, delay } = frame?;
        let converted = gather(&plan.convert(&edit(picture)?))?;
        Ok(Frame { picture: Arc::unwrap_or_clone(converted).convert(true, false), delay })
    };
    let mut remarks = Vec::new();
    let mut encoded = within_cap(origin, options, |quality| {
        let Animation { plays, frames } = start()?;
        let frames = frames.map(prepare);
        match options.format {
            Format::Gif => gif::animate(shape, plays, frames, options, &mut remarks),
            _ => webp::animate(shape, plays, frames, quality, &plan.labels),
        }
    })?;
    encoded.notices.splice(..0, plan.into_notices().into_iter().chain(remarks));
    Ok(encoded)
}

/// The box around what differs between two RGBA frames; one pixel if nothing does.
pub fn changed(before: &Picture, after: &Picture) -> Rect {
    let span = |y: u32| {
        let pairs = || before.row(y).chunks_exact(4).zip(after.row(y).chunks_exact(4));
        let (left, right) = (pairs().position(|(a, b)| a != b)?, pairs().rposition(|(a, b)| a != b)?);
        Some(Rect::between(left as u32, y, right as u32 + 1, y + 1))
    };
    (0..after.height()).filter_map(span).reduce(Rect::union).unwrap_or(Rect::between(0, 0, 1, 1))
}
