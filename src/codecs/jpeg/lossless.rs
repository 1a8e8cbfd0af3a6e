//! Gives a JPEG other metadata, or another entropy coding, and leaves every coefficient as it is.

use libjpeg_turbo_rs::write_coefficients_optimized;

use super::annotations::{self, ADOBE};
use super::decode::blocks;
use super::encode::progressive;
use super::header::{Header, Model, is_in_range};
use super::segments;
use super::transform::copied;
use crate::base::error::Result;
use crate::codecs::metadata::Metadata;

/// The standard's limit, in a scan of several components.
const MAX_UNIT_BLOCKS: usize = 10;

/// `bytes` with `metadata` in place of its own. It keeps its profile, or else gets `icc`. None if it
/// is damaged.
pub fn with_metadata(bytes: &[u8], icc: Option<&[u8]>, metadata: &Metadata) -> Result<Option<Vec<u8>>> {
    let header = Header::parse(bytes)?;
    let own = annotations::profile(&header.segments);
    let icc = own.as_deref().or(icc);
    let start = if matches!(header.model, Model::Cmyk | Model::Ycck) {
        // Adobe's segment says how the inks are stored, and whether they are inverted.
        let mut start = vec![0xFF, segments::START];
        ADOBE.bodies(&header.segments).for_each(|body| ADOBE.put(&mut start, &[], body));
        annotations::put_description(&mut start, false, icc, metadata)?;
        start
    } else {
        annotations::start_file(header.model == Model::Rgb, icc, metadata)?
    };
    Ok(copied(start, bytes).filter(|_| segments::is_complete(bytes)))
}

/// `bytes` as a progressive file; none if its coefficients cannot be read.
pub fn progressive(bytes: &[u8]) -> Option<Vec<u8>> {
    recoded(bytes, false)
}

/// `bytes` in the smallest of its own coding, a progressive one, and a sequential one with fitted tables.
pub fn smallest(bytes: Vec<u8>) -> Vec<u8> {
    recoded(&bytes, true).filter(|recoded| recoded.len() < bytes.len()).unwrap_or(bytes)
}

fn recoded(bytes: &[u8], may_be_sequential: bool) -> Option<Vec<u8>> {
    let header = Header::parse(bytes).ok()?;
    let mut coefficients = blocks::stored(bytes, &header)?;
    coefficients.restart_interval = 0;
    let mut start = vec![0xFF, segments::START];
    for segment in header.segments.iter().filter(|segment| segment.is_annotation()) {
        segments::put(&mut start, segment.marker, &[segment.body]);
    }
    let mut frame = header.frame.clone();
    let tables = frame.share_tables(blocks::stored_steps(&coefficients)?);
    let planes = &coefficients.components;
    let is_codable = frame.blocks().len() <= MAX_UNIT_BLOCKS
        && planes.iter().all(|plane| plane.blocks.iter().all(is_in_range));
    let (progressive, sequential) = rayon::join(
        || is_codable.then(|| progressive::finish(start.clone(), &frame, &tables, planes)),
        || {
            may_be_sequential
                .then(|| copied(start.clone(), &write_coefficients_optimized(&coefficients).ok()?))?
        },
    );
    progressive.into_iter().chain(sequential).min_by_key(Vec::len)
}
