//! Writing metadata: into blocks that a file brought with it, and into whole files.

use std::sync::Arc;

use super::pictures::{decode, usual};
use super::stored::with_checksums;
use super::{SMALL, accepted};
use crate::base::notice::Notice;
use crate::codecs::metadata::{Assignment, Edits, Field, Mapping, Metadata, Target};
use crate::codecs::write::{self, pdf};
use crate::codecs::{Format, read};
use crate::pixels::turn::Turn;
use crate::pixels::{Rect, gather};

/// Lines of `FIELD=TEXT`, then a NUL and a block. What is set reads back, and no location is left.
pub fn fields(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let typed = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let assignments: Vec<Assignment> = typed.lines().filter_map(|line| accepted(line.parse())).collect();
    let edits = Assignment::merge(&assignments);
    let block = parts.next().map(<[u8]>::to_vec);
    let source = Metadata { exif: block.clone(), xmp: block.clone(), iptc: block, ..Metadata::default() };
    let turn = Mapping::turning(Turn::from_exif(bytes.len() as u32 % 8 + 1));
    let crop = Mapping::cropping(Rect::between(1, 1, 7, 6), SMALL);
    let format = [Format::Jpeg, Format::Png, Format::Tiff][bytes.len() % 3];
    let target =
        Target { mapping: Some(turn.then(crop)), source_size: [9, 6], ..Target::plain(format, 6, 5) };
    let written = source.carried(&target, &edits, &mut Vec::new());
    assert!(!written.has_location());
    if let Some(packet) = &written.xmp {
        roxmltree::Document::parse(str::from_utf8(packet).unwrap()).unwrap();
    }
    check_fields(&written, &edits);
}

/// EXIF has no date without a time, so only the day is compared.
fn check_fields(written: &Metadata, edits: &Edits) {
    for (&field, values) in edits {
        let read = written.values(field);
        if field == Field::Date {
            assert_eq!(read.first().map(|date| &date[..10]), values.first().map(|date| &date[..10]));
        } else {
            assert_eq!(&read, values, "{field:?}");
        }
    }
}

/// A file whose compressed data is kept, under new metadata or in a PDF, has the same pixels.
pub fn rewrite(bytes: &[u8]) {
    let file = Arc::new(if bytes.starts_with(b"\x89PNG") { with_checksums(bytes) } else { bytes.to_vec() });
    let bytes = &file[..];
    let Some(read::Decoded { pixels, info, notices }) = accepted(read::decode(&file, &usual())) else {
        return;
    };
    let Some(picture) = accepted(gather(&pixels)) else { return };
    // Decoders differ in what they make of damage, and libwebp reads past the end of a chunk that is too short.
    let is_sound = !notices.iter().any(Notice::is_warning) && info.format != Format::Webp;
    if !matches!(info.format, Format::Jpeg | Format::Png | Format::Webp) || info.animated {
        return;
    }
    if info.format == Format::Jpeg && pdf::embeddable_jpeg(bytes) {
        let (same, bare) = decode(&Arc::new(pdf::without_metadata(bytes)), usual()).unwrap();
        assert!(!bare.metadata.has_location() && same.shape().pixels() == picture.shape().pixels());
    }
    let options = write::Options {
        format: info.format,
        fields: Edits::from([(Field::Title, vec!["Rose".into()])]),
        progressive: info.format == Format::Jpeg && bytes.len().is_multiple_of(2),
        ..Default::default()
    };
    let mut is_kept = true;
    let encode = |options: &write::Options| {
        is_kept = false;
        write::encode(&pixels, &info, options)
    };
    let Some(written) = accepted(write::rewrite(bytes, &info, &options, encode)) else { return };
    let (again, stated) = decode(&Arc::new(written.bytes), usual()).expect("the new file opens");
    assert!(!(is_kept && is_sound) || again.bytes() == picture.bytes(), "the pixels changed");
    assert!(!stated.metadata.has_location());
    check_fields(&stated.metadata, &options.fields);
}
