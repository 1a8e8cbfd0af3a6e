//! Ranks short documents against a few words, with stemming and a tolerance for typos.
//!
//! The index is built in memory for each search, so no other command pays for it and it cannot go stale.
//! It holds only the words that were asked for, since stemming and indexing the rest is most of the cost.

mod words;

use tantivy::collector::TopDocs;
use tantivy::directory::RamDirectory;
use tantivy::query::{BooleanQuery, BoostQuery, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{TokenizerManager, WhitespaceTokenizer};
use tantivy::{IndexBuilder, ReloadPolicy, Searcher, TantivyDocument, Term};

use crate::base::error::{Error, Result};
use words::Stems;

const MAX_WORDS: usize = 24;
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

/// The place in `documents` and the score of each one that matches, best first.
pub fn rank(query: &str, documents: &[Document]) -> Result<Vec<(usize, f32)>> {
    search(query, documents).map_err(Error::internal)
}

fn search(query: &str, documents: &[Document]) -> tantivy::Result<Vec<(usize, f32)>> {
    let mut stems = Stems::new();
    let split = |text| words::split(text).collect::<Vec<_>>();
    let headings: Vec<_> =
        documents.iter().map(|each| [each.name, each.keywords, each.summary].map(split)).collect();
    let vocabulary = || headings.iter().flatten().flatten().copied();
    let mut meant = |word| {
        let stem = stems.of(word).to_string();
        let known = stem.len() < 4
            || vocabulary().any(|word| stems.is_form(word, &stem))
            || documents.iter().any(|document| stems.occurs(document.body, &stem));
        if known { stem } else { stems.respell(&stem, vocabulary()).unwrap_or(stem) }
    };
    let asked: Vec<String> = words::split(query).take(MAX_WORDS).map(&mut meant).collect();
    let texts = headings
        .iter()
        .zip(documents)
        .map(|(headings, document)| texts(headings, document.body, &asked, &mut stems));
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

/// What to index of a document's name, keywords, summary and body.
fn texts<'a>(
    headings: &[Vec<&'a str>; 3],
    body: &'a str,
    asked: &[String],
    stems: &mut Stems<'a>,
) -> [String; 4] {
    let mut indexed =
        |&word: &&'a str| asked.iter().find(|stem| stems.is_form(word, stem)).map_or(OTHER, String::as_str);
    let [name, keywords, summary] =
        headings.each_ref().map(|words| words.iter().map(&mut indexed).collect::<Vec<_>>());
    let body = asked.iter().map(String::as_str).filter(|stem| stems.occurs(body, stem)).collect();
    [name, keywords, summary, body].map(|words| words.join(" "))
}

fn index(texts: impl Iterator<Item = [String; 4]>) -> tantivy::Result<(Searcher, [Field; 4])> {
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
    let mut writer = builder.single_segment_index_writer(RamDirectory::create(), 1 << 17)?;
    for texts in texts {
        let mut document = TantivyDocument::new();
        fields.into_iter().zip(texts).for_each(|(field, text)| document.add_text(field, text));
        writer.add_document(document)?;
    }
    let reader = writer.finalize()?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
    Ok((reader.searcher(), fields))
}
