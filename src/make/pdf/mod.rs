//! Makes a PDF with one picture on each page.

mod hidden_text;
mod paper;
mod shrink;
mod spool;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::paper::Paper;
use self::spool::Spool;
use super::inputs::{Surveyed, check_count, container_path, notify_first, survey};
use crate::base::code::NoticeCode;
use crate::base::disk::{self, Durability};
use crate::base::error::{AtPath, Error, Result};
use crate::base::notice::Notice;
use crate::base::progress::Job;
use crate::codecs::metadata::Policy;
use crate::codecs::write::pdf::{self, Page};
use crate::codecs::write::{self, Options};
use crate::codecs::{Format, Info, read};
use crate::export::{Reading, Rendering, store_for};
use crate::host::{Host, Store};
use crate::pixels::turn::Turn;
use crate::pixels::{Colour, Shape, Source, gather};
use crate::session::Workspace;
use crate::session::workspace::{Input, paths};
use crate::step::StepSpec;

pub struct Pdf<'a> {
    /// Without it, each page has its picture's size.
    pub paper: Option<Paper>,
    /// Whether to add the words on each page as hidden text.
    pub ocr: bool,
    pub steps: &'a [StepSpec],
    pub max_calls: Option<usize>,
    pub reading: Reading,
    /// Its format is chosen for each page.
    pub options: Options,
}

pub struct Written {
    pub path: PathBuf,
    pub bytes: u64,
    pub pages: usize,
    pub first_page: Paper,
    /// In the hidden text.
    pub words: usize,
}

impl Pdf<'_> {
    pub fn run(&self, workspace: &Workspace, inputs: &[PathBuf], output: &Path) -> Result<Written> {
        if !output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdf")) {
            return Err(Error::usage(format!("{} is not named as a PDF.", output.display()))
                .hint("End the name in .pdf."));
        }
        let output = container_path(workspace, output)?;
        workspace.check_overwrite(&output)?;
        paths::check_writable(&output)?;
        Options { format: Format::Jpeg, ..self.options.clone() }.check()?;
        if self.options.fields.keys().any(|&field| pdf::info_key(field).is_none()) {
            workspace.notify(Notice::note(
                NoticeCode::OptionIgnored,
                "A PDF has no place for a rating or a date taken.",
            ));
        }

        let files = survey(workspace, inputs, &workspace.read_options())?;
        // An animation gives its first frame, and a document all its pages.
        let pages_of = |file: &Surveyed| match self.reading.frame {
            None if !file.animated && file.frames > 1 => (1..=file.frames).map(Some).collect(),
            frame => vec![frame],
        };
        let count: usize = files.iter().map(|file| pages_of(file).len()).sum();
        check_count(count)?;
        workspace.check_paid_calls(
            count * self.steps.iter().map(StepSpec::service_calls).sum::<usize>(),
            self.max_calls,
        )?;

        let progress = workspace.monitor().start(Job::Files(count as u64));
        let mut spool = Spool::beside(&output).at("write", &output)?;
        for file in &files {
            let input = Input::read(workspace, &file.path)?;
            if file.animated && self.reading.frame.is_none() {
                let message = format!("Only the first of its {} frames was used.", file.frames);
                notify_first(workspace, &file.path, [Notice::warning(NoticeCode::FramesDropped, message)]);
            }
            for frame in pages_of(file) {
                workspace.monitor().check()?;
                let store = store_for(workspace, self.steps)?;
                let (page, picture) = self.page(workspace, &input, frame, store.as_ref())?;
                spool.push(page, &picture).at("write", &output)?;
                progress.advance(1);
            }
        }
        let spool = shrink::within_cap(workspace, spool, &self.options, &output)?;
        workspace.monitor().check()?;

        workspace.notify_all(paths::create_folder_for(&output)?);
        disk::write_with(&output, Durability::Cached, &|file| {
            spool.write(file, &self.options.fields).map(drop)
        })?;
        let words = spool.pages.iter().map(|(page, _)| page.words.len()).sum();
        workspace.notify_all((self.ocr && words == 0).then(hidden_text::none_found));
        let bytes = fs::metadata(&output).at("read", &output)?.len();
        Ok(Written { path: output, bytes, pages: count, first_page: Paper(spool.pages[0].0.size), words })
    }

    /// One page, and its picture as a JPEG or a PNG.
    fn page(
        &self,
        workspace: &Workspace,
        input: &Input,
        frame: Option<u32>,
        store: &dyn Store,
    ) -> Result<(Page, Vec<u8>)> {
        let name = input.path.clone().unwrap_or_default();
        let as_it_is = self.as_it_is(workspace, input, frame)?;
        if let Some((info, file)) = as_it_is.as_ref().filter(|_| !self.ocr) {
            let page = self.laid_out(Shape::rgb8(info.width, info.height), info);
            return Ok((Page { turn: info.turn, ..page }, file.clone()));
        }

        let rendering =
            Rendering::new(input, self.steps, &Reading { frame, ..self.reading.clone() }, workspace, store)?;
        let info = &rendering.info;
        let mut pixels = rendering.document().pixels;
        let mut page = self.laid_out(pixels.shape(), info);
        if self.ocr {
            // The text is read from the finished picture, so what the steps hid is not in it.
            pixels = gather(&pixels)?;
            page.words = hidden_text::words(&pixels, page.picture[0], &rendering.op_context)?;
        }
        let file = match as_it_is {
            Some((_, file)) => {
                page.turn = info.turn;
                file
            }
            None => self.encode(&pixels, info).map_err(|error| error.within(input.describe()))?,
        };
        notify_first(workspace, &name, rendering.notices(None)?);
        Ok((page, file))
    }

    /// An unedited JPEG that need not be compressed again, without the metadata that must not travel.
    fn as_it_is(
        &self,
        workspace: &Workspace,
        input: &Input,
        frame: Option<u32>,
    ) -> Result<Option<(Info, Vec<u8>)>> {
        let options = &self.options;
        let is_changed =
            !self.steps.is_empty() || options.quality.is_some() || options.auto_quality || frame > Some(1);
        if is_changed
            || read::sniff(&input.bytes) != Some(Format::Jpeg)
            || !pdf::embeddable_jpeg(&input.bytes)
        {
            return Ok(None);
        }
        let info = read::inspect(&input.bytes, &workspace.read_options())?;
        // A space that only a camera's tags give would be lost on a reader.
        if !info.space.is_srgb() && memchr::memmem::find(&input.bytes, b"ICC_PROFILE\0").is_none() {
            return Ok(None);
        }
        let has_location = info.metadata.has_location();
        if has_location && options.metadata == Policy::NoGps {
            let message =
                "The location was removed, with the picture's other metadata. --metadata keep leaves it in.";
            notify_first(
                workspace,
                Path::new(&input.describe()),
                [Notice::note(NoticeCode::LocationRemoved, message)],
            );
        }
        // A video that follows the picture's end has a location of its own.
        let has_trailer = !input.bytes.ends_with(b"\xff\xd9");
        let strips = match options.metadata {
            Policy::Keep => false,
            Policy::NoGps => has_location || has_trailer,
            Policy::Strip => true,
        };
        Ok(Some((info, if strips { pdf::without_metadata(&input.bytes) } else { input.bytes.to_vec() })))
    }

    /// A photo becomes a JPEG, and a picture from a lossless file stays lossless.
    fn encode(&self, pixels: &Source, source: &Info) -> Result<Vec<u8>> {
        let asked = &self.options;
        let is_photo = matches!(source.format, Format::Jpeg | Format::Heic | Format::Avif | Format::Raw)
            || (matches!(source.format, Format::Webp | Format::Jxl) && !source.lossless);
        let is_lossy = !asked.lossless && (is_photo || asked.quality.is_some() || asked.auto_quality);
        let options = Options {
            format: if is_lossy { Format::Jpeg } else { Format::Png },
            quality: asked.quality,
            auto_quality: asked.auto_quality,
            background: Some(Colour::WHITE),
            ..Options::default()
        };
        let Shape { width, height, .. } = pixels.shape();
        let info = Info {
            space: source.space.clone(),
            // The writer checks both of these against the pixels.
            grey: true,
            indexed: true,
            jpeg_quality: source.jpeg_quality,
            ..Info::plain(Format::Jpeg, width, height)
        };
        Ok(write::encode(pixels, &info, &options)?.bytes)
    }

    fn laid_out(&self, shape: Shape, info: &Info) -> Page {
        let own_dpi = info
            .metadata
            .dpi
            .map(|[across, down]| if info.turn.transpose { [down, across] } else { [across, down] });
        let natural = Paper::of_picture(shape, self.options.dpi.map(|dpi| [dpi; 2]).or(own_dpi));
        let paper = self.paper.unwrap_or(natural.allowed());
        Page { size: paper.0, picture: paper.fit(natural), turn: Turn::NONE, words: Vec::new() }
    }
}
