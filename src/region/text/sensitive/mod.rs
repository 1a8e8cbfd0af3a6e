//! Finds what is usually private in text that may have been misread.
//!
//! Scanners for source code expect exact text and trust checksums. Here a wrong character, a stray
//! space or a line break must not let a secret through, so the rules go by shape.

mod addresses;
mod keys;
mod numbers;
#[cfg(test)]
mod tests;

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::words::plain;

/// Where two kinds claim the same characters, the earlier has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Url,
    Email,
    Iban,
    Card,
    Ip,
    Key,
    Phone,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Email, Self::Phone, Self::Card, Self::Iban, Self::Ip, Self::Key, Self::Url];

    /// As `sensitive:` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Phone => "phone",
            Self::Card => "card",
            Self::Iban => "iban",
            Self::Ip => "ip",
            Self::Key => "key",
            Self::Url => "url",
        }
    }

    fn find(self, text: &str) -> Vec<Range<usize>> {
        match self {
            Self::Email => addresses::emails(text),
            Self::Url => addresses::urls(text),
            Self::Ip => addresses::ip_addresses(text),
            Self::Phone => numbers::phones(text),
            Self::Card => numbers::cards(text),
            Self::Iban => numbers::ibans(text),
            Self::Key => keys::keys(text),
        }
    }
}

/// Characters that end a value, where a word holds more than the value, as in `KEY="value"`.
const DELIMITERS: &[u8] = b" \n=:;,\"'`()<>[]{}~";

/// Each match for one of `kinds`, as a range of `characters`.
pub fn find(characters: &[char], kinds: &[Kind]) -> Vec<(Kind, Range<usize>)> {
    let text: String = characters.iter().map(|&character| ascii(character)).collect();
    let mut order = Kind::ALL;
    order.sort();
    let mut found: Vec<(Kind, Range<usize>)> = Vec::new();
    // Cards and IBANs are always looked for, so that their digits are not taken for a phone number.
    for kind in
        order.into_iter().filter(|kind| kinds.contains(kind) || matches!(kind, Kind::Card | Kind::Iban))
    {
        for range in kind.find(&text) {
            let range = whole_value(&text, range);
            match found.iter_mut().find(|(_, known)| known.start < range.end && range.start < known.end) {
                Some((_, known)) => *known = known.start.min(range.start)..known.end.max(range.end),
                None => found.push((kind, range)),
            }
        }
    }
    found.retain(|(kind, _)| kinds.contains(kind));
    found
}

/// One byte for each character, so that the rules need no Unicode tables and their ranges count characters.
fn ascii(character: char) -> char {
    match plain(character) {
        plain if plain.is_ascii() => plain,
        '©' | '®' => '@',
        '·' | '。' => '.',
        'Ø' | 'ø' | 'Θ' | 'θ' | 'Ο' | 'ο' => '0',
        other => std::iter::once(other).nfd().next().filter(char::is_ascii).unwrap_or('~'),
    }
}

/// `range`, extended over whatever touches it, since a misread character may have ended the match early.
fn whole_value(text: &str, range: Range<usize>) -> Range<usize> {
    let is_inside = |byte: &u8| !DELIMITERS.contains(byte);
    let before = text[..range.start].bytes().rev().take_while(is_inside).count();
    range.start - before..range.end + text[range.end..].bytes().take_while(is_inside).count()
}

fn rule(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the tests compile every rule")
}

/// The ranges of the runs of bytes in `text` that `is_part` holds for.
fn runs(text: &str, is_part: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (index, _) in text.bytes().enumerate().filter(|&(_, byte)| is_part(byte)) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

fn count(text: &str, is_counted: impl Fn(&u8) -> bool) -> usize {
    text.bytes().filter(is_counted).count()
}
