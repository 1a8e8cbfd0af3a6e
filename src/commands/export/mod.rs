//! Writes a finished picture to files, for `save`, `apply` and `batch` alike.

mod animation;
mod cap;
mod flags;
mod saved;
mod target;

pub use flags::Flags;
pub use saved::{File, Saved};
use target::Place;

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::{Notice, Notices};
use crate::codecs::write::{self, Encoded, Options};
use crate::codecs::{Info, read};
use crate::host::OpContext;
use crate::pixels::{Shape, Source, gather, resample};
use crate::render::only_turn;
use crate::step::StepSpec;
pub use target::{Target, usual_format};

/// A picture to save, and how it came to be.
#[derive(Clone)]
pub struct Subject<'a> {
    pub pixels: Source,
    /// Of the source.
    pub info: &'a Info,
    pub source: &'a read::Bytes,
    /// Resolved.
    pub steps: &'a [StepSpec],
    /// For replaying the steps on further frames.
    pub op_context: &'a OpContext<'a>,
}

/// Whether a notice from reading only foretells what saving then says exactly.
pub fn is_superseded(notice: &Notice) -> bool {
    [NoticeCode::Animation, NoticeCode::Pages].contains(&notice.code)
}

impl Target {
    /// [`Self::encode`] and then [`Saved::store`], so that no file is written unless all can be made.
    pub fn write(
        &self,
        subject: &Subject,
        frame: Option<u32>,
        command_with: impl Fn(&str) -> String,
    ) -> Result<Saved> {
        let mut saved = self.encode(subject, frame, command_with)?;
        saved.store().map(|()| saved)
    }

    /// Makes every file in memory. `frame` is the one that the source was opened at, if any;
    /// `command_with` words a command that adds an edit.
    pub fn encode(
        &self,
        subject: &Subject,
        frame: Option<u32>,
        command_with: impl Fn(&str) -> String,
    ) -> Result<Saved> {
        let mut subject = subject.clone();
        if self.places.len() > 1 || self.options.max_bytes.is_some() {
            // A stream may be readable only once.
            subject.pixels = gather(&subject.pixels)?;
        }
        let format = self.options.format;
        let notices = Notices::from(self.notices.clone());
        animation::loss(&subject, frame, format).into_iter().for_each(|warning| notices.notify(warning));
        let job = Job { animated: animation::is_kept(&subject, frame, format), subject, notices };
        let files = self.places.iter().map(|place| job.file(place, &self.options, &command_with));
        Ok(Saved { files: files.collect::<Result<_>>()?, notices: job.notices.take() })
    }
}

struct Job<'a> {
    subject: Subject<'a>,
    /// Whether every frame is saved.
    animated: bool,
    notices: Notices,
}

impl Job<'_> {
    fn file(&self, place: &Place, options: &Options, command_with: impl Fn(&str) -> String) -> Result<File> {
        let full = self.subject.pixels.shape();
        let shape = self.shape_at(place.width.unwrap_or(full.width));
        if shape.width > full.width {
            self.subject.op_context.check_size(shape.width.into(), shape.height.into())?;
            let message = format!(
                "--sizes {} enlarges a picture {} wide, which adds no detail.",
                shape.width, full.width
            );
            self.notices.notify(Notice::warning(NoticeCode::Enlarged, message));
        }
        let encoded = self.encode(shape, options)?;
        if let Some(cap) = options.max_bytes.filter(|&cap| encoded.bytes.len() as u64 > cap) {
            let shrink = |width| match place.width {
                Some(asked) => format!("in --sizes, put {width} for {asked}, as --resize {width} fits."),
                None => command_with(&format!("--resize {width}")),
            };
            let encode = |width, options: &Options| self.encode(self.shape_at(width), options);
            return Err(cap::missed(&encoded, shape.width, cap, options, encode, shrink));
        }
        let Encoded { bytes, quality, notices } = encoded;
        notices.into_iter().for_each(|notice| self.notices.notify(notice));
        let Shape { width, height, .. } = options.stored_shape(shape);
        let frames = if self.animated { self.subject.info.frames } else { 1 };
        Ok(File {
            path: place.path.clone(),
            bytes,
            format: options.format,
            width,
            height,
            frames,
            quality,
            dpi: options.dpi,
        })
    }

    /// The shape that `--resize` would give for `width`.
    fn shape_at(&self, width: u32) -> Shape {
        let full = self.subject.pixels.shape();
        full.scaled(f64::from(width) / f64::from(full.width))
    }

    fn encode(&self, shape: Shape, options: &Options) -> Result<Encoded> {
        let Subject { pixels, info, source, steps, .. } = &self.subject;
        if self.animated {
            return animation::encode(&self.subject, shape, options);
        }
        if let Some(turn) = only_turn(*steps).filter(|_| shape == pixels.shape())
            && let Some(kept) = write::keep_jpeg(source, turn, info, options)?
        {
            return Ok(kept);
        }
        write::encode(&resized(pixels, shape)?, info, options)
    }
}

fn resized(pixels: &Source, shape: Shape) -> Result<Source> {
    if pixels.shape().bounds() == shape.bounds() {
        return Ok(pixels.clone());
    }
    Ok(resample::resize(pixels.as_ref(), shape.width, shape.height)?.into_source())
}
