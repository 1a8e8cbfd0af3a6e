//! Animated GIF, WebP and PNG, written a frame at a time.

use std::sync::Arc;
use std::time::Duration;

use super::plan::{EmbeddedMetadata, Plan};
use super::{Encoded, Options, gif, perceptual, png, quality, webp};
use crate::base::error::Result;
use crate::codecs::read::{Animation, Frame};
use crate::codecs::{Format, Info};
use crate::pixels::{Picture, Shape, Source, gather};

/// An animation as GIF, PNG or else WebP. `start` gives the frames from the first, once for each quality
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
        // A GIF's shortest delays ask for the viewer's default, not for speed.
        let is_default =
            origin.format == Format::Gif && options.format == Format::Gif && delay.as_millis() <= 10;
        let delay = if is_default { Duration::ZERO } else { delay };
        let converted = gather(&plan.convert(&edit(picture)?))?;
        Ok(Frame { picture: Arc::unwrap_or_clone(converted).convert(true, plan.shape.is_16_bit), delay })
    };
    let mut remarks = Vec::new();
    let mut wanted = options.quality_for(origin);
    if options.auto_quality
        && wanted.is_some()
        && let Some(first) = start()?.frames.next()
    {
        let trial = |sample: &Source, quality| {
            webp::encode(sample, Some(quality), options, &EmbeddedMetadata::default())
        };
        wanted = perceptual::lowest_quality(&prepare(first)?.picture.into_source(), trial, &mut remarks)?
            .or(wanted);
    }
    let pixels = shape.pixels() * origin.frames as usize;
    let mut encoded = quality::within_cap(wanted, pixels, options, |quality| {
        let Animation { plays, frames } = start()?;
        let frames = frames.map(prepare);
        match options.format {
            Format::Gif => gif::animate(shape, plays, frames, options, &mut remarks),
            Format::Png => {
                let file =
                    png::animate(plan.shape, plays, frames, options.palette, &plan.embedded, &mut remarks)?;
                if options.optimize { png::optimized(&file) } else { Ok(file) }
            }
            _ => webp::animate(shape, plays, frames, quality, options, &plan.embedded),
        }
    })?;
    encoded.notices.splice(..0, plan.into_notices().into_iter().chain(remarks));
    Ok(encoded)
}
