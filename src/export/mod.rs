//! Writes a finished picture to files, for `save`, `apply` and `batch` alike.

mod animation;
mod cap;
mod pipeline;
mod saved;
mod settings;
mod target;

pub use pipeline::{Reading, Rendering, store_for};
use saved::File;
pub use saved::{Saved, SavedFile};
pub use settings::Settings;
use target::Place;

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::{Notice, Notices};
use crate::base::suggestion::Suggestion;
use crate::codecs::write::{self, Encoded, Options};
use crate::codecs::{Format, Info, read};
use crate::host::OpContext;
use crate::pixels::{Shape, Source, gather, resample};
use crate::render::only_turn;
use crate::step::StepSpec;

pub use target::{Target, usual_format};

/// Makes the command that adds an operation, given with its value, to the picture.
pub type AddEdit = fn([String; 2]) -> Suggestion;

/// A picture to save, and how it came to be.
#[derive(Clone)]
pub struct Document<'a> {
    pub pixels: Source,
    /// Of the source.
    pub info: &'a Info,
    pub source: &'a read::Bytes,
    /// Resolved.
    pub steps: &'a [StepSpec],
    /// For replaying the steps on further frames.
    pub op_context: &'a OpContext<'a>,
}

impl Document<'_> {
    /// Whether this is an SVG or a PDF page with no steps, which is drawn afresh at each size.
    fn is_drawing(&self) -> bool {
        self.info.format.is_vector() && self.steps.is_empty()
    }
}

/// Whether a notice from reading only foretells what saving then says exactly.
pub fn is_superseded(notice: &Notice) -> bool {
    [NoticeCode::Animation, NoticeCode::Pages].contains(&notice.code)
}

impl Target {
    /// Makes every file in memory. `frame` is the one that the source was opened at, if any;
    /// `add_edit` makes the command that a file which is too large needs.
    pub fn encode(&self, document: &Document, frame: Option<u32>, add_edit: AddEdit) -> Result<Saved> {
        let mut document = document.clone();
        if (self.places.len() > 1 || self.options.max_bytes.is_some()) && !document.is_drawing() {
            // A stream may be readable only once.
            document.pixels = gather(&document.pixels)?;
        }
        let format = self.options.format;
        let notices = Notices::from(self.notices.clone());
        animation::loss(&document, frame, format).into_iter().for_each(|warning| notices.notify(warning));
        let job = Job { animated: animation::is_kept(&document, frame, format), document, notices };
        let files = self.places.iter().map(|place| job.file(place, &self.options, add_edit));
        Ok(Saved { files: files.collect::<Result<_>>()?, notices: job.notices.take() })
    }
}

struct Job<'a> {
    document: Document<'a>,
    /// Whether every frame is saved.
    animated: bool,
    notices: Notices,
}

impl Job<'_> {
    fn file(&self, place: &Place, options: &Options, add_edit: AddEdit) -> Result<File> {
        let full = self.document.pixels.shape();
        let shape = self.shape_at(place.width.unwrap_or(full.width));
        if shape.width > full.width {
            self.document.op_context.check_size(shape.width.into(), shape.height.into())?;
            let message = format!(
                "--sizes {} enlarges a picture {} wide, which adds no detail.",
                shape.width, full.width
            );
            if !self.document.is_drawing() {
                self.notices.notify(Notice::warning(NoticeCode::Enlarged, message));
            }
        }
        let encoded = self.encode(shape, options)?;
        if let Some(cap) = options.max_bytes.filter(|&cap| encoded.bytes.len() as u64 > cap) {
            let shrink = |width: u32| match place.width {
                Some(asked) => cap::Cure::Size { asked, width },
                None => cap::Cure::Command(add_edit(["--resize".into(), width.to_string()])),
            };
            let encode = |width, options: &Options| self.encode(self.shape_at(width), options);
            return Err(cap::missed(&encoded, shape.width, cap, options, encode, shrink));
        }
        let Encoded { bytes, quality, notices } = encoded;
        notices.into_iter().for_each(|notice| self.notices.notify(notice));
        let Shape { width, height, .. } = options.stored_shape(shape);
        let frames = if self.animated { self.document.info.frames } else { 1 };
        let sizes = match options.format {
            Format::Ico => write::icon_sizes(&bytes),
            _ => vec![(width, height)],
        };
        let file = SavedFile {
            path: place.path.as_deref().unwrap_or("-".as_ref()).into(),
            bytes: bytes.len() as u64,
            sizes: sizes.into_iter().map(|(width, height)| format!("{width}x{height}")).collect(),
            format: options.format,
            width,
            height,
            frames,
            quality,
            dpi: options.dpi,
        };
        Ok(File { path: place.path.clone(), bytes, summary: file })
    }

    /// The shape that `--resize` would give for `width`.
    fn shape_at(&self, width: u32) -> Shape {
        let full = self.document.pixels.shape();
        full.scaled(f64::from(width) / f64::from(full.width))
    }

    fn encode(&self, shape: Shape, options: &Options) -> Result<Encoded> {
        let Document { pixels, info, source, steps, .. } = &self.document;
        if self.animated {
            return animation::encode(&self.document, shape, options);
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
    let resample = || Ok(resample::resize(pixels.as_ref(), shape.width, shape.height)?.into_source());
    pixels.redrawn(shape.width, shape.height).unwrap_or_else(resample)
}
