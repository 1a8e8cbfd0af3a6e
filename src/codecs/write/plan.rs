//! Fits a picture to what its format can hold, and says what had to give.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Options, samples};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::codecs::decoder::samples::blacken_clear;
use crate::codecs::metadata::{Mapping, Metadata, Policy, Target};
use crate::codecs::{Format, Info, PngColour, jpeg};
use crate::pixels::turn::Turn;
use crate::pixels::{Colour, Picture, Shape, Source, gather, map_rows};

/// Everything in a file besides its pixels.
#[derive(Default)]
pub struct EmbeddedMetadata<'a> {
    pub icc: Option<&'a [u8]>,
    /// What a PNG states in place of a profile.
    pub png_colour: Option<PngColour>,
    pub metadata: Metadata,
}

pub struct Plan<'a> {
    /// The picture's size, and the depth at which it is stored.
    pub shape: Shape,
    pub embedded: EmbeddedMetadata<'a>,
    origin: &'a Info,
    options: &'a Options,
    notices: Vec<Notice>,
    /// Set by the first strip in which flattening covers something clear.
    flattened: Arc<AtomicBool>,
}

impl<'a> Plan<'a> {
    /// For upright pixels of `shape`.
    pub fn new(shape: Shape, origin: &'a Info, options: &'a Options) -> Result<Self> {
        let mapping = options.mapping.map(|mapping| Mapping::turning(origin.turn).then(mapping));
        Self::oriented(shape, Turn::NONE, mapping, origin, options)
    }

    /// For the source's own compressed data, which keeps its orientation tag.
    pub fn as_stored(origin: &'a Info, options: &'a Options) -> Result<Self> {
        Self::oriented(stored_shape(origin), origin.turn, Some(Mapping::IDENTITY), origin, options)
    }

    fn oriented(
        shape: Shape,
        orientation: Turn,
        mapping: Option<Mapping>,
        origin: &'a Info,
        options: &'a Options,
    ) -> Result<Self> {
        options.check()?;
        let format = options.format;
        check_size(shape, format)?;
        let space = &origin.space;
        let mut notices = options.unused();
        let keeps_space = format.holds_metadata() && (space.is_srgb() || !options.srgb);
        let png_colour = origin.png_colour.filter(|_| keeps_space && format == Format::Png);
        let icc = space.icc().filter(|_| keeps_space && origin.png_colour.is_none());
        let converts = icc.is_none() && png_colour.is_none() && !space.is_srgb();
        if converts {
            let why = match origin.png_colour {
                _ if options.srgb => String::new(),
                Some(_) => ", as only PNG can state it".into(),
                None => format!(", as {format} carries no profile"),
            };
            let message = format!("Converted {} to sRGB{why}.", space.name());
            notices.push(Notice::note(NoticeCode::ConvertedToSrgb, message));
        }
        let is_16_bit =
            shape.is_16_bit && matches!(format, Format::Png | Format::Tiff) && options.palette.is_none();
        if shape.is_16_bit && !is_16_bit {
            let message = "Reduced 16 bits a channel to 8. PNG without a palette and TIFF keep all 16.";
            notices.push(Notice::note(NoticeCode::DepthReduced, message));
        }
        let source = stored_shape(origin);
        let transposed = mapping.map_or(origin.turn, |mapping| mapping.turn).transpose;
        let target = Target {
            policy: options.metadata,
            orientation,
            srgb: converts || space.is_srgb(),
            dpi: options.dpi.map(|dpi| [dpi; 2]).or_else(|| source_dpi(origin, transposed)),
            source_size: [source.width, source.height],
            mapping,
            ..Target::plain(format, shape.width, shape.height)
        };
        let mut metadata = origin.metadata.carried(&target, &options.fields, &mut notices);
        add_resolution(&mut metadata, options);
        Ok(Self {
            shape: Shape { is_16_bit, ..shape },
            embedded: EmbeddedMetadata { icc, png_colour, metadata },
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
        let may_be_grey = self.origin.grey && self.embedded.icc.is_none();
        if !may_be_grey
            && !pixels.shape().alpha
            && self.options.max_bytes.is_none()
            && !self.options.auto_quality
        {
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
            pixels = each_strip(pixels, Shape { alpha: ground.is_none(), ..shape }, move |mut strip| {
                let Some(ground) = ground else {
                    // Clear pixels would otherwise still hold a background that was removed.
                    blacken_clear(&mut strip);
                    return strip;
                };
                flattened.fetch_or(!strip.is_opaque(), Ordering::Relaxed);
                strip.flatten(ground)
            });
        }
        if self.embedded.icc.is_none() && self.embedded.png_colour.is_none() {
            pixels = space.srgb_source(&pixels);
        }
        if pixels.shape().is_16_bit && !self.shape.is_16_bit {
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

fn stored_shape(origin: &Info) -> Shape {
    origin.turn.shape(Shape::rgb8(origin.width, origin.height))
}

fn source_dpi(origin: &Info, transposed: bool) -> Option<[f64; 2]> {
    let [across, down] =
        origin.metadata.dpi.filter(|dpi| dpi.iter().all(|dots| (1.0..=65_535.0).contains(dots)))?;
    Some(if transposed { [down, across] } else { [across, down] })
}

/// WebP and AVIF have no place for a resolution but EXIF.
fn add_resolution(metadata: &mut Metadata, options: &Options) {
    /// What files state when nobody chose a resolution.
    const UNCHOSEN_DPI: [f64; 2] = [72.0; 2];
    if matches!(options.format, Format::Webp | Format::Avif) && metadata.exif.is_none() {
        let inherited =
            |dpi: &[f64; 2]| options.metadata != Policy::Strip && dpi.map(f64::round) != UNCHOSEN_DPI;
        metadata.exif =
            metadata.dpi.filter(|dpi| options.dpi.is_some() || inherited(dpi)).map(Metadata::exif_for);
    }
}
