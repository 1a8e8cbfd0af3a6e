//! Reads a text file the same however an editor saved it.

use std::borrow::Cow;

use crate::base::error::{Error, Result};

/// UTF-8 or UTF-16, with or without a byte-order mark, as text whose lines all end in `\n`.
/// Bytes that are neither are read as Latin-1, which is what old Windows editors mostly wrote.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text: Cow<str> = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => bytes.iter().copied().map(char::from).collect::<String>().into(),
        },
    };
    // Old DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let plain =
        |text: String, ending: &str| if text.contains(ending) { text.replace(ending, "\n") } else { text };
    Ok(["\r\r\n", "\r\n", "\r"].into_iter().fold(text.into(), plain))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| rest.is_empty()).map(Cow::from).ok_or_else(|| {
        Error::invalid("The file starts as UTF-16 text but is damaged.").hint("Save it again as UTF-8.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let wide =
            |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let files = [
            "\u{feff}café\r\nb\r\n".into(),
            b"caf\xe9\rb\r".to_vec(),
            wide(u16::to_le_bytes, "\u{feff}café\r\nb\r\n"),
            wide(u16::to_be_bytes, "café\nb\n"),
        ];
        for file in files {
            assert_eq!(decode(&file).unwrap(), "café\nb\n");
        }
    }
}
