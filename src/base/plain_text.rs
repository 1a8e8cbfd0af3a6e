//! Reads a text file the same however an editor saved it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Error, Result};

/// UTF-8, UTF-16 with its byte-order mark, or Windows-1252, as text whose lines all end in `\n`. Anything
/// else is refused, since a guess among the other code pages could change a caption or a name unnoticed.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let encoding = encoding_of(bytes);
    if ![UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252].contains(&encoding) {
        return Err(refusal(format!("The text is not Unicode; it may be {}.", encoding.name())));
    }
    decode_as(encoding, bytes)
}

/// [`decode`] for a format whose meaning is all in ASCII, so that its comments may be in any code page.
pub fn decode_leniently(bytes: &[u8]) -> Result<String> {
    decode_as(encoding_of(bytes), bytes)
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        // The detector would say the same, many times more slowly.
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A Western domain tells it to expect Windows-1252 when a few letters are all it has to go on.
            detector.guess(Some(b"fr"), Utf8Detection::Deny)
        }
    }
}

fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> Result<String> {
    let (text, malformed) = encoding.decode_with_bom_removal(bytes);
    if malformed {
        return Err(refusal(format!("The text is damaged {}.", encoding.name())));
    }
    if text.starts_with('\0') || (!is_utf16(bytes) && text.contains('\0')) {
        return Err(zero_bytes());
    }
    // Old DOS editors end a file with Ctrl-Z.
    let mut text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').to_owned();
    for ending in ["\r\r\n", "\r\n", "\r"] {
        if text.contains(ending) {
            text = text.replace(ending, "\n");
        }
    }
    Ok(text)
}

pub fn zero_bytes() -> Error {
    refusal("The text is full of zero bytes, like UTF-32, or UTF-16 with no byte-order mark.".into())
}

fn refusal(message: String) -> Error {
    Error::invalid(message).hint("Save it again as UTF-8.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(order: fn(u16) -> [u8; 2], text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in ["café", "© 2026 Müller – 5 €", "“Ærø”", "São João.jpg", "Ñandú ½", "é", "Þórð", "naïve…"]
        {
            let marked = format!("\u{feff}{text}\r\nb\r\n");
            let western = WINDOWS_1252.encode(&format!("{text}\rb\r")).0.into_owned();
            let wide = [utf16(u16::to_le_bytes, &marked), utf16(u16::to_be_bytes, &marked)];
            for file in wide.into_iter().chain([western, marked.into()]) {
                assert_eq!(decode(&file), Ok(format!("{text}\nb\n")));
            }
        }
    }

    #[test]
    fn other_encodings_are_refused_not_misread() {
        let russian = encoding_rs::WINDOWS_1251.encode("--text 'Привет из Москвы'").0;
        let japanese = encoding_rs::SHIFT_JIS.encode("--text '東京の写真です'").0;
        for file in [&*russian, &japanese, &utf16(u16::to_le_bytes, "--invert"), b"\xff\xfea"] {
            assert!(decode(file).is_err(), "{file:?}");
        }
        assert!(decode_leniently(&japanese).unwrap().starts_with("--text"));
    }
}
