//! Ranks short documents against a few words, with stemming and a tolerance for typos.
//!
//! The index is built in memory for each search, so no other command pays for it and it cannot go stale.
//! It holds only the words that were asked for, since stemming and indexing the rest is most of the cost.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use tantivy::collector::TopDocs;
use tantivy::directory::RamDirectory;
use tantivy::query::{BooleanQuery, BoostQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{
    Language, RawTokenizer, Stemmer, TextAnalyzer, TokenizerManager, WhitespaceTokenizer,
};
use tantivy::{IndexBuilder, ReloadPolicy, Searcher, TantivyDocument, Term};

use crate::error::{Error, Result};

/// Words that say nothing about a topic here. "Too" does: it tells "too dark" from "dark".
const IGNORED: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "can", "do", "for", "from", "get", "how", "i",
    "image", "in", "is", "it", "its", "look", "looks", "make", "me", "my", "of", "on", "or", "photo",
    "picture", "so", "that", "the", "this", "to", "want", "with", "you",
];
const COLOURS: &[&str] = &["red", "orange", "yellow", "green", "blue", "purple", "pink"];
const MOST_WORDS: usize = 24;
const ANALYSER: &str = "spaces";
/// Stands for any word that was not asked for, which keeps lengths and phrases true.
const OTHER: &str = "_";
/// For a document's name, keywords, summary and body: how much a match there counts.
const WEIGHTS: [f32; 4] = [2.5, 3.0, 1.5, 1.0];

pub struct Document<'a> {
    pub name: &'a str,
    pub keywords: &'a str,
    pub summary: &'a str,
    pub body: &'a str,
}

impl<'a> Document<'a> {
    fn headings(&self) -> [&'a str; 3] {
        [self.name, self.keywords, self.summary]
    }
}

/// The place in `documents` and the score of each one that matches, best first.
pub fn rank(query: &str, documents: &[Document]) -> Result<Vec<(usize, f32)>> {
    search(query, documents).map_err(Error::internal)
}

fn search(query: &str, documents: &[Document]) -> tantivy::Result<Vec<(usize, f32)>> {
    let mut stems = Stems::new();
    let mut asked: Vec<String> = words(query).take(MOST_WORDS).map(|word| stems.of(&word)).collect();
    let mut texts: Vec<[String; 4]> =
        documents.iter().map(|document| stems.texts(document, &asked)).collect();
    let known: HashSet<&str> = texts.iter().flatten().flat_map(|text| text.split(' ')).collect();
    let is_unknown = |stem: &&String| stem.len() >= 4 && !known.contains(stem.as_str());
    let typos: Vec<String> = asked.iter().filter(is_unknown).cloned().collect();
    if !typos.is_empty() {
        let (vocabulary, typed) = (stems.vocabulary(documents, &typos), asked.clone());
        for stem in asked.iter_mut().filter(|stem| typos.contains(stem)) {
            *stem = respelt(stem, &vocabulary).unwrap_or(stem).into();
        }
        if asked != typed {
            texts = documents.iter().map(|document| stems.texts(document, &asked)).collect();
        }
    }
    let (searcher, fields) = index(texts)?;
    let mut clauses: Vec<Box<dyn Query>> = Vec::new();
    for (field, weight) in fields.into_iter().zip(WEIGHTS) {
        let terms: Vec<Term> = asked.iter().map(|stem| Term::from_field_text(field, stem)).collect();
        let single = terms.iter().map(|term| {
            Box::new(TermQuery::new(term.clone(), IndexRecordOption::WithFreqs)) as Box<dyn Query>
        });
        let pairs = terms
            .windows(2)
            .filter(|_| field != fields[3])
            .map(|pair| Box::new(PhraseQuery::new(pair.into())) as Box<dyn Query>);
        clauses.extend(
            single.chain(pairs).map(|query| Box::new(BoostQuery::new(query, weight)) as Box<dyn Query>),
        );
    }
    let best = searcher.search(
        &BooleanQuery::union(clauses),
        &TopDocs::with_limit(documents.len().max(1)).order_by_score(),
    )?;
    // There is one segment, whose documents are numbered in the order that they were added.
    Ok(best.into_iter().map(|(score, address)| (address.doc_id as usize, score)).collect())
}

/// The words that count, in lower case and in one spelling.
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| (1..30).contains(&word.len()))
        .map(str::to_lowercase);
    let one_spelling = |word: String| match () {
        () if word.contains("colour") => word.replace("colour", "color"),
        () if word.starts_with("grey") => word.replace("grey", "gray"),
        // The stemmer leaves "yellowish" and "bluish" as they are.
        () => COLOURS
            .iter()
            .find(|colour| word.ends_with("ish") && word.starts_with(colour.trim_end_matches('e')))
            .map_or(word, |colour| (*colour).into()),
    };
    words.filter(|word| IGNORED.binary_search(&word.as_str()).is_err()).map(one_spelling)
}

/// Reduces words to their English stems.
struct Stems(TextAnalyzer);

impl Stems {
    fn new() -> Self {
        Self(TextAnalyzer::builder(RawTokenizer::default()).filter(Stemmer::new(Language::English)).build())
    }

    fn of(&mut self, word: &str) -> String {
        self.0.token_stream(word).next().map_or_else(|| word.into(), |token| token.text.clone())
    }

    /// What to index of each of a document's fields. A body gives each stem only once.
    fn texts(&mut self, document: &Document, asked: &[String]) -> [String; 4] {
        // A word starts like its stem, which rules out most words cheaply.
        let is_near = |word: &str| {
            asked
                .iter()
                .any(|stem| word.bytes().zip(stem.bytes()).take(2).all(|(a, b)| a.eq_ignore_ascii_case(&b)))
        };
        let mut matching = |word: &str| {
            let stem = is_near(word).then(|| self.of(word))?;
            asked.iter().find(|asked| **asked == stem).map(String::as_str)
        };
        let [name, keywords, summary] = document.headings().map(|text| {
            words(text).map(|word| matching(&word).unwrap_or(OTHER)).collect::<Vec<_>>().join(" ")
        });
        let near = document.body.split(|c: char| !c.is_alphanumeric()).filter(|word| is_near(word));
        let near: HashSet<String> = near.flat_map(words).collect();
        let body: BTreeSet<&str> = near.iter().filter_map(|word| matching(word)).collect();
        [name, keywords, summary, body.into_iter().collect::<Vec<_>>().join(" ")]
    }

    /// The stems of the documents' names, keywords and summaries that may be what a typo meant.
    fn vocabulary(&mut self, documents: &[Document], typos: &[String]) -> BTreeSet<String> {
        // A typo or two leave one of the first two letters in one of the first two places.
        let is_near = |word: &String| {
            typos.iter().any(|typo| {
                typo.bytes().take(2).any(|letter| word.bytes().take(2).any(|other| other == letter))
            })
        };
        let all = documents.iter().flat_map(Document::headings).flat_map(words);
        all.filter(is_near).collect::<HashSet<_>>().iter().map(|word| self.of(word)).collect()
    }
}

fn index(texts: Vec<[String; 4]>) -> tantivy::Result<(Searcher, [Field; 4])> {
    let mut schema = Schema::builder();
    let fields = ["name", "keywords", "summary", "body"].map(|name| {
        let recorded =
            if name == "body" { IndexRecordOption::Basic } else { IndexRecordOption::WithFreqsAndPositions };
        // A body is indexed only in part, so its length says nothing.
        let indexing = TextFieldIndexing::default()
            .set_fieldnorms(name != "body")
            .set_tokenizer(ANALYSER)
            .set_index_option(recorded);
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing))
    });
    let analysers = TokenizerManager::new();
    analysers.register(ANALYSER, WhitespaceTokenizer::default());
    let settings = tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
    let builder = IndexBuilder::new().schema(schema.build()).settings(settings).tokenizers(analysers);
    let mut writer = builder.single_segment_index_writer(RamDirectory::create(), 1 << 20)?;
    for texts in texts {
        let mut document = TantivyDocument::new();
        fields.into_iter().zip(texts).for_each(|(field, text)| document.add_text(field, text));
        writer.add_document(document)?;
    }
    let reader = writer.finalize()?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
    Ok((reader.searcher(), fields))
}

/// The stem in `vocabulary` that is nearest to `typo`, if one is only a slip away.
fn respelt<'a>(typo: &str, vocabulary: &'a BTreeSet<String>) -> Option<&'a str> {
    let most = if typo.len() > 6 { 2 } else { 1 };
    let distance = |stem: &str| {
        let whole = (stem.len().abs_diff(typo.len()) <= most).then(|| strsim::osa_distance(typo, stem));
        // A misspelt word keeps an ending that stemming would have taken, so its start is compared too.
        let start = typo.get(..stem.len()).filter(|_| stem.len() > 4);
        whole.into_iter().chain(start.map(|start| strsim::osa_distance(start, stem) + 1)).min()
    };
    let candidates = vocabulary.iter().filter_map(|stem| Some((distance(stem)?, stem.as_str())));
    // People seldom miss the first letter, and drop letters more often than they add them.
    let likeliest = |&(distance, stem): &(usize, &str)| {
        (distance, stem.bytes().next() != typo.bytes().next(), Reverse(stem.len()))
    };
    candidates.filter(|&(distance, _)| distance <= most).min_by_key(likeliest).map(|(_, stem)| stem)
}
