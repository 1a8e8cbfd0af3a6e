//! Fits a picture to what its format can hold, and says what had to give.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Options, samples};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::codecs::metadata::{Metadata, Policy, Target};
use crate::codecs::{Format, Info, jpeg};
use crate::pixels::{Colour, Picture, Shape, Source, gather, map_rows};

/// Everything in a file besides its pixels.
#[derive(Default)]
pub struct EmbeddedMetadata<'a> {
    pub icc: Option<&'a [u8]>,
    pub metadata: Metadata,
}

pub struct Plan<'a> {
    pub labels: EmbeddedMetadata<'a>,
    origin: &'a Info,
    options: &'a Options,
    notices: Vec<Notice>,
    /// Set by the first strip in which flattening covers something clear.
    flattened: Arc<AtomicBool>,
}

impl<'a> Plan<'a> {
    pub fn new(shape: Shape, origin: &'a Info, options: &'a Options) -> Result<Self> {
        options.check()?;
        check_size(shape, options.format)?;
        let format = options.format;
        let space = &origin.space;
        let mut notices = options.unused();
        let carries_profile = !matches!(format, Format::Gif | Format::Bmp | Format::Ico);
        let icc = space.icc().filter(|_| carries_profile && (space.is_srgb() || !options.srgb));
        if icc.is_none() && !space.is_srgb() {
            let why = if options.srgb { String::new() } else { format!(", as {format} carries no profile") };
            notices.push(Notice::note(
                NoticeCode::ConvertedToSrgb,
                format!("Converted {} to sRGB{why}.", space.name()),
            ));
        }
        if shape.is_16_bit && !holds_sixteen_bits(options) {
            let message = "Reduced 16 bits a channel to 8. PNG without a palette and TIFF keep all 16.";
            notices.push(Notice::note(NoticeCode::DepthReduced, message));
        }
        let target = Target {
            policy: options.metadata,
            width: shape.width,
            height: shape.height,
            srgb: icc.is_none() || space.is_srgb(),
            dpi: options.dpi.map(|dpi| [dpi; 2]).or_else(|| upright_dpi(origin)),
            // A JPEG segment holds 65,533 bytes, of which each block's own heading takes a few.
            block_bytes: if format == Format::Jpeg { 65_500 } else { limits::METADATA_BYTES },
        };
        let metadata = carried(origin.metadata.cleaned(&target, &mut notices), options, &mut notices);
        Ok(Self {
            labels: EmbeddedMetadata { icc, metadata },
            origin,
            options,
            notices,
            flattened: Arc::default(),
        })
    }

    /// The pixels as the encoder takes them, and whether to store them as grey. They stay a stream
    /// unless something must be known of all of them first, or they may be encoded more than once.
    pub fn prepare(&self, pixels: &Source) -> Result<(Source, bool)> {
        let pixels = self.convert(pixels);
        let may_be_grey = self.origin.grey && self.labels.icc.is_none();
        if !may_be_grey && !pixels.shape().alpha && self.options.max_bytes.is_none() {
            return Ok((pixels, false));
        }
        let whole = gather(&pixels)?;
        let grey = may_be_grey && samples::is_grey(&whole);
        if whole.shape().alpha && whole.is_opaque() {
            let shape = Shape { alpha: false, ..whole.shape() };
            return Ok((each_strip(whole, shape, move |strip| strip.convert(false, shape.is_16_bit)), grey));
        }
        Ok((whole, grey))
    }

    /// `pixels` in the file's space and depth, flattened if need be, with nothing under clear areas.
    pub fn convert(&self, pixels: &Source) -> Source {
        let space = &self.origin.space;
        let ground = self.background().map(|colour| space.encode(colour)).map(|[r, g, b, _]| [r, g, b]);
        let mut pixels = pixels.clone();
        if pixels.shape().alpha {
            let shape = pixels.shape();
            let flattened = self.flattened.clone();
            pixels = each_strip(pixels, Shape { alpha: ground.is_none(), ..shape }, move |strip| {
                let Some(ground) = ground else { return samples::without_hidden_colour(strip) };
                flattened.fetch_or(!strip.is_opaque(), Ordering::Relaxed);
                strip.flatten(ground)
            });
        }
        if self.labels.icc.is_none() {
            pixels = space.srgb_source(&pixels);
        }
        if pixels.shape().is_16_bit && !holds_sixteen_bits(self.options) {
            let shape = Shape { is_16_bit: false, ..pixels.shape() };
            pixels = each_strip(pixels, shape, move |strip| strip.convert(shape.alpha, false));
        }
        pixels
    }

    fn background(&self) -> Option<Colour> {
        let unavoidable = (self.options.format == Format::Jpeg).then_some(Colour::WHITE);
        self.options.background.filter(|colour| colour.is_opaque()).or(unavoidable)
    }

    /// What there is to say once the pixels have been read.
    pub fn into_notices(mut self) -> Vec<Notice> {
        if let Some(colour) = self.background().filter(|_| self.flattened.load(Ordering::Relaxed)) {
            let advice = match self.options.background {
                Some(_) => "",
                None => {
                    " JPEG has no transparency: choose a colour with --background, or save as PNG or WebP."
                }
            };
            let message = format!("Transparent areas were flattened on {colour}.{advice}");
            self.notices.push(Notice::note(NoticeCode::AlphaFlattened, message));
        }
        self.notices
    }
}

fn each_strip(
    pixels: Source,
    shape: Shape,
    change: impl Fn(Picture) -> Picture + Send + Sync + 'static,
) -> Source {
    map_rows(shape, pixels.reach(), move |rows| pixels.read(rows).map(&change))
}

fn holds_sixteen_bits(options: &Options) -> bool {
    matches!(options.format, Format::Png | Format::Tiff) && options.palette.is_none()
}

fn check_size(shape: Shape, format: Format) -> Result<()> {
    let longest = match format {
        Format::Webp => 16_383,
        Format::Jpeg => jpeg::MAX_SIDE,
        Format::Gif | Format::Avif => 65_535,
        _ => limits::SIDE,
    };
    if shape.long_side() <= longest {
        return Ok(());
    }
    let Shape { width, height, .. } = shape;
    Err(Error::limit(format!("{width}x{height} is over {format}'s limit of {longest} pixels a side."))
        .hint(format!("Save as PNG or TIFF, or shrink the picture with --fit {longest}x{longest}")))
}

fn upright_dpi(origin: &Info) -> Option<[f64; 2]> {
    let [across, down] =
        origin.metadata.dpi.filter(|dpi| dpi.iter().all(|dots| (1.0..=65_535.0).contains(dots)))?;
    Some(if origin.turn.transpose { [down, across] } else { [across, down] })
}

/// The part of `metadata` for which the format has a place.
fn carried(mut metadata: Metadata, options: &Options, notices: &mut Vec<Notice>) -> Metadata {
    /// What files state when nobody chose a resolution.
    const UNCHOSEN_DPI: [f64; 2] = [72.0; 2];
    let format = options.format;
    let mut lost = Vec::new();
    if matches!(format, Format::Gif | Format::Bmp | Format::Ico) {
        lost.extend(metadata.exif.take().map(|_| "EXIF"));
        lost.extend(metadata.xmp.take().map(|_| "XMP"));
        // Keeping the location is not on offer here.
        notices.retain(|notice| notice.code != NoticeCode::LocationRemoved);
    }
    if !matches!(format, Format::Jpeg | Format::Png | Format::Tiff) {
        lost.extend(metadata.iptc.take().map(|_| "IPTC"));
    }
    if !lost.is_empty() {
        let message =
            format!("{format} has no place for this metadata, so it was left out: {}.", lost.join(", "));
        notices.push(Notice::note(NoticeCode::MetadataDropped, message));
    }
    if matches!(format, Format::Webp | Format::Avif) && metadata.exif.is_none() {
        let inherited =
            |dpi: &[f64; 2]| options.metadata != Policy::Strip && dpi.map(f64::round) != UNCHOSEN_DPI;
        metadata.exif =
            metadata.dpi.filter(|dpi| options.dpi.is_some() || inherited(dpi)).map(Metadata::exif_for);
    }
    metadata
}
