//! The file formats that the program knows, and their names.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(with = "String", inline)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Jpeg,
    Png,
    Webp,
    Gif,
    Tiff,
    Bmp,
    Ico,
    Avif,
    Heic,
    Jxl,
    Svg,
    Pdf,
    Raw,
}

impl Format {
    pub const WRITABLE: [Self; 8] =
        [Self::Jpeg, Self::Png, Self::Webp, Self::Avif, Self::Gif, Self::Tiff, Self::Bmp, Self::Ico];
    pub const READ_ONLY: [Self; 5] = [Self::Heic, Self::Jxl, Self::Svg, Self::Pdf, Self::Raw];

    /// The endings of such files, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Jpeg => &["jpg", "jpeg", "jpe", "jfif"],
            Self::Png => &["png", "apng"],
            Self::Webp => &["webp"],
            Self::Gif => &["gif"],
            Self::Tiff => &["tif", "tiff"],
            Self::Bmp => &["bmp"],
            Self::Ico => &["ico"],
            Self::Avif => &["avif"],
            Self::Heic => &["heic", "heif", "hif"],
            Self::Jxl => &["jxl"],
            Self::Svg => &["svg", "svgz"],
            Self::Pdf => &["pdf"],
            Self::Raw => {
                &["dng", "cr2", "cr3", "crw", "nef", "nrw", "arw", "raf", "orf", "rw2", "pef", "srw"]
            }
        }
    }

    /// The format for an ending or a name, in any case.
    pub fn from_extension(ending: &str) -> Option<Self> {
        let matches =
            |format: &Self| format.extensions().iter().any(|known| ending.eq_ignore_ascii_case(known));
        Self::WRITABLE.into_iter().chain(Self::READ_ONLY).find(matches)
    }

    /// The format that a file's name claims.
    pub fn from_path(path: &Path) -> Option<Self> {
        Self::from_extension(&path.extension()?.to_string_lossy())
    }

    /// Whether such a file is drawn, at any size, and not decoded.
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Svg | Self::Pdf)
    }

    pub fn is_writable(self) -> bool {
        Self::WRITABLE.contains(&self)
    }

    pub fn may_animate(self) -> bool {
        matches!(self, Self::Gif | Self::Png | Self::Webp | Self::Avif | Self::Heic | Self::Jxl)
    }

    /// Whether it can be saved with more or less loss.
    pub fn has_quality(self) -> bool {
        matches!(self, Self::Jpeg | Self::Webp | Self::Avif)
    }

    /// Whether it is saved with a colour profile, EXIF and XMP.
    pub fn holds_metadata(self) -> bool {
        self.holds_iptc() || matches!(self, Self::Webp | Self::Avif)
    }

    pub fn holds_iptc(self) -> bool {
        matches!(self, Self::Jpeg | Self::Png | Self::Tiff)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::Webp => "WebP",
            Self::Gif => "GIF",
            Self::Tiff => "TIFF",
            Self::Bmp => "BMP",
            Self::Ico => "ICO",
            Self::Avif => "AVIF",
            Self::Heic => "HEIC",
            Self::Jxl => "JPEG XL",
            Self::Svg => "SVG",
            Self::Pdf => "PDF",
            Self::Raw => "camera raw",
        })
    }
}
