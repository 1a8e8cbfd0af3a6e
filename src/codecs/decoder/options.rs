//! How a file is to be read.

use serde::{Deserialize, Serialize};

use super::errors::damaged;
use super::render_size::RenderSize;
use crate::base::error::{Error, Result};
use crate::base::limits::PixelLimit;
use crate::codecs::Format;

/// The edition of the rules that turn a file into pixels. A session keeps the one that it was opened
/// with, so that it replays to the same pixels. Add one whenever a file that opened comes out differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Revision {
    First,
    /// Reads DCF's Adobe RGB, all of PNG's colour chunks, signed and video-range TIFF and modern CSS in
    /// an SVG, and draws a vector file at the size of a first resize.
    Second,
    /// Develops a camera raw file along the curve of the JPEG that it holds.
    #[default]
    Third,
}

impl Revision {
    /// For serde: the revision of a session that names none.
    pub fn first() -> Self {
        Self::First
    }

    /// The oldest that reads this format alike, so that older releases can still open its session.
    #[must_use]
    pub fn oldest_for(self, format: Format) -> Self {
        if format == Format::Raw { self } else { self.min(Self::Second) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub limit: PixelLimit,
    /// The frame or page to take, from 1; by default the first, or an icon's largest.
    pub frame: Option<u32>,
    /// Whether a system decoder may be run for a format that has no built-in one.
    pub programs: bool,
    /// The caller reads every row exactly once, strips started from the top, so a decoder may
    /// stream and forget. Otherwise the pixels can be read in any order, any number of times.
    pub once: bool,
    /// The caller will shrink the picture to this upright size, so a JPEG may be decoded smaller.
    pub shrink_to: Option<(u32, u32)>,
    /// The exact size at which to draw an SVG or a PDF page. It outranks `render`.
    pub draw_at: Option<(u32, u32)>,
    /// The size at which the user asked for an SVG or a PDF page to be drawn.
    pub render: Option<RenderSize>,
    pub revision: Revision,
}

impl Options {
    /// The position, from 0, of the frame to take out of `count`.
    pub fn frame_index(&self, count: u32) -> Result<usize> {
        let frame = self.frame.unwrap_or(1);
        if (1..=count).contains(&frame) {
            return Ok(frame as usize - 1);
        }
        let (holds, hint) = match count {
            1 => ("one picture".into(), "Leave out --frame.".into()),
            _ => (format!("{count} frames or pages"), format!("Choose from --frame 1 to --frame {count}")),
        };
        Err(Error::invalid(format!("There is no frame {frame}: the file holds {holds}.")).hint(hint))
    }
}

pub fn check_size(format: Format, width: u32, height: u32, options: &Options) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(damaged(format, format!("it gives its size as {width}x{height}")));
    }
    options.limit.check(width, height)
}
