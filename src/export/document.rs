//! What is saved: a picture, its metadata, and its further frames or pages.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::{Format, Info, read};
use crate::host::OpContext;
use crate::pixels::Source;
use crate::step::StepSpec;

#[derive(Clone)]
pub struct Document<'a> {
    /// The picture, or its first frame.
    pub pixels: Source,
    /// Its colour space and metadata, and how many frames it has.
    pub info: &'a Info,
    pub frames: Frames<'a>,
}

/// Where a document's frames come from.
#[derive(Clone, Copy)]
pub enum Frames<'a> {
    /// There is only the one.
    Single,
    /// Gives finished frames of one size, from the first. It is called once for each encoding.
    Given(&'a dyn Fn() -> Result<read::Animation>),
    /// Those of a file, with steps made on each.
    Edited(History<'a>),
}

/// How a picture came from a file.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub source: &'a read::Bytes,
    pub reading: read::Options,
    /// The steps as they were resolved on the first frame, which an animation replays.
    pub resolved: &'a [StepSpec],
    /// The steps as they were asked for, which each page resolves for itself.
    pub typed: &'a [StepSpec],
    pub context: &'a OpContext<'a>,
}

/// How much of a document a file gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// The one picture that there is, or that was asked for.
    Still,
    Animation,
    Pages,
    /// The first of several.
    FirstOnly,
}

impl<'a> Document<'a> {
    pub(super) fn history(&self) -> Option<History<'a>> {
        match self.frames {
            Frames::Edited(history) => Some(history),
            _ => None,
        }
    }

    /// Whether this is an SVG or a PDF page with no steps, which is drawn afresh at each size.
    pub(super) fn is_drawing(&self) -> bool {
        self.info.format.is_vector() && self.history().is_some_and(|history| history.resolved.is_empty())
    }

    /// `frame` is the one that was asked for, if any.
    pub(super) fn extent(&self, frame: Option<u32>, format: Format) -> Extent {
        let info = self.info;
        // An icon's further pictures are the same one at other sizes.
        if info.frames == 1 || frame.is_some() || info.format == Format::Ico {
            return Extent::Still;
        }
        // PNG and TIFF are as often stills, so there a step that cannot be repeated is no error.
        let repeatable = self.unrepeatable_step().is_none();
        match format {
            Format::Png if info.animated && repeatable => Extent::Animation,
            Format::Gif | Format::Webp if info.animated => Extent::Animation,
            Format::Tiff if !info.animated && repeatable => Extent::Pages,
            _ => Extent::FirstOnly,
        }
    }

    /// A step that holds what a model made of an animation's first frame, or that each page would pay for.
    pub(super) fn unrepeatable_step(&self) -> Option<&'a StepSpec> {
        let history = self.history()?;
        if self.info.animated {
            history.resolved.iter().find(|step| step.is_tied_to_picture())
        } else {
            history.typed.iter().find(|step| step.service_calls() > 0)
        }
    }

    /// The warning for [`Extent::FirstOnly`].
    pub(super) fn frames_dropped(&self) -> Notice {
        let count = self.info.frames;
        let (all, formats) = if self.info.animated {
            (format!("the animation's {count} frames"), "GIF, WebP or PNG")
        } else {
            (format!("{count} pages"), "TIFF")
        };
        let advice = match self.unrepeatable_step() {
            Some(step) => format!("{step} cannot be repeated on the others."),
            None => format!("To keep them all, save as {formats}; for another, use --frame N."),
        };
        Notice::warning(NoticeCode::FramesDropped, format!("Only the first of {all} was saved. {advice}"))
    }
}
