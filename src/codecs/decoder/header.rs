//! What a file says before its pixels, in the terms that all formats share.

use super::colour::{Colours, Model};
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::codecs::metadata::Metadata;
use crate::codecs::{Format, Info};
use crate::pixels::turn::Turn;

#[derive(Clone)]
pub struct Header {
    pub format: Format,
    /// The size as stored, before `turn`.
    pub width: u32,
    pub height: u32,
    pub colours: Colours,
    /// Bits a sample, as stored.
    pub bits: u8,
    /// The file stores a palette.
    pub indexed: bool,
    /// A WebP that is stored without loss.
    pub lossless: bool,
    pub frames: u32,
    /// How often an animation plays, 0 for ever; none for pages and stills.
    pub plays: Option<u32>,
    pub turn: Turn,
    pub metadata: Metadata,
    pub notices: Vec<Notice>,
}

impl Header {
    /// An upright sRGB still with no metadata.
    pub fn plain(format: Format, width: u32, height: u32) -> Self {
        Self {
            format,
            width,
            height,
            colours: Colours::new(None, Model::Rgb),
            bits: 8,
            indexed: false,
            lossless: false,
            frames: 1,
            plays: None,
            turn: Turn::NONE,
            metadata: Metadata::default(),
            notices: Vec::new(),
        }
    }

    /// With `metadata`, and turned as its orientation says.
    pub fn oriented_by(self, metadata: Metadata) -> Self {
        Self { turn: metadata.orientation(), metadata, ..self }
    }

    /// An animation with so many `whole` frames, in a file that may be `cut` short after them.
    pub fn animated(mut self, whole: u32, plays: u32, cut: bool) -> Self {
        if cut && whole > 0 {
            let message =
                format!("The file is truncated or damaged: whatever followed frame {whole} is lost.");
            self.notices.push(Notice::warning(NoticeCode::Truncated, message));
        }
        Self { frames: whole.max(1), plays: Some(plays), ..self }
    }

    pub fn info(self) -> Info {
        let (width, height) =
            if self.turn.transpose { (self.height, self.width) } else { (self.width, self.height) };
        Info {
            grey: self.colours.model == Model::Grey,
            converted: self.colours.converts() || self.colours.model == Model::Cmyk,
            space: self.colours.space,
            png_colour: self.colours.png_colour,
            bits: self.bits,
            indexed: self.indexed,
            lossless: self.lossless,
            frames: self.frames,
            animated: self.plays.is_some() && self.frames > 1,
            turn: self.turn,
            metadata: Metadata {
                dpi: self.metadata.dpi.or_else(|| self.metadata.exif_dpi()),
                ..self.metadata
            },
            ..Info::plain(self.format, width, height)
        }
    }

    pub(super) fn frames_notice(&self) -> Option<Notice> {
        let count = self.frames;
        let format = self.format;
        let (code, message) = match self.plays {
            _ if count == 1 => return None,
            Some(_) => (
                NoticeCode::Animation,
                format!(
                    "This animation has {count} frames and the first is shown. Saving as GIF, WebP or PNG edits \
                     them all; open it with --frame N for a still of one."
                ),
            ),
            None => (
                NoticeCode::Pages,
                format!(
                    "This {format} has {count} pages and the first is shown. For another, open it with --frame N. Saving as \
                     TIFF edits them all."
                ),
            ),
        };
        Some(Notice::note(code, message))
    }
}
