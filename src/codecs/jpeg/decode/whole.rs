//! The files that are decoded in one piece: arithmetic, lossless and 12-bit ones, those with a scan
//! for each component, and progressive ones that are cut short or damaged.

use libjpeg_turbo_rs::{DecodeWarning, Decoder, Image, JpegError, PixelFormat};

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::notice::Notice;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::jpeg::header::Header;
use crate::codecs::jpeg::segments::{self, Segment};
use crate::codecs::{Format, decoder};
use crate::pixels::{Picture, Shape};

pub fn decode(bytes: &[u8], header: &Header, colours: &Colours) -> Result<(Picture, Option<Notice>)> {
    let complete = segments::is_complete(bytes);
    let inks = colours.model == Model::Cmyk;
    let format = if inks { PixelFormat::Cmyk } else { PixelFormat::Rgb };
    let mut image = if complete { lenient(bytes, format)? } else { lenient(&closed(bytes), format)? };
    let notice = judge(bytes, header, &image.warnings, complete)?;

    let shape = Shape::rgb8(header.frame.width, header.frame.height);
    if image.data.len() != shape.pixels() * format.bytes_per_pixel() {
        return Err(decoder::damaged(Format::Jpeg, "it gives two different sizes"));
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
    decoder.and_then(|decoder| decoder.decode_image()).map_err(|cause| match cause {
        JpegError::AllocationFailed { bytes, .. } => limits::out_of_memory(bytes),
        cause => decoder::damaged(Format::Jpeg, cause),
    })
}

/// A file that was cut short, ended after its last scan.
fn closed(bytes: &[u8]) -> Vec<u8> {
    let end = scans(bytes).last().map_or(bytes.len(), |last| segments::scan_end(bytes, last.end));
    [&bytes[..end], &[0xFF, segments::END]].concat()
}

fn scans(bytes: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    segments::walk(bytes).filter(|segment| segment.marker == segments::SCAN)
}

/// What to say of the damage that decoding met; an error if too little of the picture is left.
fn judge(
    bytes: &[u8],
    header: &Header,
    warnings: &[DecodeWarning],
    complete: bool,
) -> Result<Option<Notice>> {
    let mut share = None;
    let mut garbled = false;
    for warning in warnings {
        match warning {
            DecodeWarning::TruncatedData { decoded_mcus, total_mcus } => {
                share = Some(*decoded_mcus as f64 / *total_mcus as f64);
            }
            // The crate answers these with a blank picture.
            DecodeWarning::UnsupportedRecovered { detail } => {
                return Err(decoder::damaged(Format::Jpeg, detail));
            }
            DecodeWarning::HuffmanError { .. } => garbled = true,
            _ => {}
        }
    }
    let truncated = |message| Ok(Some(Notice::warning(NoticeCode::Truncated, message)));
    match share {
        None if complete => Ok(garbled.then(super::garbled)),
        _ if header.is_progressive() => {
            // The first passes give no more than a blur. One with detail must be followed by another.
            if scans(bytes).skip_while(|scan| !matches!(scan.body, [.., 1..=63, _])).nth(1).is_none() {
                return Err(decoder::cut_short(Format::Jpeg));
            }
            truncated(
                "The file is truncated or damaged: the picture is all there, but not all of its detail.",
            )
        }
        Some(share) => decoder::require_most(Format::Jpeg, share).map(|()| decoder::partial(share)),
        // Arithmetic decoding cannot tell where its data runs out.
        None => truncated("The file is truncated: the bottom of the picture may be missing."),
    }
}
