//! Card numbers, IBANs and phone numbers.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{count, rule, runs};

/// Letters that digits are misread as, and those digits.
const LOOKALIKES: [&[u8]; 2] = [b"OoDQlIi|ZSsGbBg", b"000011112556689"];

/// `text` with digits in place of the letters that stand among digits.
pub fn with_digits_mended(text: &str) -> String {
    let mut mended = text.as_bytes().to_vec();
    let digit_for =
        |byte: u8| LOOKALIKES[0].iter().position(|&like| like == byte).map(|at| LOOKALIKES[1][at]);
    for run in runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'|') {
        let word = &text[run.clone()];
        let letters = count(word, |byte| !byte.is_ascii_digit());
        let all_alike = word.bytes().all(|byte| byte.is_ascii_digit() || digit_for(byte).is_some());
        let is_octet = matches!(text.as_bytes()[run.end..], [b'.', b'0'..=b'9', ..])
            || matches!(text.as_bytes()[..run.start], [.., b'0'..=b'9', b'.']);
        let is_inner = letters == 1 && word.len() >= 4 && word.trim_matches(char::is_alphabetic) == word;
        if is_inner || (all_alike && (2 * letters <= word.len() || is_octet)) {
            for byte in mended[run].iter_mut().filter(|byte| !byte.is_ascii_digit()) {
                *byte = digit_for(*byte).unwrap_or(b'0');
            }
        }
    }
    mended.into_iter().map(char::from).collect()
}

pub fn cards(text: &str) -> Vec<Range<usize>> {
    let text = &with_digits_mended(text);
    let is_card = |candidate: &str| {
        let digits: Vec<u32> = candidate.chars().filter_map(|digit| digit.to_digit(10)).collect();
        let groups = runs(candidate, |byte| byte.is_ascii_digit());
        let is_regular = matches!(&groups[..], [_]) || groups.first().is_some_and(|group| group.len() == 4);
        if !(13..=19).contains(&digits.len()) || groups.len() > 6 || candidate.contains(char::is_alphabetic) {
            None
        } else if is_regular && (2..=6).contains(&digits[0]) && passes_luhn(&digits) {
            Some(Fit::Checked)
        } else {
            // A misread digit spoils the checksum, so the usual length and a known issuer are enough.
            let is_usual = digits.len() == 16 || (digits.len() == 15 && groups.len() > 2);
            let is_one_row = !candidate.contains('\n') || groups.iter().all(|group| group.len() == 4);
            (is_usual && is_one_row && (3..=6).contains(&digits[0])).then_some(Fit::Shaped)
        }
    };
    best_sequences(text, is_card)
}

pub fn ibans(text: &str) -> Vec<Range<usize>> {
    let is_iban = |candidate: &str| {
        let plain: String = candidate.chars().filter(char::is_ascii_alphanumeric).collect();
        let has_head =
            matches!(plain.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9' | b'O' | b'I' | b'l', ..]);
        if !has_head || !(15..=34).contains(&plain.len()) {
            return None;
        }
        if passes_mod_97(&plain) && !plain.contains(char::is_lowercase) {
            return Some(Fit::Checked);
        }
        // Only the bank's code, which comes first, may be all letters.
        let has_digits = candidate.split([' ', '\n']).skip(2).all(|group| group.contains(char::is_numeric));
        let is_numeric = 10 * count(&plain, u8::is_ascii_digit) >= 6 * plain.len();
        let is_grouped =
            candidate.split([' ', '\n']).all(|group| group.len() <= 8) || !candidate.contains([' ', '\n']);
        (has_digits && is_numeric && is_grouped && !candidate.contains('-')).then_some(Fit::Shaped)
    };
    best_sequences(text, is_iban)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Shaped,
    Checked,
}

/// From each group of characters on, the sequence of groups that fits best, and of those the longest.
fn best_sequences(text: &str, fit: impl Fn(&str) -> Option<Fit>) -> Vec<Range<usize>> {
    const MAX_GROUPS: usize = 10;
    let groups = runs(text, |byte| byte.is_ascii_alphanumeric());
    let is_joined = |before: &Range<usize>, after: &Range<usize>| {
        matches!(&text[before.end..after.start], " " | "-" | "\n" | " -" | "- " | " - " | "-\n")
    };
    let mut found: Vec<Range<usize>> = Vec::new();
    for chain in groups.chunk_by(is_joined) {
        for (index, first) in chain.iter().enumerate() {
            if found.last().is_some_and(|last| last.end > first.start) {
                continue;
            }
            let candidates = chain[index..].iter().take(MAX_GROUPS).map(|last| first.start..last.end);
            let fitting = candidates.filter_map(|range| Some((fit(&text[range.clone()])?, range.end)));
            found.extend(fitting.max().map(|(_, end)| first.start..end));
        }
    }
    found
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weighted = digits.iter().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}

fn passes_mod_97(iban: &str) -> bool {
    let values = iban[4..].chars().chain(iban[..4].chars()).filter_map(|character| character.to_digit(36));
    values.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
}

pub fn phones(text: &str) -> Vec<Range<usize>> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| rule(r"(\+ ?\(?|\(|\b)\d(\)? ?[./-]? ?\(?\d)*\b"));
    static NORTH_AMERICAN: LazyLock<Regex> = LazyLock::new(|| {
        rule(r"\b(1[ .-])?[2-9]\d\d( ?[.-]\s?| )\d{3}( ?[.-]\s?| )\d{4}\b|\b[2-9]\d\d-0\d{3}\b")
    });
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| rule(r"^\(?((19|20)\d\d[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](19|20)\d\d)\b"));
    let text = &with_digits_mended(text);
    let digits = |range: &Range<usize>| count(&text[range.clone()], u8::is_ascii_digit);
    let numbers: Vec<_> = NUMBER.find_iter(text.as_bytes()).map(|found| found.range()).collect();
    let mut found: Vec<_> = NORTH_AMERICAN.find_iter(text.as_bytes()).map(|found| found.range()).collect();
    for (index, mut range) in numbers.iter().cloned().enumerate() {
        let has_code = text[range.clone()].starts_with('+')
            || text[range.start..].bytes().take(7).any(|byte| byte == b')');
        let wrapped = numbers
            .get(index + 1)
            .filter(|next| matches!(&text[range.end..next.start], "\n" | "-\n" | ")\n"));
        if let Some(next) = wrapped.filter(|_| has_code && digits(&range) < 10) {
            range.end = next.end;
        }
        let number = &text[range.clone()];
        let is_decimal =
            count(number, |byte| !byte.is_ascii_digit() && *byte != b'+') == 1 && number.contains('.');
        let has_trunk_prefix =
            number.starts_with('0') && !number.starts_with("0.") && (10..=13).contains(&digits(&range));
        let is_marked = has_code || has_trunk_prefix || is_labelled(&text[..range.start]);
        if is_marked && digits(&range) >= 7 && !is_decimal && !DATE.is_match(number.as_bytes()) {
            found.push(range);
        }
    }
    found
}

/// Whether one of the last words of `before` announces a phone number.
fn is_labelled(before: &str) -> bool {
    const LABELS: [&str; 8] = ["phone", "telephone", "tel", "mobile", "cell", "call", "fax", "whatsapp"];
    let words =
        before.rsplit(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(3).any(|word| LABELS.iter().any(|label| word.eq_ignore_ascii_case(label)))
}
