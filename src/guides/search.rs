//! Ranks short documents against a few words, with stemming and a tolerance for typos.
//!
//! The index is built in memory for each search, so no other command pays for it and it cannot go stale.

use std::collections::HashSet;

use tantivy::collector::TopDocs;
use tantivy::directory::RamDirectory;
use tantivy::query::{BooleanQuery, BoostQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Language, SimpleTokenizer, Stemmer, TextAnalyzer};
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
const ANALYSER: &str = "english";
/// For a document's name, keywords, summary and body: how much a match there counts.
const WEIGHTS: [f32; 4] = [2.5, 3.0, 1.5, 1.0];

pub struct Document<'a> {
    pub name: &'a str,
    pub keywords: &'a str,
    pub summary: &'a str,
    pub body: &'a str,
}

/// The place in `documents` and the score of each one that matches, best first.
pub fn rank(query: &str, documents: &[Document]) -> Result<Vec<(usize, f32)>> {
    search(query, documents).map_err(Error::internal)
}

fn search(query: &str, documents: &[Document]) -> tantivy::Result<Vec<(usize, f32)>> {
    let mut analyser =
        TextAnalyzer::builder(SimpleTokenizer::default()).filter(Stemmer::new(Language::English)).build();
    let asked: Vec<String> = words(query).take(MOST_WORDS).collect();
    let (searcher, fields) = index(documents, &asked, analyser.clone())?;
    let mut stems = Vec::new();
    analyser.token_stream(&asked.join(" ")).process(&mut |token| stems.push(token.text.clone()));
    let stems = stems
        .into_iter()
        .map(|stem| known_spelling(&searcher, fields, stem))
        .collect::<tantivy::Result<Vec<_>>>()?;
    let mut clauses: Vec<Box<dyn Query>> = Vec::new();
    for (field, weight) in fields.into_iter().zip(WEIGHTS) {
        let terms: Vec<Term> = stems.iter().map(|stem| Term::from_field_text(field, stem)).collect();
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

fn index(
    documents: &[Document],
    asked: &[String],
    analyser: TextAnalyzer,
) -> tantivy::Result<(Searcher, [Field; 4])> {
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
    let analysers = tantivy::tokenizer::TokenizerManager::new();
    analysers.register(ANALYSER, analyser);
    let settings = tantivy::IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
    let builder = IndexBuilder::new().schema(schema.build()).settings(settings).tokenizers(analysers);
    let mut writer = builder.single_segment_index_writer(RamDirectory::create(), 1 << 20)?;
    for Document { name, keywords, summary, body } in documents {
        let mut document = TantivyDocument::new();
        for (field, text) in fields.into_iter().zip([name, keywords, summary]) {
            document.add_text(field, words(text).collect::<Vec<_>>().join(" "));
        }
        // Stemming is most of the cost. So of a body, each word is given once, and only if it starts
        // like one that was asked for, as any with the same stem does.
        let near = |word: &&str| {
            asked
                .iter()
                .any(|asked| word.bytes().zip(asked.bytes()).take(2).all(|(a, b)| a.eq_ignore_ascii_case(&b)))
        };
        let body: HashSet<String> =
            body.split(|c: char| !c.is_alphanumeric()).filter(near).flat_map(words).collect();
        document.add_text(fields[3], body.into_iter().collect::<Vec<_>>().join(" "));
        writer.add_document(document)?;
    }
    let reader = writer.finalize()?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
    Ok((reader.searcher(), fields))
}

/// `stem` if any document has it; otherwise the nearest one that does, if that is a typo away.
fn known_spelling(searcher: &Searcher, fields: [Field; 4], stem: String) -> tantivy::Result<String> {
    let counts = fields.map(|field| searcher.doc_freq(&Term::from_field_text(field, &stem)).unwrap_or(0));
    if counts != [0; 4] || stem.len() < 4 {
        return Ok(stem);
    }
    let mut best = (if stem.len() > 6 { 3 } else { 2 }, stem.clone());
    for field in &fields[..3] {
        let index = searcher.segment_reader(0).inverted_index(*field)?;
        let mut terms = index.terms().stream()?;
        while terms.advance() {
            let term = String::from_utf8_lossy(terms.key());
            // A misspelt word keeps an ending that stemming would have taken, so its start is compared too.
            let start = stem
                .get(..term.len())
                .filter(|_| term.len() > 4)
                .map(|start| strsim::osa_distance(start, &term) + 1);
            let distance = start.into_iter().fold(strsim::osa_distance(&stem, &term), usize::min);
            if distance < best.0 {
                best = (distance, term.into());
            }
        }
    }
    Ok(best.1)
}
