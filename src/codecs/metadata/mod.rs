//! EXIF, XMP, IPTC, PNG text and resolution: read from a source, edited, and carried to a saved file.

mod carry;
pub(super) mod exif;
mod extras;
mod field;
mod iptc;
mod mapping;
mod png_text;
mod summary;
mod target;
#[cfg(test)]
mod tests;
mod xmp;

pub use extras::Extra;
use field::Date;
pub use field::{Assignment, Edits, Field};
pub use mapping::Mapping;
pub use summary::{Location, Summary};
use target::Cleaned;
pub use target::{Policy, Target};

use super::tags::{self, Directory};
use crate::pixels::turn::Turn;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// A TIFF structure, starting at its byte-order mark.
    pub exif: Option<Vec<u8>>,
    /// An XML packet.
    pub xmp: Option<Vec<u8>>,
    /// IPTC-IIM records, without Photoshop's wrapper.
    pub iptc: Option<Vec<u8>>,
    /// A PNG's text chunks, as keyword and text.
    pub texts: Vec<png_text::Text>,
    /// Dots per inch across and down, as stored (before any turn).
    pub dpi: Option<[f64; 2]>,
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
        self.line(Field::Artist)
    }

    pub fn copyright(&self) -> Option<String> {
        self.line(Field::Copyright)
    }

    /// A field as one short line.
    fn line(&self, field: Field) -> Option<String> {
        const MAX_CHARS: usize = 500;
        let text = field::joined(&self.values(field))?;
        Some(
            text.chars()
                .take(MAX_CHARS)
                .map(|letter| if letter.is_control() { ' ' } else { letter })
                .collect(),
        )
    }

    /// A field's values, from the first block that has any.
    pub fn values(&self, field: Field) -> Vec<String> {
        let exif = self.directory().map(|main| exif::values(&main, field));
        let xmp = self.xmp.as_deref().map(|packet| xmp::values(packet, field));
        let iptc = self.iptc.as_deref().map(|block| iptc::values(block, field));
        // Cameras record these well, but fill a caption with their own name.
        let is_cameras = matches!(field, Field::Artist | Field::Copyright | Field::Date);
        let blocks = if is_cameras { [exif, xmp, iptc] } else { [xmp, iptc, exif] };
        let mut candidates = blocks.into_iter().flatten().chain([png_text::values(&self.texts, field)]);
        let usable = |mut values: Vec<String>| {
            values.iter_mut().for_each(|value| value.retain(field::is_storable));
            if field == Field::Date {
                values = values.iter().filter_map(|text| Date::parse(text)).map(|date| date.iso()).collect();
            }
            Some(values).filter(|values| !values.is_empty())
        };
        candidates.find_map(usable).unwrap_or_default()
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
}
