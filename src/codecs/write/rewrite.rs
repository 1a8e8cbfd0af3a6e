//! Saves an unedited file in its own format without losing anything: for `--set`, `--optimize` and
//! `--progressive`, which have no reason to compress its pixels again.

use super::plan::Plan;
use super::{Encoded, Options, jpeg, png, tiff, webp};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::metadata::{Extra, Policy};
use crate::codecs::{Format, Info};
use crate::pixels::turn::Turn;

/// The smallest file that does what `options` ask of the unedited `file`. `encode` compresses its
/// pixels anew, and is called at most once.
pub fn rewrite(
    file: &[u8],
    origin: &Info,
    options: &Options,
    encode: impl FnOnce(&Options) -> Result<Encoded>,
) -> Result<Encoded> {
    let must_not_grow = must_not_grow(origin, options);
    let needs_rewriting =
        !options.fields.is_empty() || (options.progressive && options.format == Format::Jpeg);
    let may_keep = must_not_grow || (needs_rewriting && !options.asks_for_loss());
    if origin.format != options.format || !may_keep || options.changes_pixels(origin) {
        return encode(options);
    }
    let must_change = needs_rewriting || options.dpi.is_some() || options.metadata == Policy::Strip;
    let has_location = options.metadata == Policy::NoGps && origin.metadata.has_location();
    let may_copy = !must_change && !has_location;
    let is_over_cap = |length: usize| options.max_bytes.is_some_and(|cap| length as u64 > cap);
    if may_copy
        && !options.asks_for_loss()
        && !is_over_cap(file.len())
        && let Some(extra) = Extra::ALL.into_iter().find(|extra| extra.is_in(file))
    {
        let reason = format!("Left the file as it is, since any change would lose its {extra}.");
        return Ok(copy(file, Notice::note(NoticeCode::AlreadyOptimal, reason)));
    }

    let kept = with_kept_data(file, origin, options)?;
    let needs_encoding = match &kept {
        Some(kept) => is_over_cap(kept.bytes.len()),
        None if is_over_cap(file.len()) || must_change => true,
        // Those whose data can be kept are damaged, and encoding mends them.
        None => {
            !options.optimize
                && (has_location || matches!(origin.format, Format::Jpeg | Format::Png | Format::Webp))
        }
    };
    let anew = if needs_encoding || options.asks_for_loss() {
        Some(encode(options)?)
    } else if options.optimize && encodes_exactly(file, origin) {
        // It fails for a GIF whose frames together show more colours than one can hold.
        encode(&Options { lossless: true, ..options.clone() }).ok()
    } else {
        None
    };
    Ok(match kept.into_iter().chain(anew).min_by_key(|encoded| encoded.bytes.len()) {
        Some(smallest) if smallest.bytes.len() < file.len() || !may_copy => smallest,
        None if has_location => {
            let message =
                "The location is still in the file. Removing it needs new compression: leave out --optimize.";
            copy(file, Notice::warning(NoticeCode::LocationKept, message))
        }
        _ => copy(
            file,
            Notice::note(NoticeCode::AlreadyOptimal, "The file would be no smaller, so it is as it was."),
        ),
    })
}

fn must_not_grow(origin: &Info, options: &Options) -> bool {
    // Saving a file over itself with no other request is also the way to set its pixels upright.
    let aims_to_shrink = options.asks_for_loss() || (origin.turn == Turn::NONE && !options.lossless);
    options.optimize
        || (options.auto_quality && options.asks_for_loss())
        || (options.replaces_source && aims_to_shrink)
}

fn copy(file: &[u8], reason: Notice) -> Encoded {
    Encoded { bytes: file.to_vec(), quality: None, notices: vec![reason] }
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
