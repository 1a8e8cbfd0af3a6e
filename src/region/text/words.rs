//! Finds typed words among the characters that were read.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

/// Each place where `wanted` stands as whole words, in any letter case and however it is spaced.
pub fn find(wanted: &str, characters: &[char]) -> Vec<Range<usize>> {
    let wanted: Vec<char> = wanted.nfc().filter(|character| !character.is_whitespace()).collect();
    let visible: Vec<usize> =
        (0..characters.len()).filter(|&index| !characters[index].is_whitespace()).collect();
    let is_boundary =
        |index: usize| match index.checked_sub(1).and_then(|before| characters.get(before..=index)) {
            Some(&[before, after]) => !(is_word_character(before) && is_word_character(after)),
            _ => true,
        };
    let mut found: Vec<Range<usize>> = Vec::new();
    for window in visible.windows(wanted.len()) {
        let range = window[0]..window[window.len() - 1] + 1;
        let is_equal =
            || wanted.iter().zip(window).all(|(&typed, &index)| is_alike(typed, characters[index]));
        let is_free = found.last().is_none_or(|last| last.end <= range.start);
        if is_free && is_boundary(range.start) && is_boundary(range.end) && is_equal() {
            found.push(range);
        }
    }
    found
}

/// Chinese and Japanese put no spaces between words.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric()
        && !matches!(character.script(), Script::Han | Script::Hiragana | Script::Katakana)
}

fn is_alike(typed: char, read: char) -> bool {
    let is_confused = |a: char, b: char| matches!((a, b), ('0', 'o') | ('1' | '|', 'l' | 'i') | ('1', '|'));
    let [typed, read] =
        [typed, read].map(|character| plain(character).to_lowercase().next().unwrap_or(character));
    typed == read || is_confused(typed, read) || is_confused(read, typed)
}

/// The form of `character` that a keyboard gives: no typographic quotes, dashes or full-width forms.
pub fn plain(character: char) -> char {
    match character {
        _ if character.is_ascii() => character,
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐'..='―' | '−' => '-',
        _ => std::iter::once(character).nfkc().next().unwrap_or(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_match_whole_in_any_case_and_spacing() {
        let matches = |wanted, text: &str| find(wanted, &text.chars().collect::<Vec<_>>());
        assert_eq!(matches("save", "Saved Autosave SAVE (Save)"), [15..19, 21..25]);
        assert_eq!(matches("sign in", "Signin, sign\nin"), [0..6, 8..15]);
        assert_eq!(matches("$500", "$5000 $5O0 US$500"), [6..10, 13..17]);
        assert_eq!(matches("don't", "Don’t don't"), [0..5, 6..11]);
        assert_eq!(matches("保存", "请保存并保存"), [1..3, 4..6]);
        assert!(matches("fail", "fall").is_empty());
    }
}
