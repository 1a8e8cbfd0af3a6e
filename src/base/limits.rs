//! Every bound on input, in one place. `docs/limits.md` lists them for users.

use std::time::Duration;

use crate::base::error::{Error, Result};

/// Pixels along one side of any picture.
pub const SIDE: u32 = 1_000_000;
/// Bytes of a picture file, or of standard input.
pub const FILE_BYTES: u64 = 2_000_000_000;
/// Bytes of one colour profile or one block of metadata, once decompressed.
pub const METADATA_BYTES: usize = 16_000_000;
/// Frames of an animation, or pages of a document.
pub const FRAMES: u32 = 10_000;
/// An animation's frames together may have this many times the pixels of the largest still.
pub const ANIMATION_STILLS: u64 = 4;
/// Bytes of an SVG, once unzipped.
#[cfg(feature = "svg")]
pub const SVG_BYTES: u64 = 100_000_000;
/// Bytes that an SVG's CSS variables may take, with all that they add where they are used.
#[cfg(feature = "svg")]
pub const SVG_VARIABLE_BYTES: usize = 50_000_000;
/// How long an SVG or a PDF page may take to read, and to draw.
#[cfg(any(feature = "svg", feature = "pdf"))]
pub const DRAWING_TIME: Duration = Duration::from_secs(20);
/// Drawings past their time that a batch or a server may still be at work on before it refuses more.
#[cfg(any(feature = "svg", feature = "pdf"))]
pub const DRAWINGS_OVERDUE: usize = 4;
/// Bytes, once unpacked, of a PDF's objects, and of all that one page draws with besides its pictures.
#[cfg(feature = "pdf")]
pub const PDF_STREAM_BYTES: u64 = 250_000_000;
/// Any radius, sigma or feather, in pixels.
pub const RADIUS: f64 = 1000.0;
/// Characters of drawn text or of `--raw` options.
pub const TEXT_CHARS: usize = 10_000;
/// The size of drawn text, in pixels.
pub const TEXT_SIZE: f32 = 20_000.0;
/// Characters of a prompt.
pub const PROMPT_CHARS: usize = 32_000;
/// Operations in one step.
pub const OPERATIONS: usize = 200;
/// Terms of one region: `--in` and the flags that follow it.
pub const REGION_TERMS: usize = 100;
/// Points of one polygon or brush stroke.
pub const REGION_POINTS: usize = 1000;
/// Parts of a region that can be numbered.
pub const PARTS: usize = 100_000;
/// Steps in one recipe.
pub const RECIPE_STEPS: usize = 1000;
/// Bytes of a recipe file.
pub const RECIPE_BYTES: u64 = 1_000_000;
/// Bytes of a list of files.
pub const FILE_LIST_BYTES: u64 = 256_000_000;
/// Bytes of one path in such a list.
pub const PATH_BYTES: usize = 4096;
/// Bytes of a `.cube` file.
pub const LUT_BYTES: u64 = 100_000_000;
/// Entries along one side of a 3D `.cube` table.
pub const LUT_SIDE: usize = 129;
/// Entries of a 1D `.cube` table, which is also the most that the format allows.
pub const LUT_LINE: usize = 65_536;
/// Bytes of a font file.
pub const FONT_BYTES: u64 = 200_000_000;
/// Installed fonts that one text may fall back on.
pub const FALLBACK_FONTS: usize = 8;
/// Files from one `--sizes`.
pub const SIZES: usize = 32;
/// Candidates in one `try`.
pub const CANDIDATES: usize = 12;
/// Reference pictures in one AI request.
pub const REFERENCES: usize = 13;
/// Bytes of a service's reply.
pub const REPLY_BYTES: u64 = 100_000_000;
/// Pixels of a service's reply.
pub const REPLY_PIXELS: u64 = 100_000_000;
/// How long one call to a service may take.
pub const SERVICE_TIME: Duration = Duration::from_secs(300);
/// How long another program, such as ImageMagick, may run.
pub const PROGRAM_TIME: Duration = Duration::from_secs(120);
/// How much memory ImageMagick may use.
pub const PROGRAM_MEMORY_BYTES: u64 = 4_000_000_000;
/// Bytes of a session's history.
pub const SESSION_BYTES: u64 = 200_000_000;
/// Bytes of a session's name.
pub const NAME_BYTES: usize = 100;
/// Bytes of cached frames over all sessions, past which the least recently used are dropped.
pub const CACHE_BYTES: u64 = 2_000_000_000;

/// The most pixels that an input or a result may have. `--max-pixels` sets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PixelLimit(pub u64);

impl Default for PixelLimit {
    fn default() -> Self {
        Self(500_000_000)
    }
}

impl PixelLimit {
    /// Call this before allocating a picture of that size.
    pub fn check(self, width: impl Into<u64>, height: impl Into<u64>) -> Result<()> {
        let (width, height) = (width.into(), height.into());
        if width.max(height) > SIDE.into() {
            return Err(Error::limit(format!("{width}x{height} is over the limit of {SIDE} pixels a side."))
                .hint("Use a smaller size."));
        }
        let pixels = width * height;
        if pixels > self.0 {
            let megapixels = pixels.div_ceil(1_000_000);
            let limit = self.0 as f64 / 1e6;
            return Err(Error::limit(format!("{width}x{height} is over the limit of {limit} megapixels."))
                .hint(format!("Use a smaller size, or raise the limit with --max-pixels {megapixels}MP")));
        }
        Ok(())
    }
}

/// The error for input within every limit whose `bytes` the system would not grant.
pub fn out_of_memory(bytes: u64) -> Error {
    Error::limit(format!("There is not enough memory: {} more were needed at once.", describe_bytes(bytes)))
        .hint("Use a smaller picture, or allow the program more memory.")
}

/// A size for people, in powers of 1,000.
pub fn describe_bytes(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} B"),
        1000..999_950 => format!("{:.1} KB", bytes as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}
