//! The flags that say how a picture is saved, and the reading of their values.

use crate::base::error::{Error, Result};
use crate::base::{limits, values};
use crate::codecs::Format;
use crate::codecs::metadata::{Assignment, Policy};
use crate::codecs::write::{Chroma, Options};
use crate::export::Settings;
use crate::pixels::Colour;

/// The flags that say how a picture is saved.
#[derive(clap::Args, Debug)]
pub struct SaveFlags {
    /// jpeg, png, webp, avif, gif, tiff, bmp or ico, where the file's ending does not say
    #[arg(long, value_name = "NAME", value_parser = format)]
    pub format: Option<Format>,
    /// 1 to 100, or auto: the lowest that looks the same. By default a JPEG source's, held within 80 to 95, or else 90; WebP 85; AVIF 80
    #[arg(short, long, value_name = "N", value_parser = quality, allow_negative_numbers = true)]
    quality: Option<Quality>,
    /// Spend more time on a smaller file. An unedited one loses nothing, and never grows
    #[arg(long, alias = "optimise")]
    optimize: bool,
    /// A progressive JPEG, which a browser shows whole while it loads
    #[arg(long)]
    progressive: bool,
    /// Lower the quality, as far as 40, until the file fits in a size such as 200KB (200,000 bytes)
    #[arg(long, alias = "max-size", value_name = "SIZE", value_parser = max_bytes, allow_hyphen_values = true)]
    max_bytes: Option<u64>,
    /// Lose nothing: lossless WebP, or an error where the format would lose detail
    #[arg(long)]
    lossless: bool,
    /// Flatten transparency on this colour. JPEG always flattens, by default on white
    #[arg(long, value_name = "COLOR")]
    pub background: Option<Colour>,
    /// no-gps (default: all but the location), keep or strip. The colour profile always stays
    #[arg(long, value_name = "WHICH")]
    metadata: Option<Policy>,
    /// Write copyright, artist, title, caption, keywords, rating or date; no text removes it. May be repeated
    #[arg(long, value_name = "FIELD=TEXT", action = clap::ArgAction::Append)]
    set: Vec<Assignment>,
    /// The resolution to record for printing; it changes no pixel
    #[arg(long, value_name = "N", value_parser = dpi, allow_negative_numbers = true)]
    dpi: Option<f64>,
    /// The colour resolution of a JPEG or AVIF: 444 keeps coloured text sharp, 420 is smaller
    #[arg(long, value_name = "444|420", value_parser = chroma)]
    chroma: Option<Chroma>,
    /// Reduce a PNG or GIF to a palette of 2 to 256 colours (default 256)
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "256", value_parser = palette)]
    palette: Option<u16>,
    /// srgb converts a wide-gamut picture; keep (default) embeds its profile
    #[arg(long = "profile", value_name = "srgb|keep", value_parser = converts)]
    srgb: Option<bool>,
    /// Widths such as 800,1600: one file each, named NAME-800.jpg and so on; for ICO, the icon's sizes
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = size, allow_hyphen_values = true)]
    sizes: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Quality {
    Auto,
    Fixed(u8),
}

impl Quality {
    fn number(self) -> Option<u8> {
        match self {
            Self::Auto => None,
            Self::Fixed(quality) => Some(quality),
        }
    }
}

impl SaveFlags {
    pub fn settings(self) -> Settings {
        let encoding = Options {
            quality: self.quality.and_then(Quality::number),
            auto_quality: self.quality == Some(Quality::Auto),
            optimize: self.optimize,
            progressive: self.progressive,
            fields: Assignment::merge(&self.set),
            max_bytes: self.max_bytes,
            lossless: self.lossless,
            background: self.background,
            metadata: self.metadata.unwrap_or_default(),
            dpi: self.dpi,
            chroma: self.chroma,
            palette: self.palette,
            srgb: self.srgb.unwrap_or_default(),
            ..Options::default()
        };
        Settings { format: self.format, sizes: self.sizes, encoding }
    }
}

fn wrong(flag: &str, takes: &str, text: &str, example: &str) -> Error {
    Error::invalid(format!("--{flag} takes {takes}, not {}.", values::quoted(text)))
        .hint(format!("Example: --{flag} {example}"))
}

fn whole(flag: &str, text: &str, unit: &str, [low, high]: [u32; 2], example: &str) -> Result<u32> {
    let allowed = |number: &f64| number.fract() == 0.0 && (f64::from(low)..=f64::from(high)).contains(number);
    let number = values::number_in(text, &[unit]).filter(allowed).map(|number| number as u32);
    number.ok_or_else(|| wrong(flag, &format!("a whole number between {low} and {high}"), text, example))
}

fn format(text: &str) -> Result<Format> {
    Format::from_extension(text.trim_start_matches('.'))
        .ok_or_else(|| wrong("format", "jpeg, png, webp, avif, gif, tiff, bmp or ico", text, "webp"))
}

fn quality(text: &str) -> Result<Quality> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Quality::Auto);
    }
    whole("quality", text, "%", [1, 100], "85").map(|quality| Quality::Fixed(quality as u8))
}

fn palette(text: &str) -> Result<u16> {
    whole("palette", text, "", [2, 256], "64").map(|colours| colours as u16)
}

fn size(text: &str) -> Result<u32> {
    whole("sizes", text, "px", [1, limits::SIDE], "800,1600")
}

fn dpi(text: &str) -> Result<f64> {
    values::bounded("dpi", text, &["dpi", "ppi"], 1.0..=65_535.0)
        .map_err(|error| error.hint("Example: --dpi 300"))
}

fn max_bytes(text: &str) -> Result<u64> {
    let bytes = values::bytes(text).filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| wrong("max-bytes", "a size in B, KB or MB", text, "200KB"))
}

fn chroma(text: &str) -> Result<Chroma> {
    match text.replace(':', "").as_str() {
        "444" => Ok(Chroma::Full),
        "420" => Ok(Chroma::Half),
        _ => Err(wrong("chroma", "444 or 420", text, "444")),
    }
}

fn converts(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "srgb" => Ok(true),
        "keep" => Ok(false),
        _ => Err(wrong("profile", "srgb or keep", text, "srgb")),
    }
}
