//! Finds the end of a tag in XML that is not ready to be parsed: a file's first bytes, or a packet of unknown depth.

/// The position of the first of `wanted` that is not inside quotes.
pub fn find_unquoted(text: &[u8], wanted: &[u8]) -> Option<usize> {
    let mut quote = None;
    text.iter().position(|&byte| {
        match quote {
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            Some(open) if byte == open => quote = None,
            _ => {}
        }
        quote.is_none() && wanted.contains(&byte)
    })
}
