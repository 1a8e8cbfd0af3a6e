//! Email, web and IP addresses.

use std::net::Ipv6Addr;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::numbers::with_digits_mended;
use super::{count, keys, rule, runs};

/// Endings that make a domain of what would otherwise be in doubt.
const COMMON_DOMAINS: [&str; 24] = [
    "com", "org", "net", "edu", "gov", "io", "dev", "app", "ai", "co", "info", "biz", "uk", "de", "fr", "nl",
    "es", "eu", "ca", "au", "jp", "cn", "ch", "example",
];

pub fn emails(text: &str) -> Vec<Range<usize>> {
    let pieces = runs(text, |byte| byte.is_ascii_alphanumeric() || b"._%+-@".contains(&byte));
    let piece = |index: usize| &text[pieces[index].clone()];
    let gap = |index: usize| pieces.get(index + 1).map(|next| &text[pieces[index].end..next.start]);
    let is_spaced = |index: usize| matches!(gap(index), Some(" " | "\n"));
    let mut found = Vec::new();
    for at in (0..pieces.len()).filter(|&index| piece(index).contains('@')) {
        let mut first = at;
        while first > 0 && is_spaced(first - 1) && continues_name(piece(first - 1), piece(first)) {
            first -= 1;
        }
        let mut domain = piece(at).split_once('@').unwrap_or_default().1.to_owned();
        let mut last = at;
        while last < at + 3
            && (is_spaced(last) || gap(last) == Some(","))
            && continues_domain(&domain, piece(last + 1))
        {
            last += 1;
            domain += piece(last);
        }
        if !piece(first).starts_with('@') && is_domain(&domain) {
            found.push(pieces[first].start..pieces[last].end);
        }
    }
    found
}

/// Whether a space parts `before` from the rest of a mailbox's name, not from a sentence.
fn continues_name(before: &str, after: &str) -> bool {
    let is_dotted = before.ends_with('.') && !before.starts_with(|first: char| first.is_ascii_uppercase());
    let is_open = is_dotted || (before.len() > 1 && before.ends_with(['_', '-', '+']));
    let has_inner_dot =
        before.trim_matches('.').contains(['.', '_']) && before.starts_with(char::is_lowercase);
    !before.contains('@') && (is_open || has_inner_dot || after.starts_with(['@', '.', '_']))
}

fn continues_domain(domain: &str, next: &str) -> bool {
    let next_word = next.trim_end_matches('.');
    let joined = format!("{domain}{next_word}");
    let is_common = |name: &str| name.rsplit_once('.').is_some_and(|(_, end)| COMMON_DOMAINS.contains(&end));
    if next.contains('@') {
        return false;
    }
    if domain.trim_end_matches('.').contains('.') {
        // It is complete as it is, unless the next piece plainly ends it.
        return is_common(&joined)
            && (!is_common(domain) || !next_word.contains('.') || next.starts_with('.'));
    }
    domain.is_empty()
        || domain.ends_with(['.', '-'])
        || next.contains('.')
        || COMMON_DOMAINS.contains(&next_word)
}

/// Not a version, as in `react@18.2.0`, nor a host, as in a shell's prompt.
fn is_domain(text: &str) -> bool {
    let text = text.trim_end_matches('.');
    match text.rsplit_once('.') {
        Some((name, ending)) => !name.is_empty() && ending.len() > 1 && ending.contains(char::is_alphabetic),
        None => ["com", "org", "net"].iter().any(|ending| text.len() > 5 && text.ends_with(ending)),
    }
}

pub fn urls(text: &str) -> Vec<Range<usize>> {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        let bare = format!(r"\b[a-z0-9-]+(\.[a-z0-9-]+)*\.({})\b(/\S*)?", COMMON_DOMAINS.join("|"));
        rule(&format!(r"(?i)\b[a-z]+ ?: ?// ?\S+|\bwww\. ?\S+|{bare}"))
    });
    let is_email =
        |range: &Range<usize>| text[..range.start].ends_with('@') || text[range.end..].starts_with('@');
    let with_rest = |range: Range<usize>| {
        // What follows a break or a stray space belongs to the address if it is no plain word.
        let next =
            text.get(range.end + 1..).and_then(|rest| rest.split([' ', '\n']).next()).unwrap_or_default();
        let is_cut = text[range.end..].starts_with('\n') || next.starts_with(['/', '?', '.']);
        let is_rest =
            is_cut && !next.contains(':') && (next.contains(['/', '?', '&', '.']) || keys::is_fragment(next));
        range.start..range.end + if is_rest { 1 + next.len() } else { 0 }
    };
    URL.find_iter(text.as_bytes())
        .map(|found| found.range())
        .filter(|range| !is_email(range))
        .map(with_rest)
        .collect()
}

pub fn ip_addresses(text: &str) -> Vec<Range<usize>> {
    static DOTTED: LazyLock<Regex> = LazyLock::new(|| rule(r"\b\d{1,3}(( ?\.\s?|,)\d{1,3}){3,}\b"));
    let mended = with_digits_mended(text);
    let is_version_4 = |candidate: &str| {
        let octets: Vec<_> = candidate.split(['.', ',']).map(|octet| octet.trim().parse::<u8>()).collect();
        let sound = octets.iter().flatten().count();
        octets.len() == 4 && sound >= 3 && candidate.matches('.').count() >= 2
    };
    let is_version_6 = |candidate: &str| {
        let candidate = candidate.replace(['O', 'o'], "0").replace(['l', 'I'], "1");
        let is_long =
            candidate.matches(':').count() >= 5 && candidate.split(':').all(|group| group.len() <= 5);
        count(&candidate, u8::is_ascii_digit) >= 3 && (is_long || candidate.parse::<Ipv6Addr>().is_ok())
    };
    let dotted = DOTTED.find_iter(mended.as_bytes()).map(|found| found.range());
    let words = runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b':').into_iter();
    let version_6 = words.filter(|range| is_version_6(&text[range.clone()]));
    dotted.filter(|range| is_version_4(&mended[range.clone()])).chain(version_6).collect()
}
