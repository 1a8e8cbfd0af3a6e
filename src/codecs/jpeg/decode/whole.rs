//! The files that are decoded in one piece: arithmetic, lossless and 12-bit ones, those with a scan
//! for each component, and progressive ones that are cut short or damaged.

use libjpeg_turbo_rs::{DecodeWarning, Decoder, Image, PixelFormat};

use crate::codecs::Format;
use crate::codecs::jpeg::header::Header;
use crate::codecs::jpeg::segments::{self, Segment};
use crate::codecs::read;
use crate::codecs::read::colour::{Colours, Model};
use crate::error::Result;
use crate::notice::Notice;
use crate::pixels::{Picture, Shape};

pub fn decode(bytes: &[u8], header: &Header, colours: &Colours) -> Result<(Picture, Option<Notice>)> {
    let complete = segments::is_complete(bytes);
    let inks = colours.model == Model::Cmyk;
    let format = if inks { PixelFormat::Cmyk } else { PixelFormat::Rgb };
    let mut image = if complete { lenient(bytes, format)? } else { lenient(&closed(bytes)?, format)? };
    let notice = if header.is_progressive() && !complete {
        let message = "The file is truncated: the whole picture is there, but some of its detail is not.";
        Some(Notice::warning("TRUNCATED", message))
    } else {
        judge(&image.warnings)?
    };

    let shape = Shape::rgb8(header.frame.width, header.frame.height);
    if image.data.len() != shape.pixels() * format.bytes_per_pixel() {
        return Err(read::damaged(Format::Jpeg, "it gives two different sizes"));
    }
    if !inks {
        let mut picture = Picture::from_samples(shape, image.data);
        colours.apply(&mut picture);
        return Ok((picture, notice));
    }
    let mut picture = Picture::new(shape);
    image.data.iter_mut().for_each(|ink| *ink = !*ink);
    colours.separate(&image.data, picture.bytes_mut());
    Ok((picture, notice))
}

fn lenient(bytes: &[u8], format: PixelFormat) -> Result<Image> {
    let decoder = Decoder::new(bytes).map(|decoder| decoder.with_lenient(true).with_output_format(format));
    decoder.and_then(|decoder| decoder.decode_image()).map_err(|cause| read::damaged(Format::Jpeg, cause))
}

/// A file that was cut short, ended at its last scan. It must hold more than the blur of a
/// progressive file's first passes.
fn closed(bytes: &[u8]) -> Result<Vec<u8>> {
    let scans: Vec<_> = segments::walk(bytes).filter(|segment| segment.marker == segments::SCAN).collect();
    let has_detail = |scan: &Segment| matches!(scan.body, [.., 1..=63, _]);
    match scans.as_slice() {
        [only] if has_detail(only) => Ok(only),
        [whole @ .., last] if whole.iter().any(has_detail) => Ok(last),
        _ => Err(read::cut_short(Format::Jpeg)),
    }
    .map(|last| [&bytes[..segments::scan_end(bytes, last.end)], &[0xFF, segments::END]].concat())
}

fn judge(warnings: &[DecodeWarning]) -> Result<Option<Notice>> {
    let mut notice = None;
    for warning in warnings {
        match warning {
            DecodeWarning::TruncatedData { decoded_mcus, total_mcus } => {
                let share = *decoded_mcus as f64 / *total_mcus as f64;
                read::require_most(Format::Jpeg, share)?;
                notice = read::partial(share).or(notice);
            }
            // The crate answers these with a blank picture.
            DecodeWarning::UnsupportedRecovered { detail } => {
                return Err(read::damaged(Format::Jpeg, detail));
            }
            DecodeWarning::HuffmanError { .. } => notice = notice.or_else(|| Some(super::garbled())),
            _ => {}
        }
    }
    Ok(notice)
}
