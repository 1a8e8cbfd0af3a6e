//! A document as the bytes of one file: a still, an animation or pages, with the source's own
//! compressed data where that can be kept.

use super::document::{Document, Extent, Frames, History};
use super::geometry::mapping;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::limits::{self, PixelLimit};
use crate::codecs::write::{self, Encoded, Options, Page};
use crate::codecs::{Format, Info, read};
use crate::host::OpContext;
use crate::pixels::{Picture, Shape, Source, resample};
use crate::render::{Canvas, FrameReplay, only_turn};

impl Document<'_> {
    /// So much of the document as `extent` says, at the size of `shape`.
    pub(super) fn encode(&self, extent: Extent, shape: Shape, options: &Options) -> Result<Encoded> {
        let Some(history) = self.history() else { return self.compress(extent, shape, options) };
        let mapping = mapping(history.resolved, self.info, self.pixels.shape(), history.context);
        let options = Options { mapping, ..options.clone() };
        let steps = if extent == Extent::Pages { history.typed } else { history.resolved };
        // One frame that was picked out of several is a new picture, whatever its steps.
        let is_whole = extent != Extent::Still || self.info.frames == 1 || self.info.format == Format::Ico;
        let compress = |options: &Options| self.compress(extent, shape, options);
        if is_whole && shape == self.pixels.shape() && steps.iter().all(|step| step.calls.is_empty()) {
            write::rewrite(history.source, self.info, &options, compress)
        } else {
            compress(&options)
        }
    }

    fn compress(&self, extent: Extent, shape: Shape, options: &Options) -> Result<Encoded> {
        match (extent, self.frames) {
            (Extent::Animation, Frames::Given(start)) => {
                let edit = |frame: Picture| resized(&frame.into_source(), shape);
                write::encode_animation(shape, start, edit, self.info, options)
            }
            (Extent::Animation, Frames::Edited(history)) => self.animation(history, shape, options),
            (Extent::Pages, Frames::Edited(history)) => self.pages(history, shape, options),
            _ => self.still(shape, options),
        }
    }

    fn still(&self, shape: Shape, options: &Options) -> Result<Encoded> {
        if let Some(history) = self.history().filter(|_| shape == self.pixels.shape())
            && let Some(turn) = only_turn(history.resolved)
            && let Some(kept) = write::keep_jpeg(history.source, turn, self.info, options)?
        {
            return Ok(kept);
        }
        write::encode(&resized(&self.pixels, shape)?, self.info, options)
    }

    fn animation(&self, history: History, shape: Shape, options: &Options) -> Result<Encoded> {
        if let Some(step) = self.unrepeatable_step() {
            let message = format!(
                "{step} was worked out from what the first frame shows, so it cannot be replayed on the others."
            );
            return Err(Error::new(Code::NotReplayable, message)
                .hint("Undo that step, or save the first frame as PNG, or open one frame with --frame 1"));
        }
        let replay = FrameReplay::new(history.resolved, history.context);
        let edit = |frame: Picture| {
            history.context.host.monitor().check()?;
            let edited = replay.edit(frame)?;
            if edited.shape().bounds() != self.pixels.shape().bounds() {
                return Err(Error::new(Code::NotReplayable, "The steps give the frames different sizes.")
                    .hint("Use a --crop with fixed numbers, or open one frame with --frame 1"));
            }
            resized(&edited, shape)
        };
        let start = || read::animation(history.source, &history.reading);
        write::encode_animation(shape, start, edit, self.info, options)
    }

    fn pages(&self, history: History, shape: Shape, options: &Options) -> Result<Encoded> {
        let scale = f64::from(shape.width) / f64::from(self.pixels.shape().width);
        let first = Page {
            pixels: resized(&self.pixels, shape)?,
            origin: self.info.clone(),
            mapping: options.mapping,
        };
        let pixels_of = |info: &Info| u64::from(info.width) * u64::from(info.height);
        let mut pixels_so_far = pixels_of(self.info);
        let mut warnings = Vec::new();
        let others = (2..=self.info.frames).map(|number| {
            history.context.host.monitor().check()?;
            let reading = read::Options { frame: Some(number), ..history.reading };
            let decoded = read::decode(history.source, &reading);
            let page = decoded.and_then(|mut decoded| {
                pixels_so_far += pixels_of(&decoded.info);
                // The pages to come are taken to be like those so far, so that too many are refused at once.
                check_pages(pixels_so_far / u64::from(number), self.info.frames, reading.limit)?;
                warnings.extend(decoded.notices.drain(..).filter(|notice| notice.is_warning()));
                edited_page(decoded, history, scale)
            });
            page.map_err(|error| error.within(format!("Page {number}")))
        });
        let mut encoded = write::encode_pages(std::iter::once(Ok(first)).chain(others), options)?;
        encoded.notices.extend(warnings);
        Ok(encoded)
    }
}

/// A tiny file can list so many large pages that they would keep the program busy for hours.
fn check_pages(pixels_each: u64, count: u32, limit: PixelLimit) -> Result<()> {
    let needed = (pixels_each * u64::from(count)).div_ceil(limits::ANIMATION_STILLS);
    if needed <= limit.0 {
        return Ok(());
    }
    let megapixels = needed.div_ceil(1_000_000);
    Err(Error::limit(format!("{count} pages of this size are over the pixel limit."))
        .hint(format!("Take one with --frame N, or raise the limit with --max-pixels {megapixels}MP")))
}

/// Pages differ in size and content, so each gets the steps as a file of its own would.
fn edited_page(
    read::Decoded { pixels, info, .. }: read::Decoded,
    history: History,
    scale: f64,
) -> Result<Page> {
    let context = OpContext::new(info.space.clone(), history.context.host, history.context.store);
    let mut canvas = Canvas::new(pixels);
    history.typed.iter().try_for_each(|step| canvas.replay_on_frame(step, &context))?;
    let edited = canvas.picture();
    let shape = edited.shape().scaled(scale);
    context.check_size(shape.width.into(), shape.height.into())?;
    let mapping = mapping(history.typed, &info, edited.shape(), &context);
    Ok(Page { pixels: resized(&edited, shape)?, origin: info, mapping })
}

fn resized(pixels: &Source, shape: Shape) -> Result<Source> {
    if pixels.shape().bounds() == shape.bounds() {
        return Ok(pixels.clone());
    }
    let resample = || Ok(resample::resize(pixels.as_ref(), shape.width, shape.height)?.into_source());
    pixels.redrawn(shape.width, shape.height).unwrap_or_else(resample)
}
