//! One page of a PDF, drawn on white by `hayro`.

mod limits;
mod loading;
mod unpacked;

use std::sync::Arc;

use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError};
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{PixmapMut, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};

use super::deadline::DEADLINE;
use super::vector::{self, Omissions};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::{Notice, Notices};
use crate::codecs::Format;
use crate::codecs::decoder::{Bytes, Header, Opened, Options, cut_short, damaged, unsupported};
use crate::pixels::{Picture, Shape};

/// The resolution without `--render`: small print is legible, and a page is about two megapixels.
const DPI: f64 = 150.0;
const POINTS_PER_INCH: f64 = 72.0;
/// The renderer counts pixels in 16 bits, and rounds up to whole tiles.
const MAX_SIDE: u32 = 65_000;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let is_whole = has_end(bytes);
    let pdf = loading::load(bytes, options.frame.unwrap_or(1), move |cause| failure(cause, is_whole))?;
    let pages = pdf.pages().len() as u32;
    if pages == 0 {
        return Err(if is_whole { damaged(Format::Pdf, "it has no pages") } else { cut_short(Format::Pdf) });
    }
    let index = options.frame_index(pages)?;
    let (across, down) = pdf.pages()[index].render_dimensions();
    let inches = [across, down].map(|points| f64::from(points) / POINTS_PER_INCH);
    let (width, height) = vector::size(inches[0] * DPI, inches[1] * DPI, DPI, options)?;
    if width.max(height) > MAX_SIDE {
        return Err(Error::limit(format!(
            "{width}x{height} is over the limit of {MAX_SIDE} pixels a side for a PDF."
        ))
        .hint("Draw it smaller, such as with --render 4000x4000"));
    }
    let mut header = Header { frames: pages, ..Header::plain(Format::Pdf, width, height) };
    let dpi = options.render.map_or(1.0, |size| size.factor(inches[0] * DPI, inches[1] * DPI, DPI)) * DPI;
    header.metadata.dpi = Some([dpi; 2]);
    if !is_whole {
        let message = "The PDF is truncated: pages, or parts of this one, may be missing.";
        header.notices.push(Notice::warning(NoticeCode::Truncated, message));
    }
    let limit = options.limit;
    let late_notices = Notices::default();
    let notices = late_notices.clone();
    let mut opened = Opened::still(header, move || {
        DEADLINE.run(Format::Pdf, move || {
            let page = &pdf.pages()[index];
            limits::check_page(page, limit)?;
            Ok(draw(page, width, height, &notices)?.into())
        })
    });
    opened.late_notices = late_notices;
    Ok(opened)
}

fn has_end(file: &[u8]) -> bool {
    /// Some writers pad the file after its last line.
    const TAIL_BYTES: usize = 65_536;
    memchr::memmem::find(&file[file.len().saturating_sub(TAIL_BYTES)..], b"%%EOF").is_some()
}

fn failure(cause: LoadPdfError, is_whole: bool) -> Error {
    match cause {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => Error::unreadable(
            "The PDF is protected by a password.",
        )
        .hint("Make a copy without one, and open that: qpdf --password=PASSWORD --decrypt FILE copy.pdf"),
        LoadPdfError::Decryption(DecryptionError::UnsupportedAlgorithm) => {
            unsupported(Format::Pdf, "an unusual kind of encryption")
        }
        _ if !is_whole => cut_short(Format::Pdf),
        LoadPdfError::Decryption(cause) => damaged(Format::Pdf, cause),
        LoadPdfError::Invalid => damaged(Format::Pdf, "its pages cannot be found"),
    }
}

fn draw(page: &Page, width: u32, height: u32, notices: &Notices) -> Result<Picture> {
    let omissions = Arc::new(Omissions::default());
    if page.page_stream().is_none() && limits::content_is_promised(page) {
        return Err(damaged(Format::Pdf, "the content of this page cannot be read"));
    }
    let sink = omissions.clone();
    let warning_sink = Arc::new(move |warning| {
        sink.add(match warning {
            InterpreterWarning::UnsupportedFont => "text in a font that cannot be read",
            InterpreterWarning::ImageDecodeFailure => "a picture that cannot be decoded",
            _ => "an annotation or a form field",
        });
    });
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let (across, down) = page.render_dimensions();
    let fit =
        Affine::scale_non_uniform(f64::from(width) / f64::from(across), f64::from(height) / f64::from(down));
    let transform = fit * page.initial_transform(true).to_kurbo();
    let mut picture = Picture::new(Shape::rgba8(width, height));
    let mut context = RenderContext::new(width as u16, height as u16);
    hayro::render_into(
        page,
        &RenderCache::new(),
        &settings,
        &RenderSettings::default(),
        &mut context,
        transform,
    );
    context.flush();
    let target = PixmapMut::new(width as u16, height as u16, picture.bytes_mut())
        .ok_or_else(|| Error::internal("a page and its buffer differ in size"))?;
    let on_white = RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
    context.render_with(target, &mut Resources::default(), on_white);
    omissions.warning(Format::Pdf).into_iter().for_each(|warning| notices.notify(warning));
    Ok(picture)
}
