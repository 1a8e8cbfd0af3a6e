//! Keys, tokens and passwords: by a maker's prefix, by a label, or by being long and random.

use std::ops::Range;

use super::{DELIMITERS, count, runs};

const PREFIXES: [&str; 19] = [
    "sk-",
    "sk_",
    "pk_",
    "rk_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "hf_",
    "npm_",
    "AKIA",
    "ASIA",
    "AIza",
    "eyJ",
];
/// The endings of names whose values are secret, whatever they look like.
const LABELS: [&str; 8] =
    ["password", "passwd", "passphrase", "secret", "token", "_key", "apikey", "api key"];
/// A random string is a key from this length; one with a known prefix, from the second.
const MIN_RANDOM_LENGTH: usize = 20;
const MIN_PREFIXED_LENGTH: usize = 16;
/// Pieces that a space or a line break parts can make up a key if one of them is this long.
const MIN_PIECE_LENGTH: usize = 10;

pub fn keys(text: &str) -> Vec<Range<usize>> {
    let pieces = runs(text, |byte| !DELIMITERS.contains(&byte));
    let piece = |range: &Range<usize>| &text[range.clone()];
    let runs_on = |before: &Range<usize>, after: &Range<usize>| {
        let is_name = is_assigned(&text[after.end..]);
        let fits = |piece: &str| match &text[before.end..after.start] {
            "\n" => is_fragment(piece),
            " " => is_fragment(piece) && piece.contains(char::is_alphabetic),
            _ => false,
        };
        !is_name && !has_prefix(piece(after)) && fits(piece(before)) && fits(piece(after))
    };
    let mut found = Vec::new();
    for chain in pieces.chunk_by(runs_on) {
        let whole = chain[0].start..chain[chain.len() - 1].end;
        let joined: String = chain.iter().map(piece).collect();
        let has_long_piece = chain.iter().any(|range| range.len() >= MIN_PIECE_LENGTH);
        let is_labelled = joined.len() >= 6 && follows_label(&text[..whole.start]);
        let holds_key = || is_key(&joined) || joined.split(['/', '.', '?', '&']).any(is_key);
        if is_labelled || (has_long_piece && holds_key()) {
            let padding = text[whole.end..].bytes().take_while(|&byte| byte == b'=').count();
            found.push(whole.start..whole.end + padding);
        }
    }
    found
}

fn has_prefix(word: &str) -> bool {
    PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

fn is_key(word: &str) -> bool {
    if has_prefix(word) && word.len() >= MIN_PREFIXED_LENGTH {
        return word.contains(char::is_numeric) || gibberish(word) >= MIN_PIECE_LENGTH;
    }
    let length = count(word, u8::is_ascii_alphanumeric);
    let is_mixed = |group: &str| {
        let numbers = runs(group, |byte| byte.is_ascii_digit()).len();
        group.len() >= MIN_RANDOM_LENGTH && (numbers >= 3 || syllables(group).len() >= 8.max(group.len() / 5))
    };
    let mut groups = word.split(|character: char| !character.is_ascii_alphanumeric());
    length >= MIN_RANDOM_LENGTH && (3 * gibberish(word) >= length.max(30) || groups.any(is_mixed))
}

/// Whether `word` could be a part of a key, because it is no word, name or path.
pub fn is_fragment(word: &str) -> bool {
    let letters = word.trim_end_matches(['.', '!', '?']);
    let is_short_word = letters.len() <= 3 && syllables(letters).len() == 1 && letters.contains(is_vowel);
    let is_number = letters.contains(char::is_numeric) && !letters.contains(char::is_alphabetic);
    let length = count(word, u8::is_ascii_alphanumeric);
    let has_inner_digit =
        syllables(word).len() > 2 && word.contains(char::is_numeric) && length == word.len();
    has_prefix(word)
        || is_number
        || has_inner_digit
        || (length > 0 && !is_short_word && 5 * gibberish(word) >= 2 * length)
}

/// Whether `rest` begins with the sign that gives a name its value, which is not base64's padding.
fn is_assigned(rest: &str) -> bool {
    rest.starts_with(':') || (rest.starts_with('=') && rest[1..].starts_with(|next| !" \n=".contains(next)))
}

fn follows_label(before: &str) -> bool {
    let quotes = [' ', '"', '\''];
    before.trim_end_matches(quotes).strip_suffix([':', '=']).is_some_and(|name| {
        let name = name.trim_end_matches(quotes);
        let ending = name[name.len().saturating_sub(12)..].to_lowercase();
        LABELS.iter().any(|label| ending.ends_with(label))
    })
}

/// How many letters and digits of `word` belong to nothing that reads as a word or a plain number.
fn gibberish(word: &str) -> usize {
    let groups = word.split(|character: char| !character.is_ascii_alphanumeric());
    let in_group = |group: &str| {
        let syllables = syllables(group);
        // Among many short pieces, three letters with a vowel are chance.
        let shortest = if syllables.len() > 2 && group.len() < 3 * syllables.len() { 5 } else { 2 };
        let is_number = |syllable: &str| syllables.len() <= 2 && syllable.starts_with(char::is_numeric);
        let is_word = |syllable: &str| syllable.len() >= shortest && is_pronounceable(syllable);
        syllables
            .iter()
            .filter(|part| !is_number(part) && !is_word(part))
            .map(|part| part.len())
            .sum::<usize>()
    };
    groups.map(in_group).sum()
}

/// `word`, cut where letters and digits meet and where a capital begins a word, as in `parseHTTPReply2`.
fn syllables(word: &str) -> Vec<&str> {
    let bytes = word.as_bytes();
    let is_start = |&index: &usize| {
        let [before, here] = [bytes[index - 1], bytes[index]];
        let begins_word =
            before.is_ascii_lowercase() || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        before.is_ascii_digit() != here.is_ascii_digit() || (here.is_ascii_uppercase() && begins_word)
    };
    let cuts: Vec<usize> =
        [0].into_iter().chain((1..word.len()).filter(is_start)).chain([word.len()]).collect();
    cuts.windows(2).map(|pair| &word[pair[0]..pair[1]]).collect()
}

fn is_pronounceable(letters: &str) -> bool {
    let vowels = letters.matches(is_vowel).count();
    let rare = letters.matches(['j', 'q', 'x', 'z', 'J', 'Q', 'X', 'Z']).count();
    let longest_cluster = letters.split(is_vowel).map(str::len).max().unwrap_or(0);
    7 * vowels >= letters.len() && longest_cluster <= 4 && rare <= 1
}

fn is_vowel(letter: char) -> bool {
    "aeiouyAEIOUY".contains(letter)
}
