//! IPTC-IIM datasets: captions, credits and keywords, and also places and previews.

use super::{Cleaned, Policy, Target};

const MARKER: u8 = 0x1c;
pub const BYLINE: (u8, u8) = (2, 80);
pub const COPYRIGHT: (u8, u8) = (2, 116);

struct Dataset<'a> {
    /// The record and the number within it.
    name: (u8, u8),
    /// Marker, name, length and value.
    bytes: &'a [u8],
}

impl Dataset<'_> {
    /// Content location, city, sublocation, province and country.
    fn is_location(&self) -> bool {
        matches!(self.name, (2, 26 | 27 | 90 | 92 | 95 | 100 | 101))
    }

    /// Records past the second hold picture data, as do the drawn caption and the preview.
    fn is_picture(&self) -> bool {
        matches!(self.name, (2, 125 | 200..=202) | (3.., _))
    }
}

/// The datasets up to the first damaged one.
fn datasets(mut block: &[u8]) -> impl Iterator<Item = Dataset<'_>> {
    std::iter::from_fn(move || {
        let (&[MARKER, record, number, high, low], rest) = block.split_first_chunk()? else { return None };
        let stated = usize::from(u16::from_be_bytes([high & 0x7f, low]));
        // With its top bit set, the length counts the bytes of the real length.
        let length = if high & 0x80 == 0 {
            stated
        } else {
            let mut digits = rest.get(..stated)?.iter();
            let real = digits.try_fold(0_usize, |sum, &byte| Some(sum.checked_mul(256)? | usize::from(byte)));
            real?.checked_add(stated)?
        };
        let bytes;
        (bytes, block) = block.split_at_checked(length.checked_add(5)?)?;
        Some(Dataset { name: (record, number), bytes })
    })
}

/// The value of a short dataset, which older programs wrote in Latin-1.
pub fn text(block: &[u8], name: (u8, u8)) -> Option<String> {
    let value = datasets(block).find(|dataset| dataset.name == name)?.bytes.get(5..)?;
    let text =
        str::from_utf8(value).map_or_else(|_| value.iter().copied().map(char::from).collect(), String::from);
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

pub fn has_location(block: &[u8]) -> bool {
    datasets(block).any(|dataset| dataset.is_location())
}

pub fn clean(block: &[u8], target: &Target) -> Option<Cleaned> {
    datasets(block).next()?;
    let mut cleaned = Cleaned { bytes: Vec::new(), shortened: false };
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
