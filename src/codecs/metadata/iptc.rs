//! IPTC-IIM datasets: captions, credits and keywords, and also places and previews.

use super::field::{Date, Edits, Field};
use super::{Cleaned, Policy, Target};
use crate::codecs::tags::legacy_text;

/// A record, and a dataset's number within it.
type Name = (u8, u8);

const MARKER: u8 = 0x1c;
const ENVELOPE_VERSION: Name = (1, 0);
const CHARACTER_SET: Name = (1, 90);
const RECORD_VERSION: Name = (2, 0);
const DAY: Name = (2, 55);
const TIME: Name = (2, 60);
/// Sublocation, city, province and country.
const PLACE: [Name; 4] = [(2, 92), (2, 90), (2, 95), (2, 101)];
const UTF_8: &[u8] = b"\x1b%G";

/// The dataset of a field of text, and the most bytes that the standard allows it.
fn dataset_of(field: Field) -> Option<(Name, usize)> {
    match field {
        Field::Copyright => Some(((2, 116), 128)),
        Field::Artist => Some(((2, 80), 32)),
        Field::Title => Some(((2, 5), 64)),
        Field::Caption => Some(((2, 120), 2000)),
        Field::Keywords => Some(((2, 25), 64)),
        Field::Rating | Field::Date => None,
    }
}

struct Dataset<'a> {
    name: Name,
    /// Marker, name, length and value.
    bytes: &'a [u8],
    value: &'a [u8],
}

impl Dataset<'_> {
    fn is_location(&self) -> bool {
        // The others are the content's location and the country's code.
        PLACE.contains(&self.name) || matches!(self.name, (2, 26 | 27 | 100))
    }

    /// Records past the second hold picture data, as do the drawn caption and the preview.
    fn is_picture(&self) -> bool {
        matches!(self.name, (2, 125 | 200..=202) | (3.., _))
    }
}

/// The datasets up to the first damaged one.
fn datasets(mut block: &[u8]) -> impl Iterator<Item = Dataset<'_>> {
    const HEADER_BYTES: usize = 5;
    std::iter::from_fn(move || {
        let (&[MARKER, record, number, high, low], rest) = block.split_first_chunk()? else { return None };
        let stated = usize::from(u16::from_be_bytes([high & 0x7f, low]));
        // With its top bit set, the length counts the bytes of the real length.
        let (start, length) = if high & 0x80 == 0 {
            (HEADER_BYTES, stated)
        } else {
            let mut digits = rest.get(..stated)?.iter();
            let real = digits.try_fold(0_usize, |sum, &byte| Some(sum.checked_mul(256)? | usize::from(byte)));
            (HEADER_BYTES + stated, real?)
        };
        let bytes;
        (bytes, block) = block.split_at_checked(length.checked_add(start)?)?;
        Some(Dataset { name: (record, number), bytes, value: &bytes[start..] })
    })
}

fn texts(block: &[u8], name: Name) -> impl Iterator<Item = String> {
    let named = datasets(block).filter(move |dataset| dataset.name == name);
    named.map(|dataset| legacy_text(dataset.value).trim().to_owned()).filter(|text| !text.is_empty())
}

pub fn values(block: &[u8], field: Field) -> Vec<String> {
    match (field, dataset_of(field)) {
        (_, Some((name, _))) => texts(block, name).collect(),
        (Field::Date, _) => {
            let time = texts(block, TIME).next().map_or(String::new(), |time| format!("T{time}"));
            texts(block, DAY).map(|day| day + &time).collect()
        }
        _ => Vec::new(),
    }
}

/// The names of where the picture was taken, the most exact first.
pub fn place(block: &[u8]) -> Vec<String> {
    PLACE.into_iter().filter_map(|name| texts(block, name).next()).collect()
}

pub fn has_location(block: &[u8]) -> bool {
    datasets(block).any(|dataset| dataset.is_location())
}

pub fn clean(block: &[u8], target: &Target) -> Option<Cleaned> {
    datasets(block).next()?;
    let mut cleaned = Cleaned::default();
    for dataset in datasets(block) {
        if dataset.is_picture() || (dataset.is_location() && target.policy != Policy::Keep) {
            continue;
        }
        if cleaned.bytes.len() + dataset.bytes.len() > target.block_bytes {
            cleaned.shortened = true;
        } else {
            cleaned.bytes.extend(dataset.bytes);
        }
    }
    Some(cleaned)
}

/// The block with `edits` made, all in UTF-8; none if nothing is left to say. A text that is too long
/// is cut, as the Metadata Working Group advises: XMP holds all of it.
pub fn set(block: &[u8], edits: &Edits) -> Option<Vec<u8>> {
    let mut replaced = vec![ENVELOPE_VERSION, CHARACTER_SET, RECORD_VERSION];
    let mut entries: Vec<(Name, Vec<u8>)> = Vec::new();
    for (&field, values) in edits {
        if let Some((name, limit)) = dataset_of(field) {
            replaced.push(name);
            entries.extend(values.iter().map(|text| (name, text[..text.floor_char_boundary(limit)].into())));
        } else if field == Field::Date {
            replaced.extend([DAY, TIME]);
            entries.extend(values.iter().filter_map(|text| Date::parse(text)).flat_map(date_entries));
        }
    }
    for dataset in datasets(block).filter(|dataset| !replaced.contains(&dataset.name)) {
        let is_text = matches!(dataset.name, (2, ..200));
        entries.push((
            dataset.name,
            if is_text { legacy_text(dataset.value).into() } else { dataset.value.into() },
        ));
    }
    entries.first()?;
    entries.extend([
        (ENVELOPE_VERSION, vec![0, 4]),
        (CHARACTER_SET, UTF_8.into()),
        (RECORD_VERSION, vec![0, 4]),
    ]);
    entries.sort_by_key(|&(name, _)| name);
    let mut block = Vec::new();
    for ((record, number), value) in entries {
        block.extend([MARKER, record, number]);
        match i16::try_from(value.len()) {
            Ok(length) => block.extend(length.to_be_bytes()),
            Err(_) => block.extend([0x80, 4].into_iter().chain((value.len() as u32).to_be_bytes())),
        }
        block.extend(value);
    }
    Some(block)
}

/// IPTC has no time without a zone.
fn date_entries(Date { day, time, offset }: Date) -> impl Iterator<Item = (Name, Vec<u8>)> {
    let time = time.zip(offset).map(|(time, offset)| (TIME, (time + &offset).replace(':', "").into()));
    std::iter::once((DAY, day.replace('-', "").into())).chain(time)
}
