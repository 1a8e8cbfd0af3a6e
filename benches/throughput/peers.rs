//! The other tools, and how each is started.

use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    Libvips,
    Sharp,
    OpenCv,
    Pillow,
    ImageMagick,
    Odiff,
}

impl Peer {
    pub const ALL: [Self; 6] =
        [Self::Libvips, Self::Sharp, Self::OpenCv, Self::Pillow, Self::ImageMagick, Self::Odiff];

    /// The whole command line for a script, which for a plain program is its arguments.
    pub fn line(self, script: &str) -> String {
        let code = |import: &str| quoted(&format!("{import}\n{script}"));
        match self {
            Self::Libvips => match script.strip_prefix("vipsthumbnail ") {
                Some(arguments) => format!("{}thumbnail {arguments}", program("VIPS", "vips")),
                None => format!("{} {script}", program("VIPS", "vips")),
            },
            Self::Sharp => {
                format!("{} -e {}", program("NODE", "node"), code("const sharp = require('sharp');"))
            }
            Self::OpenCv => format!("{} -c {}", program("PYTHON", "python3"), code("import cv2")),
            Self::Pillow => {
                format!("{} -c {}", program("PYTHON", "python3"), code("from PIL import Image, ImageFilter"))
            }
            Self::ImageMagick => format!("{} {script}", program("MAGICK", "magick")),
            Self::Odiff => format!("{} {script}", program("ODIFF", "odiff")),
        }
    }

    /// A command line that succeeds if the peer is installed.
    pub fn probe(self) -> String {
        self.line(if matches!(self, Self::Sharp | Self::OpenCv | Self::Pillow) { "" } else { "--version" })
    }

    /// The exit status of a run that did its work.
    pub fn success(self) -> i32 {
        const FOUND_CHANGES: i32 = 22;
        if self == Self::Odiff { FOUND_CHANGES } else { 0 }
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Libvips => "libvips",
            Self::Sharp => "sharp",
            Self::OpenCv => "OpenCV",
            Self::Pillow => "Pillow",
            Self::ImageMagick => "ImageMagick",
            Self::Odiff => "odiff",
        })
    }
}

/// The program that `variable` names, or else the `usual` one on the path.
fn program(variable: &str, usual: &str) -> String {
    quoted(&std::env::var(variable).unwrap_or_else(|_| usual.into()))
}

fn quoted(text: &str) -> String {
    shlex::try_quote(text).expect("a script is text").into()
}
