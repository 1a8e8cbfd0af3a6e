//! Saves an unedited file in its own format without losing anything: for `--set`, `--optimize` and
//! `--progressive`, which have no reason to compress its pixels again.

use super::plan::Plan;
use super::{Encoded, Options, jpeg, png, tiff, webp};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::metadata::{self, Policy};
use crate::codecs::{Format, Info};

/// The smallest file that does what `options` ask of the unedited `file`. `encode` compresses its
/// pixels anew, and is called at most once.
pub fn rewrite(
    file: &[u8],
    origin: &Info,
    options: &Options,
    encode: impl FnOnce(&Options) -> Result<Encoded>,
) -> Result<Encoded> {
    let shrinks = options.optimize || (options.auto_quality && options.format.has_quality());
    let progressive = options.progressive && options.format == Format::Jpeg;
    let may_keep = shrinks || (!options.asks_for_loss() && (progressive || !options.fields.is_empty()));
    if origin.format != options.format || !may_keep || options.changes_pixels(origin) {
        return encode(options);
    }
    let kept = with_kept_data(file, origin, options)?;
    let must_change = progressive
        || !options.fields.is_empty()
        || options.dpi.is_some()
        || options.metadata == Policy::Strip;
    let leaks_location = options.metadata == Policy::NoGps && origin.metadata.has_location();
    let may_copy = shrinks && !must_change;
    let length = kept.as_ref().map_or(file.len(), |kept| kept.bytes.len()) as u64;
    let anew = if options.asks_for_loss() || options.max_bytes.is_some_and(|cap| length > cap) {
        Some(encode(options)?)
    } else if may_copy && !leaks_location && metadata::has_content_credentials(file) {
        return Ok(copy(
            file,
            "Left the file as it is, since any change would void its Content Credentials.",
        ));
    } else if kept.is_none() && !may_copy {
        Some(encode(options)?)
    } else if options.optimize && encodes_exactly(file, origin) {
        // It fails for a GIF whose frames together show more colours than one can hold.
        encode(&Options { lossless: true, ..options.clone() }).ok()
    } else {
        None
    };
    Ok(match kept.into_iter().chain(anew).min_by_key(|encoded| encoded.bytes.len()) {
        Some(smallest) if smallest.bytes.len() < file.len() || !may_copy || leaks_location => smallest,
        None if leaks_location => {
            let message = format!(
                "The location is still in this {}: removing it needs new compression, so leave out --optimize.",
                origin.format
            );
            Encoded { notices: vec![Notice::warning(NoticeCode::LocationKept, message)], ..copy(file, "") }
        }
        _ => copy(file, "The file cannot be made smaller at this quality, so it is as it was."),
    })
}

fn copy(file: &[u8], reason: &str) -> Encoded {
    Encoded {
        bytes: file.to_vec(),
        quality: None,
        notices: vec![Notice::note(NoticeCode::AlreadyOptimal, reason)],
    }
}

/// The file's own compressed data under new metadata; none if its format or its state forbids that.
fn with_kept_data(file: &[u8], origin: &Info, options: &Options) -> Result<Option<Encoded>> {
    let plan = Plan::as_stored(origin, options)?;
    let bytes = match origin.format {
        Format::Jpeg => jpeg::with_metadata(file, options, &plan.embedded)?,
        Format::Png => png::with_metadata(file, options, &plan.embedded.metadata)?,
        Format::Webp => webp::with_metadata(file, plan.shape, &plan.embedded.metadata),
        _ => None,
    };
    let mut notices = plan.into_notices();
    notices.extend((origin.format == Format::Jpeg).then(jpeg::data_kept));
    Ok(bytes.map(|bytes| Encoded { bytes, quality: None, notices }))
}

/// Whether decoding the file and encoding it again gives back all that it holds.
fn encodes_exactly(file: &[u8], origin: &Info) -> bool {
    match origin.format {
        Format::Gif => true,
        Format::Webp => origin.lossless,
        Format::Tiff => tiff::is_plain(file, origin),
        _ => false,
    }
}
