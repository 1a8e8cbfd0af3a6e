//! English words as a search sees them: their stems, their spellings and their typos.

use std::cmp::Reverse;
use std::collections::HashMap;

use memchr::memchr2_iter;
use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, TextAnalyzer};

/// Words that say nothing about a topic here. "Too" does: it tells "too dark" from "dark".
const IGNORED: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "can", "do", "for", "from", "get", "how", "i",
    "image", "in", "is", "it", "its", "look", "looks", "make", "me", "my", "of", "on", "or", "photo",
    "picture", "so", "that", "the", "this", "to", "want", "with", "you",
];
const COLOURS: &[&str] = &["red", "orange", "yellow", "green", "blue", "purple", "pink"];

/// The words of `text` that count.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    let is_ignored = |word: &str| {
        IGNORED
            .binary_search_by(|ignored| {
                ignored.bytes().cmp(word.bytes().map(|byte| byte.to_ascii_lowercase()))
            })
            .is_ok()
    };
    text.split(is_gap).filter(move |word| (1..30).contains(&word.len()) && !is_ignored(word))
}

fn is_gap(character: char) -> bool {
    !character.is_alphanumeric()
}

/// `word` in lower case and in one spelling.
fn usual(word: &str) -> String {
    let word = word.to_lowercase().replace("colour", "color");
    // The stemmer leaves "yellowish" and "bluish" as they are.
    let tinge = |colour: &&&str| word.ends_with("ish") && word.starts_with(colour.trim_end_matches('e'));
    match (word.strip_prefix("grey"), COLOURS.iter().find(tinge)) {
        (Some(rest), _) => format!("gray{rest}"),
        (None, Some(&colour)) => colour.into(),
        (None, None) => word,
    }
}

/// A word starts like its stem, which rules out most words before the dear work of stemming them.
fn starts_like(word: &str, stem: &str) -> bool {
    word.bytes().zip(stem.bytes()).take(2).all(|(first, second)| first.eq_ignore_ascii_case(&second))
}

/// Reduces words to their stems, each only once.
pub struct Stems<'a> {
    stemmer: TextAnalyzer,
    known: HashMap<&'a str, String>,
}

impl<'a> Stems<'a> {
    pub fn new() -> Self {
        let stemmer = TextAnalyzer::builder(RawTokenizer::default()).filter(Stemmer::new(Language::English));
        Self { stemmer: stemmer.build(), known: HashMap::new() }
    }

    pub fn of(&mut self, word: &'a str) -> &str {
        self.known.entry(word).or_insert_with(|| {
            self.stemmer.token_stream(&usual(word)).next().map(|token| token.text.clone()).unwrap_or_default()
        })
    }

    pub fn is_form(&mut self, word: &'a str, stem: &str) -> bool {
        starts_like(word, stem) && self.of(word) == stem
    }

    /// Whether `text`, which may be long, has any form of `stem`.
    pub fn occurs(&mut self, text: &'a str, stem: &str) -> bool {
        let Some(first) = stem.bytes().next() else { return false };
        let rests = memchr2_iter(first, first.to_ascii_uppercase(), text.as_bytes())
            .filter_map(|at| text.split_at_checked(at))
            .filter(|(before, rest)| {
                starts_like(rest, stem) && before.chars().next_back().is_none_or(is_gap)
            });
        rests
            .filter_map(|(_, rest)| split(rest.split(is_gap).next()?).next())
            .any(|word| self.is_form(word, stem))
    }

    /// The stem of the one of `words` that is nearest to the stem `typo`, if any is only a slip away.
    pub fn respell(&mut self, typo: &str, words: impl Iterator<Item = &'a str>) -> Option<String> {
        let most = if typo.len() > 6 { 2 } else { 1 };
        let distance = |stem: &str| {
            let whole = (stem.len().abs_diff(typo.len()) <= most).then(|| strsim::osa_distance(typo, stem));
            // A misspelt word keeps an ending that stemming would have taken, so its start is compared too.
            let start = typo.get(..stem.len()).filter(|_| stem.len() > 4);
            whole.into_iter().chain(start.map(|start| strsim::osa_distance(start, stem) + 1)).min()
        };
        // A slip leaves most of the first three letters among the first four.
        let is_near = |word: &&str| {
            let start = || word.bytes().take(4).map(|letter| letter.to_ascii_lowercase());
            typo.bytes().take(3).filter(|&letter| start().any(|other| other == letter)).count() >= 2
        };
        let near = words.filter(is_near).filter_map(|word| {
            let stem = self.of(word);
            let distance = distance(stem).filter(|&distance| distance <= most)?;
            // People seldom miss the first letter, and drop letters more often than they add them.
            Some((
                distance,
                stem.bytes().next() != typo.bytes().next(),
                Reverse(stem.len()),
                stem.to_string(),
            ))
        });
        near.min().map(|(.., stem)| stem)
    }
}
