//! Ranks short documents against a few words, with stemming and a tolerance for typos.
//!
//! The index is built in memory for each search, so no other command pays for it and it cannot go stale.

use std::collections::HashSet;

use tantivy::collector::{DocSetCollector, TopDocs};
use tantivy::directory::RamDirectory;
use tantivy::query::{BooleanQuery, BoostQuery, FuzzyTermQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{
    Language, LowerCaser, RemoveLongFilter, SimpleTokenizer, Stemmer, StopWordFilter, TextAnalyzer,
    TokenizerManager,
};
use tantivy::{DocAddress, IndexBuilder, IndexSettings, ReloadPolicy, Searcher, TantivyDocument, Term};

use crate::base::error::{Error, Result};

const MAX_WORDS: usize = 24;
const ANALYSER: &str = "english";
/// A document's fields, and how much a match in each adds to its score. All but the body are its headings.
const FIELDS: [(&str, f32); 4] = [("name", 2.5), ("keywords", 3.0), ("summary", 1.5), ("body", 0.5)];
const HEADINGS: usize = 3;
/// The evidence that a document is about a word, by the first field that has the word.
const EVIDENCE: [f32; 4] = [2.0, 1.0, 1.0, 0.5];
/// A document answers a query with this much evidence for each of its words, or this much in all. So one
/// of two words is too little, unless it is the document's name, while a long query may have idle words.
const EVIDENCE_EACH: f32 = 0.6;
const EVIDENCE_IN_ALL: f32 = 2.0;

/// Words that say nothing about a topic here. "Too" does: it tells "too dark" from "dark".
const STOP_WORDS: &str = "a all an and any are as at be but by can could do does for from get has have how i \
    image images in into is it its look looks make me my need of on or our photo photos pic picture pictures \
    please s should so some t that the their them then there these this to very want way we what when with \
    would you your";
/// Forms that the stemmer does not bring together.
const SPELLINGS: [(&str, &str); 9] = [
    ("colour", "color"),
    ("grey", "gray"),
    ("reddish", "red"),
    ("orangish", "orange"),
    ("yellowish", "yellow"),
    ("greenish", "green"),
    ("bluish", "blue"),
    ("purplish", "purple"),
    ("pinkish", "pink"),
];

pub struct Document<'a> {
    pub name: &'a str,
    pub keywords: &'a str,
    pub summary: &'a str,
    pub body: &'a str,
}

pub struct Ranking {
    /// The best first.
    pub hits: Vec<Hit>,
    /// Whether any document deals with the query, and does not just share a word with it.
    pub is_answered: bool,
    /// The words of the query that no document has.
    pub unknown: Vec<String>,
}

pub struct Hit {
    /// Its place among the documents.
    pub index: usize,
    pub score: f32,
}

pub fn rank(query: &str, documents: &[Document]) -> Result<Ranking> {
    Index::of(documents).and_then(|index| index.rank(query)).map_err(Error::internal)
}

fn respelled(text: &str) -> String {
    SPELLINGS.iter().fold(text.to_lowercase(), |text, (variant, usual)| text.replace(variant, usual))
}

fn analyser() -> TextAnalyzer {
    TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(RemoveLongFilter::limit(30))
        .filter(LowerCaser)
        .filter(StopWordFilter::remove(STOP_WORDS.split_whitespace().map(String::from)))
        .filter(Stemmer::new(Language::English))
        .build()
}

/// One word of a query.
struct Word {
    typed: String,
    stem: String,
    /// Counted with the stop words, as the documents' words are.
    position: usize,
}

/// It has one segment, whose documents are numbered in the order that they were added.
struct Index {
    searcher: Searcher,
    fields: [Field; 4],
}

impl Index {
    fn of(documents: &[Document]) -> tantivy::Result<Self> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(ANALYSER)
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let options = TextOptions::default().set_indexing_options(indexing);
        let mut schema = Schema::builder();
        let fields = FIELDS.map(|(name, _)| schema.add_text_field(name, options.clone()));
        let analysers = TokenizerManager::new();
        analysers.register(ANALYSER, analyser());
        let settings = IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
        let builder = IndexBuilder::new().schema(schema.build()).settings(settings).tokenizers(analysers);
        let mut writer = builder.single_segment_index_writer(RamDirectory::create(), 1 << 20)?;
        for Document { name, keywords, summary, body } in documents {
            let mut document = TantivyDocument::new();
            for (field, text) in fields.into_iter().zip([name, keywords, summary, body]) {
                document.add_text(field, respelled(text));
            }
            writer.add_document(document)?;
        }
        let reader = writer.finalize()?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { searcher: reader.searcher(), fields })
    }

    fn rank(&self, query: &str) -> tantivy::Result<Ranking> {
        let words = self.words(query)?;
        let count = self.searcher.num_docs() as usize;
        let mut evidence = vec![0.0; count];
        let mut unknown = Vec::new();
        for word in &words {
            let mut seen = HashSet::new();
            for (field, weight) in self.fields.into_iter().zip(EVIDENCE) {
                for address in
                    self.having(&word.stem, &[field])?.into_iter().filter(|&address| seen.insert(address))
                {
                    evidence[address.doc_id as usize] += weight;
                }
            }
            unknown.extend(seen.is_empty().then(|| word.typed.clone()));
        }
        let needed = (EVIDENCE_EACH * words.len().max(1) as f32).min(EVIDENCE_IN_ALL);
        let best =
            self.searcher.search(&self.query(&words), &TopDocs::with_limit(count.max(1)).order_by_score())?;
        Ok(Ranking {
            hits: best
                .into_iter()
                .map(|(score, address)| Hit { index: address.doc_id as usize, score })
                .collect(),
            is_answered: evidence.iter().any(|&evidence| evidence >= needed),
            unknown,
        })
    }

    fn words(&self, query: &str) -> tantivy::Result<Vec<Word>> {
        let query = respelled(query);
        let mut words = Vec::new();
        analyser().token_stream(&query).process(&mut |token| {
            let typed = query[token.offset_from..token.offset_to].into();
            words.push(Word { typed, stem: token.text.clone(), position: token.position });
        });
        words.truncate(MAX_WORDS);
        for word in &mut words {
            if self.having(&word.stem, &self.fields)?.is_empty()
                && let Some(stem) = self.corrected(word)?
            {
                word.stem = stem;
            }
        }
        Ok(words)
    }

    /// The commonest stem in the headings that is a slip or two from `word`'s.
    fn corrected(&self, word: &Word) -> tantivy::Result<Option<String>> {
        // One letter away from a short word lies another word.
        let allowed = match word.stem.chars().count() {
            0..5 => 0,
            5..9 => 1,
            _ => 2,
        };
        for slips in 1..=allowed {
            let mut near: Vec<(u32, String)> = Vec::new();
            for &field in &self.fields[..HEADINGS] {
                let automaton =
                    FuzzyTermQuery::new(Term::from_field_text(field, &word.stem), slips, true).automaton()?;
                let terms = self.searcher.segment_reader(0).inverted_index(field)?;
                let mut found = terms.terms().search(automaton).into_stream()?;
                while let Some((stem, info)) = found.next() {
                    near.push((info.doc_freq, String::from_utf8_lossy(stem).into()));
                }
            }
            // People seldom miss the first letter.
            near.retain(|(_, stem)| stem.chars().next() == word.stem.chars().next());
            // In a short word, one letter in place of another mostly makes another word: stitch, switch.
            let has_same_letters = |stem: &str| stem.chars().all(|letter| word.stem.contains(letter));
            near.retain(|(_, stem)| {
                word.stem.len() > 6 || stem.len() != word.stem.len() || has_same_letters(stem)
            });
            if let Some((_, stem)) = near.into_iter().max() {
                return Ok(Some(stem));
            }
        }
        Ok(None)
    }

    fn having(&self, stem: &str, fields: &[Field]) -> tantivy::Result<HashSet<DocAddress>> {
        let terms = fields.iter().map(|&field| Term::from_field_text(field, stem)).collect();
        self.searcher.search(&BooleanQuery::new_multiterms_query(terms), &DocSetCollector)
    }

    /// Each word, and each pair of neighbours as a phrase, in every field.
    fn query(&self, words: &[Word]) -> BooleanQuery {
        let mut clauses: Vec<Box<dyn Query>> = Vec::new();
        for (field, (_, weight)) in self.fields.into_iter().zip(FIELDS) {
            let term = |word: &Word| Term::from_field_text(field, &word.stem);
            let mut add = |query| clauses.push(Box::new(BoostQuery::new(query, weight)));
            for word in words {
                add(Box::new(TermQuery::new(term(word), IndexRecordOption::WithFreqs)));
            }
            for pair in words.windows(2) {
                let placed = pair.iter().map(|word| (word.position - pair[0].position, term(word)));
                add(Box::new(PhraseQuery::new_with_offset(placed.collect())));
            }
        }
        BooleanQuery::union(clauses)
    }
}
