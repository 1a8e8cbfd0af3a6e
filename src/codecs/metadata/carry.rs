//! What a saved file carries of its source's metadata, and what is said about the rest.

use super::{Cleaned, Edits, Field, Metadata, Policy, Target, exif, iptc, png_text, xmp};
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::pixels::turn::Turn;

impl Metadata {
    /// The metadata for `target`, with `edits` made.
    pub fn carried(&self, target: &Target, edits: &Edits, notices: &mut Vec<Notice>) -> Self {
        let mut metadata = self.cleaned(target, notices);
        let mut edits = edits.clone();
        if target.format != Format::Png && target.format.holds_metadata() {
            metadata.convert_texts(&mut edits);
        }
        metadata.fit_to(target.format, notices);
        if target.orientation != Turn::NONE {
            metadata.exif = Some(exif::with_orientation(metadata.exif.as_deref(), target));
        }
        if target.format.holds_metadata() && !edits.is_empty() {
            metadata.set(&edits, target);
        } else if edits.values().any(|values| !values.is_empty()) {
            let message = format!(
                "--set was not written: {} has no place for it. JPEG, PNG and WebP have.",
                target.format
            );
            notices.push(Notice::warning(NoticeCode::OptionIgnored, message));
        }
        metadata
    }

    /// Each block is built anew from the parts that could be read, so nothing that was dropped, or
    /// that is damaged, leaves bytes behind.
    fn cleaned(&self, target: &Target, notices: &mut Vec<Notice>) -> Self {
        if target.policy == Policy::Strip {
            return Self { dpi: target.dpi, ..Self::default() };
        }
        if target.policy == Policy::NoGps && target.format.holds_metadata() && self.has_location() {
            let message = "Removed the GPS location from the metadata. To keep it, add --metadata keep";
            notices.push(Notice::note(NoticeCode::LocationRemoved, message));
        }
        let mut lost_places = false;
        let mut clean = |name, block: &Option<Vec<u8>>, rewrite: fn(&[u8], &Target) -> Option<Cleaned>| {
            let cleaned = rewrite(block.as_deref().filter(|bytes| !bytes.is_empty())?, target);
            let loss = match &cleaned {
                None => Some("is damaged, so it was left out"),
                Some(block) if block.shortened => Some("is too long for the format, so part was left out"),
                Some(_) => None,
            };
            notices.extend(loss.map(|loss| dropped(format!("The {name} {loss}."))));
            lost_places |= cleaned.as_ref().is_some_and(|block| block.lost_places);
            cleaned.map(|block| block.bytes).filter(|bytes| !bytes.is_empty())
        };
        let cleaned = Self {
            exif: clean("EXIF", &self.exif, exif::clean),
            xmp: clean("XMP", &self.xmp, xmp::clean),
            iptc: clean("IPTC", &self.iptc, iptc::clean),
            texts: png_text::clean(&self.texts, target),
            dpi: target.dpi,
        };
        if lost_places && target.format.holds_metadata() {
            let message = "Left out the tags that mark a place, such as a face or the focus, where the edits \
                           removed that place or they could not follow it.";
            notices.push(Notice::note(NoticeCode::PlaceTagsDropped, message));
        }
        cleaned
    }

    /// Turns the credits that only PNG text holds into edits, which other formats can take.
    fn convert_texts(&mut self, edits: &mut Edits) {
        let texts = Self { texts: self.texts.clone(), ..Self::default() };
        self.texts.retain(|(keyword, _)| png_text::is_remark(keyword));
        for field in Field::ALL {
            let values = texts.values(field);
            if !values.is_empty() && self.values(field).is_empty() {
                edits.entry(field).or_insert(values);
            }
        }
    }

    /// Leaves out what `format` has no place for.
    fn fit_to(&mut self, format: Format, notices: &mut Vec<Notice>) {
        let mut lost = Vec::new();
        if !format.holds_metadata() {
            lost.extend(self.exif.take().map(|_| "EXIF".to_owned()));
            lost.extend(self.xmp.take().map(|_| "XMP".to_owned()));
        }
        if !format.holds_iptc() {
            lost.extend(self.iptc.take().map(|_| "IPTC".to_owned()));
        }
        if format != Format::Png {
            let texts = self.texts.drain(..).filter(|(keyword, _)| keyword != png_text::SOFTWARE);
            lost.extend(texts.map(|(keyword, _)| format!("PNG {keyword}")));
        }
        if !lost.is_empty() {
            let lost = lost.join(", ");
            notices.push(dropped(format!(
                "{format} has no place for this metadata, so it was left out: {lost}."
            )));
        }
    }

    fn set(&mut self, edits: &Edits, target: &Target) {
        self.exif = exif::set(self.exif.as_deref(), edits, target);
        self.xmp = xmp::set(self.xmp.as_deref(), edits);
        if target.format.holds_iptc() {
            self.iptc = iptc::set(self.iptc.as_deref().unwrap_or_default(), edits);
        }
        if target.format == Format::Png {
            png_text::set(&mut self.texts, edits);
        }
    }
}

fn dropped(message: String) -> Notice {
    Notice::note(NoticeCode::MetadataDropped, message)
}
