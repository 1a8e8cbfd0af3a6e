//! Splits options into words as a shell would, but expands nothing.
//!
//! A general splitter will not do: it takes the `#` of `-fill #222b6d` for the start of a comment.

use crate::base::error::{Error, Result};

pub fn split(text: &str) -> Result<Vec<String>> {
    let mut words = Vec::new();
    let mut word = None::<String>;
    let mut quote = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\0', _) => return Err(Error::invalid("--raw cannot hold a NUL character.")),
            (_, Some(open)) if c == open => quote = None,
            ('\\', None) if chars.next_if(|&next| next == '\n').is_some() => {}
            ('\\', None | Some('"')) => {
                // `\n` in text is for ImageMagick to read.
                let escaped =
                    chars.next_if(|&next| next == '"' || (quote.is_none() && !next.is_alphanumeric()));
                word.get_or_insert_default().push(escaped.unwrap_or(c));
            }
            ('\'' | '"', None) => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            (_, None) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    if let Some(open) = quote {
        return Err(Error::invalid(format!("A {open} in --raw is never closed.")));
    }
    // People carry over the backslash that a shell needs before a bracket.
    let unescaped = |word: String| match word.trim_start_matches('\\') {
        bracket @ ("(" | ")") => bracket.into(),
        _ => word,
    };
    Ok(words.into_iter().chain(word).map(unescaped).collect())
}

/// The inverse of [`split`], in the quotes that read best inside a shell's single ones.
pub fn join<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let quoted = |word: &str| {
        let plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "'\"\\".contains(c));
        if plain { word.into() } else { format!("\"{}\"", word.replace('"', "\\\"")) }
    };
    words.map(quoted).collect::<Vec<String>>().join(" ")
}

/// Whether `word` is among `words`, which spaces divide.
pub fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
