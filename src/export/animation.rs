//! Replays the steps on every frame of an animation, with the values resolved on the first.

use std::cell::OnceCell;

use super::Document;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::write::{self, Encoded, Options};
use crate::codecs::{Format, read};
use crate::pixels::{Picture, Shape, Source};
use crate::render::Canvas;

/// Whether a file in `format` gets every frame; `frame` is the one that was asked for, if any.
pub fn is_kept(document: &Document, frame: Option<u32>, format: Format) -> bool {
    document.info.animated && frame.is_none() && matches!(format, Format::Gif | Format::Webp)
}

/// The warning for a file that gets only the first of several frames or pages.
pub fn loss(document: &Document, frame: Option<u32>, format: Format) -> Option<Notice> {
    let info = document.info;
    let count = document.info.frames;
    // An icon's further pictures are the same one at other sizes.
    if count == 1 || frame.is_some() || info.format == Format::Ico || is_kept(document, frame, format) {
        return None;
    }
    let message = if info.animated {
        format!(
            "Only the first of the animation's {count} frames was saved. To keep them all, save as GIF or WebP."
        )
    } else {
        format!("Only the first of {count} pages was saved. For another, open the source with --frame N.")
    };
    Some(Notice::warning(NoticeCode::FramesDropped, message))
}

/// The whole animation at the size of `shape`.
pub fn encode(document: &Document, shape: Shape, options: &Options) -> Result<Encoded> {
    if let Some(step) = document.steps.iter().find(|step| step.is_tied_to_picture()) {
        let message = format!(
            "{step} was worked out from what the first frame shows, so it cannot be replayed on the others."
        );
        return Err(Error::new(Code::NotReplayable, message)
            .hint("Undo that step, or save the first frame as PNG, or open one frame with --frame 1"));
    }
    let op_context = document.op_context.quiet();
    let reading = document.op_context.read_options();
    let began_opaque = OnceCell::new();
    let replay = |frame: Picture| -> Result<Source> {
        // The steps met an opaque first frame without alpha, and some fill new areas according to that.
        let opaque = frame.is_opaque();
        let is_16_bit = frame.shape().is_16_bit;
        let frame = frame.convert(!(*began_opaque.get_or_init(|| opaque) && opaque), is_16_bit);
        let mut canvas = Canvas::new(frame.into_source());
        document.steps.iter().try_for_each(|step| canvas.replay_on_frame(step, &op_context))?;
        let edited = canvas.picture();
        let wanted = document.pixels.shape();
        if edited.shape().bounds() != wanted.bounds() {
            return Err(Error::new(Code::NotReplayable, "The steps give the frames different sizes.")
                .hint("Use a --crop with fixed numbers, or save the first frame as PNG."));
        }
        super::resized(&edited, shape)
    };
    write::encode_animation(
        shape,
        || read::animation(document.source, &reading),
        replay,
        document.info,
        options,
    )
}
