//! Someone's own words, as a message quotes and corrects them.

/// Someone's text in quotes, cut short if long, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 61))
}

/// `text` in at most `limit` characters, the last of which is an ellipsis if any were cut.
pub fn shortened(text: &str, limit: usize) -> String {
    if text.chars().count() <= limit {
        text.into()
    } else {
        text.chars().take(limit - 1).chain(['…']).collect()
    }
}

/// The known word nearest to a mistyped one, if any is near.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(40).collect();
    let scored = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, word), word));
    scored.filter(|&(score, _)| score > 0.84).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// `text`, cut short so that one long value cannot swell an answer.
pub fn brief(text: impl ToString) -> String {
    shortened(&text.to_string(), 120)
}

/// Such as `1 step` or `3 steps`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
