//! Writes a finished picture to files, for `save`, `apply` and `batch` alike.

mod cap;
mod document;
mod encoding;
mod geometry;
mod losses;
mod pipeline;
mod saved;
mod settings;
mod target;

use document::Extent;
pub use document::{Document, Frames, History};
pub use pipeline::{Reading, Rendering, store_for};
use saved::File;
pub use saved::{Saved, SavedFile};
pub use settings::Settings;
use target::Place;
pub use target::{Target, usual_format};

use crate::base::code::NoticeCode;
use crate::base::disk::Durability;
use crate::base::error::Result;
use crate::base::limits::PixelLimit;
use crate::base::notice::{Notice, Notices};
use crate::base::suggestion::Suggestion;
use crate::codecs::Format;
use crate::codecs::write::{self, Encoded, Options};
use crate::pixels::{Shape, gather};
use crate::session::workspace::paths;

/// Makes the command that adds an operation, given with its value, to the picture.
pub type AddEdit = fn([String; 2]) -> Suggestion;

/// Whether a notice from reading only foretells what saving then says exactly.
pub fn is_superseded(notice: &Notice) -> bool {
    [NoticeCode::Animation, NoticeCode::Pages].contains(&notice.code)
}

impl Target {
    /// Makes every file in memory. `frame` is the one that the source was opened at, if any;
    /// `add_edit` makes the command that a file which is too large needs.
    pub fn encode(&self, document: &Document, frame: Option<u32>, add_edit: AddEdit) -> Result<Saved> {
        self.paths().try_for_each(paths::check_writable)?;
        let mut document = document.clone();
        if (self.places.len() > 1 || self.options.max_bytes.is_some()) && !document.is_drawing() {
            // A stream may be readable only once.
            document.pixels = gather(&document.pixels)?;
        }
        let job = Job {
            extent: document.extent(frame, self.options.format),
            document,
            limit: self.limit,
            add_edit,
            notices: Notices::from(self.notices.clone()),
        };
        let files = self.places.iter().map(|place| job.file(place, &self.options));
        Ok(Saved { files: files.collect::<Result<_>>()?, notices: job.notices.take() })
    }
}

struct Job<'a> {
    document: Document<'a>,
    extent: Extent,
    limit: PixelLimit,
    add_edit: AddEdit,
    notices: Notices,
}

impl Job<'_> {
    fn file(&self, place: &Place, options: &Options) -> Result<File> {
        let history = self.document.history();
        let printed = history.filter(|_| place.width.is_none());
        let dpi = options.dpi.or_else(|| geometry::print_resolution(printed?.typed));
        let replaced =
            place.path.as_deref().filter(|path| history.is_some_and(|it| losses::holds_source(path, it)));
        let options = &Options { dpi, replaces_source: replaced.is_some(), ..options.clone() };
        let (shape, encoded) = self.fitting(place, options)?;

        let mut extent = self.extent;
        if let Some(history) = history {
            replaced.map_or(Ok(()), |path| losses::check_replacement(path, &encoded, history, options))?;
            losses::retract_conversions(&encoded, history);
            if extent == Extent::FirstOnly && encoded.bytes == **history.source {
                extent = Extent::Animation;
            }
            self.notify(losses::notices(&encoded.bytes, self.document.info, history, options));
        }
        self.notify((extent == Extent::FirstOnly).then(|| self.document.frames_dropped()));
        let Encoded { bytes, quality, notices } = encoded;
        self.notify(notices);

        let Shape { width, height, .. } = options.stored_shape(shape);
        let sizes = match options.format {
            Format::Ico => write::icon_sizes(&bytes),
            _ => vec![(width, height)],
        };
        let summary = SavedFile {
            path: place.path.as_deref().unwrap_or("-".as_ref()).into(),
            bytes: bytes.len() as u64,
            sizes: sizes.into_iter().map(|(width, height)| format!("{width}x{height}")).collect(),
            format: options.format,
            width,
            height,
            frames: if matches!(extent, Extent::Animation | Extent::Pages) {
                self.document.info.frames
            } else {
                1
            },
            quality,
            dpi,
            source_bytes: history
                .filter(|_| options.optimize || options.auto_quality)
                .map(|it| it.source.len() as u64),
        };
        // The source may be the only copy, so its replacement must survive a power cut.
        let durability = if replaced.is_some() { Durability::Synced } else { Durability::Cached };
        Ok(File { path: place.path.clone(), bytes, durability, summary })
    }

    /// The document at the width that `place` asks for, unless it is over `--max-bytes`.
    fn fitting(&self, place: &Place, options: &Options) -> Result<(Shape, Encoded)> {
        let full = self.document.pixels.shape();
        // The shape that `--resize` would give.
        let shape_at = |width: u32| full.scaled(f64::from(width) / f64::from(full.width));
        let shape = shape_at(place.width.unwrap_or(full.width));
        if shape.width > full.width {
            self.limit.check(shape.width, shape.height)?;
            let message = format!(
                "--sizes {} enlarges a picture {} wide, which adds no detail.",
                shape.width, full.width
            );
            self.notify(
                (!self.document.is_drawing()).then(|| Notice::warning(NoticeCode::Enlarged, message)),
            );
        }
        let encode = |width, options: &Options| self.document.encode(self.extent, shape_at(width), options);
        let encoded = encode(shape.width, options)?;
        let Some(cap) = options.max_bytes.filter(|&cap| encoded.bytes.len() as u64 > cap) else {
            return Ok((shape, encoded));
        };
        let shrink = |width: u32| match place.width {
            Some(asked) => cap::Cure::Size { asked, width },
            None => cap::Cure::Command((self.add_edit)(["--resize".into(), width.to_string()])),
        };
        Err(cap::missed(&encoded, shape.width, cap, options, encode, shrink))
    }

    fn notify(&self, notices: impl IntoIterator<Item = Notice>) {
        notices.into_iter().for_each(|notice| self.notices.notify(notice));
    }
}
