//! Turns pixels into the bytes of a file.

mod animation;
#[cfg(feature = "avif")]
mod avif;
mod bmp;
mod deflate;
mod gif;
mod ico;
mod jpeg;
mod options;
mod palette;
mod plan;
mod png;
mod samples;
#[cfg(test)]
mod tests;
mod tiff;
mod webp;

pub use self::animation::encode_animation;
use self::deflate::Effort;
use self::options::LOWEST_AUTOMATIC_QUALITY;
use self::plan::{EmbeddedMetadata, Plan};

pub use self::ico::icon_sizes;
pub use self::jpeg::keep_jpeg;
pub use self::options::{Chroma, Options};
use super::{Format, Info};
use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::pixels::{Picture, Source};

pub struct Encoded {
    /// Longer than [`Options::max_bytes`] if no allowed quality fits; the caller refuses such a file.
    pub bytes: Vec<u8>,
    /// The quality used, if the pixels were compressed with loss.
    pub quality: Option<u8>,
    pub notices: Vec<Notice>,
}

/// `pixels`, which came from `origin` and are in its space, as a file. Each row is read once.
pub fn encode(pixels: &Source, origin: &Info, options: &Options) -> Result<Encoded> {
    let plan = Plan::new(pixels.shape(), origin, options)?;
    let (pixels, grey) = plan.prepare(pixels)?;
    let pixels = &pixels;
    let labels = &plan.labels;
    let mut remarks = Vec::new();
    let mut encoded = within_cap(origin, options, |quality| match options.format {
        Format::Jpeg => jpeg::encode(pixels, grey, quality, origin, options, labels),
        Format::Png if options.palette.is_some() => png::indexed(pixels, options, labels, &mut remarks),
        Format::Png => png::encode(pixels.as_ref(), grey, labels, Effort::Small),
        Format::Webp => webp::encode(pixels, quality, labels),
        Format::Gif => gif::encode(pixels, options, &mut remarks),
        Format::Tiff => tiff::encode(pixels.as_ref(), grey, labels),
        Format::Bmp => bmp::encode(pixels, grey, labels),
        Format::Ico => ico::encode(pixels, &options.icon_sizes, &mut remarks),
        #[cfg(feature = "avif")]
        Format::Avif => avif::encode(pixels, quality, labels),
        other => Err(options::not_writable(other)),
    })?;
    encoded.notices.splice(..0, plan.into_notices().into_iter().chain(remarks));
    Ok(encoded)
}

/// A PNG with no profile or metadata, made quickly: for masks, views and uploads.
pub fn plain_png(picture: &Picture) -> Result<Vec<u8>> {
    png::encode(picture, false, &EmbeddedMetadata::default(), Effort::Quick)
}

/// The file at the wanted quality or, if that is over the cap, at the best one that fits.
fn within_cap(
    origin: &Info,
    options: &Options,
    mut attempt: impl FnMut(Option<u8>) -> Result<Vec<u8>>,
) -> Result<Encoded> {
    let quality = options.quality_for(origin);
    let first = Encoded { bytes: attempt(quality)?, quality, notices: Vec::new() };
    let (Some(wanted), Some(cap)) = (quality, options.max_bytes) else { return Ok(first) };
    if first.bytes.len() as u64 <= cap || wanted <= LOWEST_AUTOMATIC_QUALITY {
        return Ok(first);
    }
    let mut fitting = LOWEST_AUTOMATIC_QUALITY;
    let mut too_large = wanted;
    let mut bytes = attempt(Some(fitting))?;
    while bytes.len() as u64 <= cap && too_large - fitting > 1 {
        let middle = fitting.midpoint(too_large);
        match attempt(Some(middle))? {
            candidate if candidate.len() as u64 <= cap => (fitting, bytes) = (middle, candidate),
            _ => too_large = middle,
        }
    }
    let message = format!("Chose quality {fitting}, the best that fits in {}.", describe_bytes(cap));
    Ok(Encoded {
        bytes,
        quality: Some(fitting),
        notices: vec![Notice::note(NoticeCode::QualityLowered, message)],
    })
}
