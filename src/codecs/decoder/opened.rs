//! A file whose header has been read, and the steps from there to pixels that all formats share.

use std::sync::Arc;

use super::animation::{Animation, Frame, Frames};
use super::bands::Bands;
use super::errors::{cut_short, guarded};
use super::header::Header;
use super::options::Options;
use super::stored::{StoredPixels, partial};
use super::stream::Stream;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::{Notice, Notices};
use crate::codecs::{Format, Info};
use crate::pixels::turn::Turn;
use crate::pixels::{Source, gather};

/// A smaller picture is decoded whole even if it could stream, so that its damage is known at once.
const STREAMED_PIXELS: usize = 1_000_000;

pub struct Decoded {
    pub pixels: Source,
    pub info: Info,
    pub notices: Vec<Notice>,
}

enum Body {
    Still(Box<dyn FnOnce() -> Result<StoredPixels>>),
    Banded(Bands),
    Moving(Box<dyn FnOnce() -> Result<Frames>>),
}

pub struct Opened {
    pub header: Header,
    body: Body,
    /// What the decoder finds out only as it makes the pixels.
    pub late_notices: Notices,
}

impl Opened {
    pub fn still(header: Header, scan: impl FnOnce() -> Result<StoredPixels> + 'static) -> Self {
        Self { header, body: Body::Still(Box::new(scan)), late_notices: Notices::default() }
    }

    pub fn banded(header: Header, bands: Bands) -> Self {
        Self { header, body: Body::Banded(bands), late_notices: Notices::default() }
    }

    pub fn moving(header: Header, frames: impl FnOnce() -> Result<Frames> + 'static) -> Self {
        Self { header, body: Body::Moving(Box::new(frames)), late_notices: Notices::default() }
    }

    /// The stored pixels of the frame at `index`. A file of pages has chosen its page already.
    pub fn scan(self, index: usize) -> Result<StoredPixels> {
        match self.body {
            Body::Still(scan) => scan(),
            Body::Banded(bands) => bands.whole(),
            Body::Moving(frames) => {
                let last = frames()?.take(index + 1).try_fold(None, |_, frame| frame.map(Some))?;
                Ok(last.ok_or_else(|| cut_short(self.header.format))?.0)
            }
        }
    }

    pub fn decode(self, options: &Options) -> Result<Decoded> {
        let mut header = self.header.clone();
        let late_notices = self.late_notices.clone();
        let index = options.frame_index(header.frames)?;
        if header.plays.is_some() {
            check_length(&header, index as u32 + 1, options)?;
        }
        let (pixels, decoded) = self.pixels(index, options)?;
        (header.width, header.height) = (pixels.shape().width, pixels.shape().height);

        let mut notices = std::mem::take(&mut header.notices);
        notices.extend(late_notices.take());
        notices.extend(partial(decoded));
        notices.extend(header.colours.notice.clone());
        if options.frame.is_none() && header.format != Format::Ico {
            notices.extend(header.frames_notice());
        }
        Ok(Decoded { pixels: header.turn.apply(pixels)?, info: header.info(), notices })
    }

    /// The frame at `index` in the header's colours, and the share of it that is known to be in the file.
    fn pixels(self, index: usize, options: &Options) -> Result<(Source, f64)> {
        let Header { format, turn, .. } = self.header;
        let colours = self.header.colours.clone();
        let opaque = if let Body::Banded(bands) = &self.body { bands.opaque()? } else { None };
        let may_stream = options.once && turn == Turn::NONE;
        let StoredPixels { mut picture, decoded } = match (opaque, self.body) {
            (Some(opaque), _) => opaque,
            (None, Body::Banded(bands))
                if may_stream && bands.shape.pixels() >= STREAMED_PIXELS && !bands.are_few() =>
            {
                return Ok((Arc::new(Stream::new(format, bands, colours)?), 1.0));
            }
            (None, body) => Self { body, ..self }.scan(index)?,
        };
        if picture.shape().alpha && picture.is_opaque() {
            let is_16_bit = picture.shape().is_16_bit;
            picture = picture.convert(false, is_16_bit);
        }
        colours.apply(&mut picture);
        Ok((picture.into_source(), decoded))
    }

    pub fn animation(self, options: &Options) -> Result<Animation> {
        let Self { header, body: Body::Moving(frames), .. } = self else {
            return Err(Error::internal("a still picture was read as an animation"));
        };
        check_length(&header, header.frames, options)?;
        let mut stored = frames()?.take(header.frames as usize);
        let plays = header.plays.unwrap_or(1);
        let mut next = move || {
            let Some((StoredPixels { mut picture, .. }, delay)) = stored.next().transpose()? else {
                return Ok(None);
            };
            header.colours.apply(&mut picture);
            let upright = gather(&header.turn.apply(picture.into_source())?)?;
            Ok(Some(Frame { picture: Arc::unwrap_or_clone(upright), delay }))
        };
        let frames = std::iter::from_fn(move || guarded(header.format, &mut next).transpose());
        Ok(Animation { plays, frames: Box::new(frames) })
    }
}

/// Refuses to composite `count` frames when a tiny file could keep the program busy for hours.
fn check_length(header: &Header, count: u32, options: &Options) -> Result<()> {
    let Header { width, height, .. } = *header;
    if count > limits::FRAMES {
        return Err(Error::limit(format!("{count} frames are over the limit of {}.", limits::FRAMES))
            .hint("Take an earlier frame as a still with --frame N."));
    }
    let needed = (u64::from(width) * u64::from(height) * u64::from(count)).div_ceil(limits::ANIMATION_STILLS);
    if needed > options.limit.0 {
        let megapixels = needed.div_ceil(1_000_000);
        return Err(Error::limit(format!("{count} frames of {width}x{height} are over the pixel limit."))
            .hint(format!("Take one with --frame N, or raise the limit with --max-pixels {megapixels}MP")));
    }
    Ok(())
}
