//! Chooses how a JPEG is written, and when its compressed data can be kept instead.

use super::options::not_lossless;
use super::plan::{EmbeddedMetadata, Plan};
use super::{Chroma, Encoded, Options};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::{Format, Info, jpeg};
use crate::pixels::turn::Turn;
use crate::pixels::{Shape, Source};

/// From this quality up, halved colour would be the most visible loss.
const FULL_CHROMA_QUALITY: u8 = 90;

pub fn encode(
    pixels: &Source,
    grey: bool,
    quality: Option<u8>,
    origin: &Info,
    options: &Options,
    labels: &EmbeddedMetadata,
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
    jpeg::encode(pixels.as_ref(), &settings, labels.icc, &labels.metadata)
}

/// The JPEG `file` with its compressed data kept, after `turn` of the upright picture. None if the
/// source is something else, an option needs new data, or its blocks cannot be turned exactly.
pub fn keep_jpeg(file: &[u8], turn: Turn, origin: &Info, options: &Options) -> Result<Option<Encoded>> {
    let converts = options.srgb && !origin.space.is_srgb();
    let recompresses = options.quality.is_some() || options.chroma.is_some() || converts;
    if origin.format != Format::Jpeg || options.format != Format::Jpeg || recompresses {
        return Ok(None);
    }
    let shape = turn.shape(Shape::rgb8(origin.width, origin.height));
    let turned = Info { turn: origin.turn.then(turn), ..origin.clone() };
    let plan = Plan::new(shape, &turned, options)?;
    let bytes = jpeg::transform(file, turned.turn, plan.labels.icc, &plan.labels.metadata)?;
    let cap = options.max_bytes.filter(|_| !options.lossless).unwrap_or(u64::MAX);
    let fitting = bytes.filter(|bytes| bytes.len() as u64 <= cap);
    let mut notices = plan.into_notices();
    notices.push(Notice::note(
        NoticeCode::JpegDataKept,
        "Kept the JPEG's compressed data, so no quality was lost.",
    ));
    Ok(fitting.map(|bytes| Encoded { bytes, quality: None, notices }))
}
