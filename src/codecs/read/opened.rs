//! A file whose header has been read, and the steps from there to pixels that all formats share.

use super::animation::{Animation, Frame, Frames};
use super::colour::{Colours, Model};
use super::{Decoded, Options, cut_short, guarded};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::codecs::metadata::Metadata;
use crate::codecs::{Format, Info};
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, gather};

#[derive(Clone)]
pub struct Header {
    pub format: Format,
    /// The size as stored, before `turn`.
    pub width: u32,
    pub height: u32,
    pub colours: Colours,
    pub frames: u32,
    /// How often an animation plays, 0 for ever; none for pages and stills.
    pub plays: Option<u32>,
    pub turn: Turn,
    pub metadata: Metadata,
    pub notices: Vec<Notice>,
}

impl Header {
    /// An upright sRGB still with no metadata.
    pub fn plain(format: Format, width: u32, height: u32) -> Self {
        Self {
            format,
            width,
            height,
            colours: Colours::new(None, Model::Rgb),
            frames: 1,
            plays: None,
            turn: Turn::NONE,
            metadata: Metadata::default(),
            notices: Vec::new(),
        }
    }

    /// With `metadata`, and turned as its orientation says.
    pub fn oriented_by(self, metadata: Metadata) -> Self {
        Self { turn: metadata.orientation(), metadata, ..self }
    }

    /// An animation with so many `whole` frames, in a file that may be `cut` short after them.
    pub fn animated(mut self, whole: u32, plays: u32, cut: bool) -> Self {
        if cut && whole > 0 {
            let message =
                format!("The file is truncated or damaged: whatever followed frame {whole} is lost.");
            self.notices.push(Notice::warning(NoticeCode::Truncated, message));
        }
        Self { frames: whole.max(1), plays: Some(plays), ..self }
    }

    pub fn info(self) -> Info {
        let (width, height) =
            if self.turn.transpose { (self.height, self.width) } else { (self.width, self.height) };
        Info {
            grey: self.colours.model == Model::Grey,
            space: self.colours.space,
            frames: self.frames,
            animated: self.plays.is_some() && self.frames > 1,
            turn: self.turn,
            metadata: Metadata {
                dpi: self.metadata.dpi.or_else(|| self.metadata.exif_dpi()),
                ..self.metadata
            },
            ..Info::plain(self.format, width, height)
        }
    }

    fn frames_notice(&self) -> Option<Notice> {
        let count = self.frames;
        let format = self.format;
        let (code, message) = match self.plays {
            _ if count == 1 => return None,
            Some(_) => (
                NoticeCode::Animation,
                format!(
                    "This animation has {count} frames and the first is shown. Saving as GIF or WebP edits \
                     them all; open it with --frame N for a still of one."
                ),
            ),
            None => (
                NoticeCode::Pages,
                format!(
                    "This {format} has {count} pages and only the first is used. For another, add --frame N."
                ),
            ),
        };
        Some(Notice::note(code, message))
    }
}

/// Stored pixels, before colour management and turning.
pub struct Scan {
    pub picture: Picture,
    /// The share of the picture that the file held, from 0 to 1.
    pub decoded: f64,
}

impl From<Picture> for Scan {
    fn from(picture: Picture) -> Self {
        Self { picture, decoded: 1.0 }
    }
}

/// Refuses a picture of which less than half could be decoded.
pub fn require_most(format: Format, decoded: f64) -> Result<()> {
    if decoded >= 0.5 {
        return Ok(());
    }
    let message = format!("The {format} file is truncated or damaged: most of it cannot be decoded.");
    Err(Error { message, ..cut_short(format) })
}

/// The warning for a picture of which some could not be decoded.
pub fn partial(decoded: f64) -> Option<Notice> {
    let percent = (decoded * 100.0).floor();
    let message = format!("The file is truncated or damaged: only {percent}% of it could be decoded.");
    (decoded < 1.0).then(|| Notice::warning(NoticeCode::Truncated, message))
}

enum Body {
    Still(Box<dyn FnOnce() -> Result<Scan>>),
    Moving(Box<dyn FnOnce() -> Result<Frames>>),
}

pub struct Opened {
    pub header: Header,
    body: Body,
}

impl Opened {
    pub fn still(header: Header, scan: impl FnOnce() -> Result<Scan> + 'static) -> Self {
        Self { header, body: Body::Still(Box::new(scan)) }
    }

    pub fn moving(header: Header, frames: impl FnOnce() -> Result<Frames> + 'static) -> Self {
        Self { header, body: Body::Moving(Box::new(frames)) }
    }

    /// The stored pixels of the frame at `index`. A file of pages has chosen its page already.
    pub fn scan(self, index: usize) -> Result<Scan> {
        match self.body {
            Body::Still(scan) => scan(),
            Body::Moving(frames) => {
                let last = frames()?.take(index + 1).try_fold(None, |_, frame| frame.map(Some))?;
                Ok(last.ok_or_else(|| cut_short(self.header.format))?.0)
            }
        }
    }

    pub fn decode(self, options: &Options) -> Result<Decoded> {
        let mut header = self.header.clone();
        let index = options.frame_index(header.frames)?;
        if header.plays.is_some() {
            check_length(&header, index as u32 + 1, options)?;
        }
        let Scan { mut picture, decoded } = self.scan(index)?;
        if picture.shape().alpha && picture.is_opaque() {
            let is_16_bit = picture.shape().is_16_bit;
            picture = picture.convert(false, is_16_bit);
        }
        header.colours.apply(&mut picture);
        (header.width, header.height) = (picture.width(), picture.height());

        let mut notices = std::mem::take(&mut header.notices);
        notices.extend(partial(decoded));
        notices.extend(header.colours.notice.clone());
        if options.frame.is_none() && header.format != Format::Ico {
            notices.extend(header.frames_notice());
        }
        Ok(Decoded { pixels: header.turn.apply(picture.into_source())?, info: header.info(), notices })
    }

    pub fn animation(self, options: &Options) -> Result<Animation> {
        let Self { header, body: Body::Moving(frames) } = self else {
            return Err(Error::internal("a still picture was read as an animation"));
        };
        check_length(&header, header.frames, options)?;
        let mut stored = frames()?.take(header.frames as usize);
        let plays = header.plays.unwrap_or(1);
        let mut next = move || {
            let Some((Scan { mut picture, .. }, delay)) = stored.next().transpose()? else { return Ok(None) };
            header.colours.apply(&mut picture);
            let upright = gather(&header.turn.apply(picture.into_source())?)?;
            Ok(Some(Frame { picture: std::sync::Arc::unwrap_or_clone(upright), delay }))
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
