//! Turns the bytes of a file into upright pixels, telling the format by content.
//!
//! Each format has one `open` function, which reads the header and puts off the pixels. What all
//! formats share (limits, frames, colour, orientation) happens here and in `opened`.

mod animation;
pub mod blocks;
mod bmp;
pub mod colour;
#[cfg(test)]
mod damage_tests;
mod gif;
#[cfg(any(feature = "avif", feature = "heic"))]
mod heif;
mod ico;
#[cfg(feature = "jxl")]
mod jxl;
mod opened;
mod png;
mod raw;
mod samples;
mod sniff;
#[cfg(feature = "svg")]
mod svg;
pub mod system;
mod tiff;
mod webp;

use std::io::Cursor;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use opened::Opened;

use super::{Format, Info, jpeg};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::notice::Notice;
use crate::pixels::Source;

pub use animation::{Animation, Frame};
pub use opened::{Header, partial, require_most};
pub use sniff::sniff;

/// A whole file, shared with a decoder that streams from it.
pub type Bytes = Arc<Vec<u8>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub limit: PixelLimit,
    /// The frame or page to take, from 1; by default the first, or an icon's largest.
    pub frame: Option<u32>,
    /// Whether a system decoder may be run for a format that has no built-in one.
    pub programs: bool,
    /// The caller reads every row exactly once, strips started from the top, so a decoder may
    /// stream and forget. Otherwise the pixels can be read in any order, any number of times.
    pub once: bool,
    /// The caller will shrink the picture to this upright size, so a JPEG may be decoded smaller.
    pub shrink_to: Option<(u32, u32)>,
    /// The caller will scale the picture to this size, so an SVG is drawn at it.
    #[cfg_attr(not(feature = "svg"), expect(dead_code, reason = "only an SVG is drawn"))]
    pub draw_at: Option<(u32, u32)>,
}

impl Options {
    /// The position, from 0, of the frame to take out of `count`.
    fn frame_index(&self, count: u32) -> Result<usize> {
        let frame = self.frame.unwrap_or(1);
        if (1..=count).contains(&frame) {
            return Ok(frame as usize - 1);
        }
        let (holds, hint) = match count {
            1 => ("one picture".into(), "Leave out --frame.".into()),
            _ => (format!("{count} frames or pages"), format!("Choose from --frame 1 to --frame {count}")),
        };
        Err(Error::invalid(format!("There is no frame {frame}: the file holds {holds}.")).hint(hint))
    }
}

pub struct Decoded {
    pub pixels: Source,
    pub info: Info,
    pub notices: Vec<Notice>,
}

pub fn decode(bytes: &Bytes, options: &Options) -> Result<Decoded> {
    let format = sniff::require(bytes)?;
    guarded(format, || match format {
        Format::Jpeg => options.frame_index(1).and_then(|_| jpeg::decode(bytes, options)),
        _ => open(format, bytes, options)?.decode(options),
    })
}

/// What [`decode`] would say of the file, without decoding pixels where the format allows.
pub fn inspect(bytes: &Bytes, options: &Options) -> Result<Info> {
    let format = sniff::require(bytes)?;
    guarded(format, || match format {
        Format::Jpeg => {
            jpeg::inspect(bytes).and_then(|info| options.limit.check(info.width, info.height).map(|()| info))
        }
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
        Format::Png => png::open(bytes),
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
        Format::Svg => svg::open(bytes, options),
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

fn check_size(format: Format, width: u32, height: u32, options: &Options) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(damaged(format, format!("it gives its size as {width}x{height}")));
    }
    options.limit.check(width, height)
}

/// Runs a decoder, taking a panic inside it as a sign of a damaged file, unless it carries its own error.
pub fn guarded<T>(format: Format, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|cause| match cause.downcast::<Error>() {
        Ok(error) => Err(*error),
        Err(_) => Err(damaged(format, "its data contradicts itself")),
    })
}

pub fn damaged(format: Format, cause: impl ToString) -> Error {
    let cause = cause.to_string();
    Error::unreadable(format!("The {format} file is damaged: {}.", cause.trim_end_matches('.')))
}

pub fn cut_short(format: Format) -> Error {
    Error::unreadable(format!("The {format} file is truncated: it ends before its picture does."))
        .hint("Download or copy it again.")
}

/// A sound file that uses `feature`, which the decoder lacks.
fn unsupported(format: Format, feature: impl std::fmt::Display) -> Error {
    Error::unreadable(format!("The {format} file uses {feature}, which is not supported."))
        .hint("Export it again as PNG, JPEG or a plain TIFF.")
}

/// Lets a decoder own its input, so that frames can be drawn from it later.
struct Shared(Bytes);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

fn cursor(bytes: &Bytes) -> Cursor<Shared> {
    Cursor::new(Shared(bytes.clone()))
}
