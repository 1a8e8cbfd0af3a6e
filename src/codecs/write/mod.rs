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
pub mod pdf;
mod perceptual;
mod plan;
mod png;
mod quality;
mod rewrite;
mod samples;
#[cfg(test)]
mod tests;
mod tiff;
mod webp;

pub use self::animation::encode_animation;
use self::deflate::Effort;
pub use self::ico::{ico_of, icon_sizes};
pub use self::jpeg::keep_jpeg;
pub use self::options::{Chroma, Options};
use self::plan::{EmbeddedMetadata, Plan};
pub use self::rewrite::rewrite;
pub use self::tiff::{Page, encode_pages};
use super::{Format, Info};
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
    let compress =
        |pixels: &Source, quality, embedded: &EmbeddedMetadata, remarks: &mut Vec<Notice>| match options
            .format
        {
            Format::Jpeg => jpeg::encode(pixels, grey, quality, origin, options, embedded),
            Format::Png => png::still(pixels, grey, origin, options, embedded, remarks),
            Format::Webp => webp::encode(pixels, quality, options, embedded),
            Format::Gif => gif::encode(pixels, options, remarks),
            Format::Tiff => tiff::encode(pixels, grey, origin, options, embedded),
            Format::Bmp => bmp::encode(pixels, grey, embedded),
            Format::Ico => ico::encode(pixels, &options.icon_sizes, remarks),
            #[cfg(feature = "avif")]
            Format::Avif => avif::encode(pixels, plan.shape, quality, origin, options, embedded),
            other => Err(options::not_writable(other)),
        };
    let mut remarks = Vec::new();
    let mut wanted = options.quality_for(origin);
    if options.auto_quality && wanted.is_some() {
        let trial = |sample: &Source, quality| {
            compress(sample, Some(quality), &EmbeddedMetadata::default(), &mut Vec::new())
        };
        wanted = perceptual::lowest_quality(&pixels, trial, &mut remarks)?.or(wanted);
    }
    let mut encoded = quality::within_cap(wanted, pixels.shape().pixels(), options, |quality| {
        compress(&pixels, quality, &plan.embedded, &mut remarks)
    })?;
    encoded.notices.splice(..0, plan.into_notices().into_iter().chain(remarks));
    Ok(encoded)
}

/// A PNG with no profile or metadata, made quickly: for masks, views and uploads.
pub fn plain_png(picture: &Picture) -> Result<Vec<u8>> {
    png::encode(picture, false, &EmbeddedMetadata::default(), Effort::Quick)
}
