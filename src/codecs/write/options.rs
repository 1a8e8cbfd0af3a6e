//! What the user asked of a saved file, and whether its format can honour that.

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::metadata::{Edits, Mapping, Policy};
use crate::codecs::{Format, Info};
use crate::pixels::{Colour, Shape};

/// Below this a byte cap is better met by a smaller picture.
pub const LOWEST_AUTOMATIC_QUALITY: u8 = 40;
pub const WEBP_QUALITY: u8 = 85;
const LARGEST_ICON: u32 = 256;

/// The resolution at which colour is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chroma {
    /// 4:4:4
    Full,
    /// 4:2:0
    Half,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub format: Format,
    /// From 1 to 100.
    pub quality: Option<u8>,
    /// Use the lowest quality that looks the same.
    pub auto_quality: bool,
    /// Spend more time on a smaller file.
    pub optimize: bool,
    pub progressive: bool,
    /// The file takes its source's place, which is no gain if nothing is edited and it comes out larger.
    pub replaces_source: bool,
    pub max_bytes: Option<u64>,
    pub lossless: bool,
    /// What to lay clear areas on. Without it they stay clear, or in a JPEG become white.
    pub background: Option<Colour>,
    pub metadata: Policy,
    pub fields: Edits,
    /// From the upright source to the picture. Without it, tags that mark places are left out.
    pub mapping: Option<Mapping>,
    pub dpi: Option<f64>,
    pub chroma: Option<Chroma>,
    /// The most colours that a PNG or GIF may use, from 2 to 256.
    pub palette: Option<u16>,
    /// Convert to sRGB instead of embedding the picture's own profile.
    pub srgb: bool,
    /// The sides of the squares in an icon.
    pub icon_sizes: Vec<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: Format::Png,
            quality: None,
            auto_quality: false,
            optimize: false,
            progressive: false,
            replaces_source: false,
            max_bytes: None,
            lossless: false,
            background: None,
            metadata: Policy::default(),
            fields: Edits::new(),
            mapping: None,
            dpi: None,
            chroma: None,
            palette: None,
            srgb: false,
            icon_sizes: Vec::new(),
        }
    }
}

impl Options {
    /// The quality to start from; none if the file is not compressed with loss.
    pub fn quality_for(&self, origin: &Info) -> Option<u8> {
        let usual = match self.format {
            Format::Jpeg => origin.jpeg_quality.map_or(90, |quality| quality.clamp(80, 95)),
            Format::Webp if self.lossless || (origin.lossless && !self.asks_for_loss()) => return None,
            Format::Webp => WEBP_QUALITY,
            Format::Avif => 80,
            _ => return None,
        };
        Some(self.quality.unwrap_or(usual))
    }

    /// Whether a quality was asked for, in a format that has one.
    pub fn asks_for_loss(&self) -> bool {
        self.format.has_quality() && (self.quality.is_some() || self.auto_quality)
    }

    /// Whether a flag other than the quality rules out the source's compressed data.
    pub(super) fn changes_pixels(&self, origin: &Info) -> bool {
        (self.srgb && (origin.converted || !origin.space.is_srgb()))
            || (self.chroma.is_some() && matches!(self.format, Format::Jpeg | Format::Avif))
            || (self.background.is_some() && origin.format != Format::Jpeg)
            || self.palette.is_some()
            || !self.icon_sizes.is_empty()
    }

    /// The size at which a picture of `shape` is stored, which differs only in an icon.
    pub fn stored_shape(&self, shape: Shape) -> Shape {
        match self.icon_sizes.iter().max() {
            _ if self.format != Format::Ico => shape,
            Some(&side) => shape.sized(side, side),
            None => shape.within(LARGEST_ICON),
        }
    }

    /// The memory that encoding so many pixels may need, beyond a few copies of them.
    pub fn working_bytes(&self, pixels: u64) -> u64 {
        /// SSIMULACRA2's, for a sample of a megapixel at most.
        const METRIC_BYTES_PER_PIXEL: u64 = 200;
        let per_pixel = match self.format {
            Format::Avif => 40,
            Format::Jpeg | Format::Png if self.optimize => 32,
            // Whether it is lossless may depend on the source.
            Format::Webp if !self.asks_for_loss() => 16,
            _ => 0,
        };
        let judged = if self.auto_quality && self.asks_for_loss() { pixels.min(1 << 20) } else { 0 };
        pixels * per_pixel + judged * METRIC_BYTES_PER_PIXEL
    }

    /// Refuses options that contradict each other or the format, whatever the picture.
    pub fn check(&self) -> Result<()> {
        let format = self.format;
        if !format.is_writable() || (format == Format::Avif && !cfg!(feature = "avif")) {
            return Err(not_writable(format));
        }
        if let Some(colour) = self.background.filter(|colour| !colour.is_opaque()) {
            if format == Format::Jpeg {
                return Err(Error::invalid(format!(
                    "JPEG has no transparency, so --background cannot be {colour}."
                ))
                .hint("Use a solid colour, or save as PNG or WebP."));
            } else if colour.0[3] > 0.0 {
                return Err(Error::invalid(format!("--background must be a solid colour, not {colour}."))
                    .hint("Example: --background white"));
            }
        }
        if self.palette.is_some() && !matches!(format, Format::Png | Format::Gif) {
            return Err(Error::usage(format!("--palette is for PNG and GIF, not {format}."))
                .hint("Leave it out, or save as PNG."));
        }
        if let Some(size) = self.icon_sizes.iter().find(|&&size| size > LARGEST_ICON) {
            return Err(Error::invalid(format!("An icon's sizes go up to {LARGEST_ICON}, not {size}."))
                .hint("Example: --sizes 16,32,48,256"));
        }
        if self.lossless { self.check_lossless() } else { Ok(()) }
    }

    fn check_lossless(&self) -> Result<()> {
        let lossy = [
            ("--quality", self.asks_for_loss() && self.format != Format::Avif),
            ("--chroma 420", self.chroma == Some(Chroma::Half)),
            ("--palette", self.palette.is_some()),
        ];
        if let Some((flag, _)) = lossy.iter().find(|(_, given)| *given) {
            return Err(Error::usage(format!("--lossless and {flag} contradict each other."))
                .hint("Leave one of them out."));
        }
        if self.format == Format::Avif {
            Err(not_lossless("AVIF is always written with loss."))
        } else {
            Ok(())
        }
    }

    /// A note for each option that does no harm but has no effect in this format.
    pub(super) fn unused(&self) -> Vec<Notice> {
        let format = self.format;
        let has_quality = self.quality.is_some() || self.auto_quality;
        let fixed_chroma = match format {
            Format::Jpeg | Format::Avif => self.chroma,
            Format::Webp if !self.lossless => Some(Chroma::Half),
            _ => Some(Chroma::Full),
        };
        let chroma = if fixed_chroma == Some(Chroma::Half) { "is always 4:2:0" } else { "is always 4:4:4" };
        let cases = [
            ("--quality", has_quality && !format.has_quality(), "has no quality setting"),
            ("--progressive", self.progressive && format != Format::Jpeg, "is not written that way; JPEG is"),
            ("--chroma", self.chroma.is_some() && self.chroma != fixed_chroma, chroma),
            ("--dpi", self.dpi.is_some() && matches!(format, Format::Gif | Format::Ico), "has no resolution"),
        ];
        let note = |(flag, _, reason)| {
            Notice::note(NoticeCode::OptionIgnored, format!("{flag} was ignored: {format} {reason}."))
        };
        cases.into_iter().filter(|(_, unused, _)| *unused).map(note).collect()
    }
}

pub fn not_writable(format: Format) -> Error {
    if format.is_writable() {
        return Error::usage(format!("This build cannot write {format}."))
            .hint("Save as WebP, or install a build with the default features.");
    }
    Error::invalid(format!("{format} can be opened but not saved."))
        .hint("Save as jpg, png, webp, avif, gif, tif, bmp or ico.")
}

pub fn not_lossless(reason: &str) -> Error {
    Error::usage(format!("--lossless cannot be honoured. {reason}"))
        .hint("Leave it out, or save as PNG, WebP or TIFF.")
}
