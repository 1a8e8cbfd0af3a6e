//! EXIF, XMP, IPTC and resolution, as they are carried from a source to a saved file.

pub(super) mod exif;
mod iptc;
#[cfg(test)]
mod tests;
mod xmp;

use std::str::FromStr;

use super::tags::{self, Directory};
use crate::base::code::NoticeCode;
use crate::base::error::Error;
use crate::base::notice::Notice;
use crate::pixels::turn::Turn;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// A TIFF structure, starting at its byte-order mark.
    pub exif: Option<Vec<u8>>,
    /// An XML packet.
    pub xmp: Option<Vec<u8>>,
    /// IPTC-IIM records, without Photoshop's wrapper.
    pub iptc: Option<Vec<u8>>,
    /// Dots per inch across and down, as stored (before any turn).
    pub dpi: Option<[f64; 2]>,
}

/// How much of a source's metadata a saved file gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    Keep,
    /// Nothing but the resolution.
    Strip,
    #[default]
    NoGps,
}

impl FromStr for Policy {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        match word.to_ascii_lowercase().as_str() {
            "keep" | "all" => Ok(Self::Keep),
            "strip" | "none" => Ok(Self::Strip),
            "no-gps" | "nogps" | "no-location" => Ok(Self::NoGps),
            _ => Err(Error::invalid(format!("--metadata must be keep, strip or no-gps, not {word:?}."))
                .hint("Example: --metadata strip")),
        }
    }
}

/// The saved file that metadata must describe.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub policy: Policy,
    pub width: u32,
    pub height: u32,
    pub srgb: bool,
    pub dpi: Option<[f64; 2]>,
    /// The most bytes that the format allows one block.
    pub block_bytes: usize,
}

/// A block rewritten for a saved file.
pub(super) struct Cleaned {
    bytes: Vec<u8>,
    /// Its longest values were left out to make it fit.
    shortened: bool,
}

impl Metadata {
    /// The turn that sets the stored pixels upright.
    pub fn orientation(&self) -> Turn {
        let value = self.directory().and_then(|main| main.number(tags::ORIENTATION));
        value.map_or(Turn::NONE, Turn::from_exif)
    }

    /// The camera's make and model.
    pub fn camera(&self) -> Option<String> {
        exif::camera(&self.directory()?)
    }

    pub fn artist(&self) -> Option<String> {
        self.credit(tags::ARTIST, "creator", iptc::BYLINE)
    }

    pub fn copyright(&self) -> Option<String> {
        self.credit(tags::COPYRIGHT, "rights", iptc::COPYRIGHT)
    }

    /// One line of text, from the first block that has it under its own name for it.
    fn credit(&self, tag: u16, property: &str, dataset: (u8, u8)) -> Option<String> {
        const LONGEST: usize = 500;
        let text = (self.directory().and_then(|main| main.text(tag)))
            .or_else(|| xmp::dublin_core(self.xmp.as_deref()?, property))
            .or_else(|| iptc::text(self.iptc.as_deref()?, dataset))?;
        Some(
            text.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter }).collect(),
        )
    }

    /// The resolution that the EXIF block states.
    pub fn exif_dpi(&self) -> Option<[f64; 2]> {
        exif::dpi(&self.directory()?)
    }

    /// Whether any block says where the picture was taken.
    pub fn has_location(&self) -> bool {
        self.directory().is_some_and(|main| exif::has_location(&main))
            || self.xmp.as_deref().is_some_and(xmp::has_location)
            || self.iptc.as_deref().is_some_and(iptc::has_location)
    }

    /// The EXIF block's main directory, as far as it can be read.
    pub(super) fn directory(&self) -> Option<Directory> {
        exif::parse(self.exif.as_deref()?)
    }

    /// An EXIF block that holds a resolution alone, for formats with no other place for one.
    pub fn exif_for(dpi: [f64; 2]) -> Vec<u8> {
        let mut main = Directory::default();
        main.set_dpi(dpi);
        main.to_bytes()
    }

    /// What a saved file carries. Each block is built anew from the parts that could be read, so
    /// nothing that was dropped, or that is damaged, leaves bytes behind.
    pub fn cleaned(&self, target: &Target, notices: &mut Vec<Notice>) -> Self {
        if target.policy == Policy::Strip {
            return Self { dpi: target.dpi, ..Self::default() };
        }
        if target.policy == Policy::NoGps && self.has_location() {
            let message = "Removed the GPS location from the metadata. To keep it, add --metadata keep";
            notices.push(Notice::note(NoticeCode::LocationRemoved, message));
        }
        let mut clean = |name, block: &Option<Vec<u8>>, rewrite: fn(&[u8], &Target) -> Option<Cleaned>| {
            let cleaned = rewrite(block.as_deref().filter(|bytes| !bytes.is_empty())?, target);
            let loss = match &cleaned {
                None => Some("is damaged, so it was left out"),
                Some(block) if block.shortened => Some("is too long for the format, so part was left out"),
                Some(_) => None,
            };
            notices.extend(
                loss.map(|loss| Notice::note(NoticeCode::MetadataDropped, format!("The {name} {loss}."))),
            );
            cleaned.map(|block| block.bytes).filter(|bytes| !bytes.is_empty())
        };
        Self {
            exif: clean("EXIF", &self.exif, exif::clean),
            xmp: clean("XMP", &self.xmp, xmp::clean),
            iptc: clean("IPTC", &self.iptc, iptc::clean),
            dpi: target.dpi,
        }
    }
}
