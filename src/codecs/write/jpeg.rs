//! Chooses how a JPEG is written, and when its compressed data can be kept instead.

use mozjpeg_rs::{Encoder, Subsampling};

use super::options::not_lossless;
use super::plan::{EmbeddedMetadata, Plan};
use super::{Chroma, Encoded, Options, samples};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::jpeg::lossless;
use crate::codecs::metadata::Mapping;
use crate::codecs::{Format, Info, jpeg};
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Shape, Source, gather};

/// From this quality up, halved colour would be the most visible loss.
const FULL_CHROMA_QUALITY: u8 = 90;

pub fn encode(
    pixels: &Source,
    grey: bool,
    quality: Option<u8>,
    origin: &Info,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    let Some(quality) = quality.filter(|_| !options.lossless) else {
        return Err(not_lossless(
            "A JPEG loses nothing only when its source is a JPEG that is unedited, or turned or \
             flipped with sides that are whole blocks.",
        ));
    };
    let full_chroma = match options.chroma {
        Some(chroma) => chroma == Chroma::Full,
        None => quality >= FULL_CHROMA_QUALITY && (origin.format != Format::Jpeg || origin.jpeg_full_chroma),
    };
    let settings = jpeg::Settings { quality, full_chroma, grey, optimise: true };
    if options.optimize {
        return with_trellis(gather(pixels)?.as_ref(), &settings, embedded);
    }
    let file = jpeg::encode(pixels.as_ref(), &settings, embedded.icc, &embedded.metadata)?;
    recoded(file, options).ok_or_else(|| Error::internal("a new JPEG could not be made progressive"))
}

/// A progressive file made with mozjpeg's quantisation tables and trellis quantisation, and the best scans.
fn with_trellis(
    picture: &Picture,
    settings: &jpeg::Settings,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    let encoder =
        Encoder::max_compression().quality(settings.quality).force_baseline(true).optimize_scans(false);
    let coded = if settings.grey {
        encoder.encode_gray(&samples::stored(picture, true), picture.width(), picture.height())
    } else {
        let subsampling = if settings.full_chroma { Subsampling::S444 } else { Subsampling::S420 };
        encoder.subsampling(subsampling).encode_rgb(picture.bytes(), picture.width(), picture.height())
    };
    let file = lossless::with_metadata(&coded.map_err(Error::internal)?, embedded.icc, &embedded.metadata)?;
    file.and_then(|file| lossless::progressive(&file))
        .ok_or_else(|| Error::internal("mozjpeg wrote a malformed file"))
}

/// `file` in the coding that the options ask for; none if it cannot be made progressive.
fn recoded(file: Vec<u8>, options: &Options) -> Option<Vec<u8>> {
    if options.progressive {
        lossless::progressive(&file)
    } else if options.optimize {
        Some(lossless::smallest(file))
    } else {
        Some(file)
    }
}

/// The JPEG `file` with other metadata, and every coefficient as it is; none if it is damaged.
pub fn with_metadata(file: &[u8], options: &Options, embedded: &EmbeddedMetadata) -> Result<Option<Vec<u8>>> {
    Ok(lossless::with_metadata(file, embedded.icc, &embedded.metadata)?
        .and_then(|file| recoded(file, options)))
}

/// The JPEG `file` with its compressed data kept, after `turn` of the upright picture. None if the
/// source is something else, an option needs new data, or its blocks cannot be turned exactly.
pub fn keep_jpeg(file: &[u8], turn: Turn, origin: &Info, options: &Options) -> Result<Option<Encoded>> {
    let recompresses = options.asks_for_loss() || options.changes_pixels(origin);
    if origin.format != Format::Jpeg || options.format != Format::Jpeg || recompresses {
        return Ok(None);
    }
    let options = Options { mapping: Some(Mapping::turning(turn)), ..options.clone() };
    let plan = Plan::new(turn.shape(Shape::rgb8(origin.width, origin.height)), origin, &options)?;
    let turned = jpeg::transform(file, origin.turn.then(turn), plan.embedded.icc, &plan.embedded.metadata)?;
    let cap = options.max_bytes.filter(|_| !options.lossless).unwrap_or(u64::MAX);
    let fitting = turned.and_then(|file| recoded(file, &options)).filter(|file| file.len() as u64 <= cap);
    let mut notices = plan.into_notices();
    notices.push(data_kept());
    Ok(fitting.map(|bytes| Encoded { bytes, quality: None, notices }))
}

pub fn data_kept() -> Notice {
    Notice::note(NoticeCode::JpegDataKept, "Kept the JPEG's compressed data, so no quality was lost.")
}
