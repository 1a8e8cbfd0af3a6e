//! Turns the bytes of a file into upright pixels, telling the format by content.
//!
//! Each format has one `open` function, which reads the header and defers the pixels. What all
//! formats share (limits, frames, colour, orientation) is in `decoder`.

mod bmp;
#[cfg(test)]
mod damage_tests;
#[cfg(any(feature = "svg", feature = "pdf"))]
mod deadline;
mod gif;
#[cfg(any(feature = "avif", feature = "heic"))]
mod heif;
mod ico;
#[cfg(feature = "jxl")]
mod jxl;
#[cfg(feature = "pdf")]
mod pdf;
mod png;
mod raw;
mod sniff;
#[cfg(feature = "svg")]
mod svg;
pub mod system;
mod tiff;
#[cfg(any(feature = "svg", feature = "pdf"))]
mod vector;
mod webp;

use std::ops::Range;
use std::sync::Arc;

#[cfg(fuzzing)]
pub use super::decoder::colour::{Colours, Model};
pub use super::decoder::{Animation, Bytes, Decoded, Frame, Options, RenderSize, Revision};
use super::decoder::{Opened, check_size, guarded};
use super::{Format, Info, jpeg};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::pixels::{Picture, Rows, Shape, Source};
#[cfg(fuzzing)]
pub use raw::RawReport;
pub use sniff::sniff;
#[cfg(all(fuzzing, feature = "svg"))]
pub use {svg::inline_styles, vector::Omissions};

pub fn decode(bytes: &Bytes, options: &Options) -> Result<Decoded> {
    let decoded = decode_once(bytes, options)?;
    Ok(Decoded { pixels: redrawable(decoded.pixels, bytes, options), ..decoded })
}

fn decode_once(bytes: &Bytes, options: &Options) -> Result<Decoded> {
    let format = sniff::require(bytes)?;
    let mut decoded = guarded(format, || match format {
        Format::Jpeg => options.frame_index(1).and_then(|_| jpeg::decode(bytes, options)),
        _ => open(format, bytes, options)?.decode(options),
    })?;
    if options.render.is_some() && !format.is_vector() {
        let message = format!("--render is for SVG and PDF, so this {format} kept its size. Use --resize.");
        decoded.notices.push(Notice::note(NoticeCode::RenderIgnored, message));
    }
    Ok(decoded)
}

/// `pixels`, which were decoded from `bytes`, made able to be drawn again at any size if that is a vector file.
pub fn redrawable(pixels: Source, bytes: &Bytes, options: &Options) -> Source {
    if options.revision == Revision::First || !sniff(bytes).is_some_and(Format::is_vector) {
        return pixels;
    }
    Arc::new(Drawn { pixels, bytes: bytes.clone(), options: *options })
}

struct Drawn {
    pixels: Source,
    bytes: Bytes,
    options: Options,
}

impl Rows for Drawn {
    fn shape(&self) -> Shape {
        self.pixels.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        self.pixels.read(rows)
    }

    fn in_memory(self: Arc<Self>) -> Option<Arc<Picture>> {
        self.pixels.clone().in_memory()
    }

    fn redrawn(&self, width: u32, height: u32) -> Option<Result<Source>> {
        self.options.limit.check(width, height).ok()?;
        let options = Options { draw_at: Some((width, height)), ..self.options };
        Some(decode_once(&self.bytes, &options).map(|decoded| decoded.pixels))
    }
}

/// Installs a process-wide panic hook, once, that turns a panic inside the AVIF decoder into an error
/// for that file. Without it such a panic can abort the process; no other decoder needs it.
///
/// Call it after setting any hook of your own, and set none afterwards.
pub fn contain_decoder_panics() {
    #[cfg(feature = "avif")]
    heif::containment::install_hook();
}

/// What [`decode`] would say of the file, without decoding pixels where the format allows.
pub fn inspect(bytes: &Bytes, options: &Options) -> Result<Info> {
    let format = sniff::require(bytes)?;
    guarded(format, || match format {
        Format::Jpeg => jpeg::inspect(bytes, options.revision)
            .and_then(|info| options.limit.check(info.width, info.height).map(|()| info)),
        _ => Ok(open(format, bytes, options)?.header.info()),
    })
}

/// Every frame of a file whose [`Info::animated`] is set.
pub fn animation(bytes: &Bytes, options: &Options) -> Result<Animation> {
    let format = sniff::require(bytes)?;
    guarded(format, || open(format, bytes, options)?.animation(options))
}

fn open(format: Format, bytes: &Bytes, options: &Options) -> Result<Opened> {
    let opened = match format {
        Format::Png => png::open(bytes, options),
        Format::Webp => webp::open(bytes),
        Format::Gif => gif::open(bytes, options),
        Format::Tiff => tiff::open(bytes, options),
        Format::Bmp => bmp::open(bytes, options),
        Format::Ico => ico::open(bytes, options),
        Format::Raw => raw::open(bytes, options),
        #[cfg(any(feature = "avif", feature = "heic"))]
        Format::Avif | Format::Heic => heif::open(format, bytes, options),
        #[cfg(feature = "jxl")]
        Format::Jxl => jxl::open(bytes, options),
        #[cfg(feature = "svg")]
        Format::Svg => svg::open(bytes, options, inspect),
        #[cfg(feature = "pdf")]
        Format::Pdf => pdf::open(bytes, options),
        _ => Err(left_out(format)),
    }?;
    check_size(format, opened.header.width, opened.header.height, options)?;
    Ok(opened)
}

/// The cargo feature that this build would need to read `format`, if it lacks it.
pub fn missing_feature(format: Format) -> Option<&'static str> {
    match format {
        Format::Avif if !cfg!(feature = "avif") => Some("avif"),
        Format::Heic if !cfg!(feature = "heic") => Some("heic"),
        Format::Jxl if !cfg!(feature = "jxl") => Some("jxl"),
        Format::Svg if !cfg!(feature = "svg") => Some("svg"),
        Format::Pdf if !cfg!(feature = "pdf") => Some("pdf"),
        _ => None,
    }
}

fn left_out(format: Format) -> Error {
    let Some(feature) = missing_feature(format) else {
        return Error::internal(format!("a {format} was read as an animation"));
    };
    Error::new(Code::DecoderMissing, format!("This build was made without {format}.")).hint(format!(
        "Convert the file to PNG, or build again with: cargo build --release --features {feature}"
    ))
}
