//! The EXIF tags behind the fields that `--set` writes.

use super::parse;
use crate::codecs::Format;
use crate::codecs::metadata::Target;
use crate::codecs::metadata::field::{self, Date, Edits, Field};
use crate::codecs::tags::kind::{BYTE, LONG, SHORT, UNDEFINED};
use crate::codecs::tags::{self, *};

/// The standard's tag for a field, and that of Windows, whose text is UTF-16.
fn tags_of(field: Field) -> (Option<u16>, Option<u16>) {
    match field {
        Field::Copyright => (Some(COPYRIGHT), None),
        Field::Artist => (Some(ARTIST), Some(WINDOWS_AUTHOR)),
        Field::Title => (None, Some(WINDOWS_TITLE)),
        Field::Caption => (Some(DESCRIPTION), None),
        Field::Keywords => (None, Some(WINDOWS_KEYWORDS)),
        Field::Rating | Field::Date => (None, None),
    }
}

pub fn values(main: &Directory, field: Field) -> Vec<String> {
    let (standard, windows) = tags_of(field);
    let text = match field {
        Field::Rating => main.number(RATING).map(|stars| stars.to_string()),
        Field::Date => main.children.get(&EXIF).and_then(|details| {
            Some(details.text(DATE_TAKEN)? + &details.text(DATE_TAKEN_OFFSET).unwrap_or_default())
        }),
        _ => standard.and_then(|tag| main.text(tag)).or_else(|| {
            let (text, _) =
                encoding_rs::UTF_16LE.decode_without_bom_handling(&main.fields.get(&windows?)?.bytes);
            Some(text.trim_end_matches('\0').into())
        }),
    };
    field.split(&text.unwrap_or_default())
}

/// The block with `edits` made; none if nothing is left to say.
pub fn set(block: Option<&[u8]>, edits: &Edits, target: &Target) -> Option<Vec<u8>> {
    let mut main = block.and_then(parse).unwrap_or_default();
    for (&field, values) in edits {
        let text = field::joined(values);
        match field {
            // The standard has no rating, so XMP alone gets it, and Windows' copy must not contradict that.
            Field::Rating => main.fields.retain(|&tag, _| tag != RATING && tag != RATING_PERCENT),
            Field::Date => set_date(&mut main, text.as_deref().and_then(Date::parse)),
            _ => set_text(&mut main, field, text.as_deref()),
        }
    }
    main.children.retain(|_, child| !child.fields.is_empty());
    if main.is_empty() {
        return None;
    }
    conform(&mut main, target);
    Some(main.to_bytes())
}

fn set_text(main: &mut Directory, field: Field, text: Option<&str>) {
    let (standard, windows) = tags_of(field);
    main.fields.retain(|&tag, _| Some(tag) != standard && Some(tag) != windows);
    match (text, standard, windows) {
        (Some(text), Some(tag), _) => main.set_text(tag, text),
        (Some(text), None, Some(tag)) => {
            let bytes = text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
            main.fields.insert(tag, tags::Field { kind: BYTE, bytes });
        }
        _ => {}
    }
}

fn set_date(main: &mut Directory, date: Option<Date>) {
    let empty = Directory { big_endian: main.big_endian, ..Directory::default() };
    let details = main.children.entry(EXIF).or_insert(empty);
    details.fields.retain(|tag, _| ![DATE_TAKEN, DATE_TAKEN_OFFSET, DATE_TAKEN_FRACTION].contains(tag));
    let Some(Date { day, time, offset }) = date else { return };
    details.set_text(
        DATE_TAKEN,
        &format!("{} {}", day.replace('-', ":"), time.as_deref().unwrap_or("00:00:00")),
    );
    if let Some(offset) = offset {
        details.set_text(DATE_TAKEN_OFFSET, &offset);
    }
}

/// Adds the tags that the standard requires in the target's format, and removes those that it forbids.
fn conform(main: &mut Directory, target: &Target) {
    const VERSION: [u8; 4] = *b"0232";
    const CENTRED: u32 = 1;
    const Y_CB_CR: [u8; 4] = [1, 2, 3, 0];
    if target.format == Format::Jpeg {
        main.fields.retain(|&tag, _| tag != WIDTH && tag != HEIGHT);
        if !main.fields.contains_key(&CHROMA_SITING) {
            main.set(CHROMA_SITING, SHORT, &[CENTRED]);
        }
        // The standard's value for a resolution that is not known.
        main.set_dpi([72.0; 2]);
    }
    if let Some(dpi) = target.dpi {
        main.set_dpi(dpi);
    }
    let Some(details) = main.children.get_mut(&EXIF) else { return };
    details.set(COLOUR_SPACE, SHORT, &[if target.srgb { 1 } else { 0xffff }]);
    details.set(PIXELS_ACROSS, LONG, &[target.width]);
    details.set(PIXELS_DOWN, LONG, &[target.height]);
    // Zones came with version 2.31, and phones state older versions than their own tags need.
    details.fields.retain(|&tag, field| tag != EXIF_VERSION || field.bytes.as_slice() >= VERSION.as_slice());
    for (tag, bytes) in [(EXIF_VERSION, VERSION), (FLASHPIX_VERSION, *b"0100"), (COMPONENTS, Y_CB_CR)] {
        details.fields.entry(tag).or_insert(tags::Field { kind: UNDEFINED, bytes: bytes.into() });
    }
    if target.format == Format::Tiff {
        details
            .fields
            .retain(|tag, _| ![COMPONENTS, COMPRESSED_BITS, PIXELS_ACROSS, PIXELS_DOWN].contains(tag));
    }
}
