//! PNG's text chunks, which hold credits under keywords of their own.

use super::field::{self, Edits, Field};
use super::{Policy, Target};

/// A keyword and its text.
pub type Text = (String, String);

const FIELDS: [(Field, &str); 5] = [
    (Field::Copyright, "Copyright"),
    (Field::Artist, "Author"),
    (Field::Title, "Title"),
    (Field::Caption, "Description"),
    (Field::Date, "Creation Time"),
];
/// The standard's keywords that no field stands for.
const REMARKS: [&str; 4] = ["Comment", "Disclaimer", "Warning", "Source"];
pub const SOFTWARE: &str = "Software";

fn field_of(keyword: &str) -> Option<Field> {
    FIELDS.iter().find(|(_, own)| own.eq_ignore_ascii_case(keyword)).map(|&(field, _)| field)
}

/// Whether only a PNG has a place for the text under this keyword.
pub fn is_remark(keyword: &str) -> bool {
    REMARKS.iter().any(|remark| remark.eq_ignore_ascii_case(keyword))
}

pub fn values(texts: &[Text], field: Field) -> Vec<String> {
    let found = texts.iter().find(|(keyword, _)| field_of(keyword) == Some(field));
    found.map_or(Vec::new(), |(_, text)| field.split(text))
}

/// Programs put anything under other keywords, a location too, so those stay only with `keep`.
/// The copies of EXIF and thumbnail facts that ImageMagick adds would no longer be true.
pub fn clean(texts: &[Text], target: &Target) -> Vec<Text> {
    let stays = |keyword: &str| {
        let is_copy = ["exif:", "Thumb::", "Raw profile"].iter().any(|start| keyword.starts_with(start));
        let is_standard = field_of(keyword).is_some() || is_remark(keyword) || keyword == SOFTWARE;
        is_standard || (target.policy == Policy::Keep && !is_copy)
    };
    texts.iter().filter(|(keyword, _)| stays(keyword)).cloned().collect()
}

pub fn set(texts: &mut Vec<Text>, edits: &Edits) {
    texts.retain(|(keyword, _)| field_of(keyword).is_none_or(|field| !edits.contains_key(&field)));
    // PNG asks for a date in the form of a mail header, which EXIF and XMP make needless.
    let new = FIELDS.iter().filter(|(field, _)| *field != Field::Date).filter_map(|(field, keyword)| {
        let text = field::joined(edits.get(field)?)?;
        Some((keyword.to_string(), text))
    });
    texts.extend(new);
}
