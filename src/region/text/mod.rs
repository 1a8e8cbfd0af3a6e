//! The regions that are found by reading: `text`, `text:WORDS`, `pattern:REGEX` and `sensitive`.

mod passage;
mod pattern;
mod sensitive;
mod strokes;
mod words;

use passage::{Passage, Span};
use pattern::Pattern;
use sensitive::Kind;
pub(super) use strokes::strokes_only;
#[cfg(fuzzing)]
pub use {sensitive::Kind as SecretKind, sensitive::find as secrets_in, words::find as words_in};

use super::detection::Detection;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};
use crate::host::OpContext;
use crate::ocr::{self, Line, Page};
use crate::pixels::Source;

/// The longest value of `text:` or `pattern:`, in characters.
const MAX_QUERY_CHARS: usize = 1000;
const CAN_BE_MISSED: &str =
    "Names, postal addresses and misread text can be missed: look at the preview or file.";

#[derive(Clone, Debug)]
pub enum TextQuery {
    /// Every word.
    All,
    Words(String),
    Pattern(Pattern),
    Sensitive(Vec<Kind>),
}

impl TextQuery {
    pub(super) fn words(value: &str) -> Result<Self> {
        checked("text", value, "'text:Sign in'").map(|words| Self::Words(words.into()))
    }

    pub(super) fn pattern(value: &str) -> Result<Self> {
        checked("pattern", value, r"'pattern:INV-\d+'").and_then(Pattern::new).map(Self::Pattern)
    }

    pub(super) fn sensitive(kinds: Option<&str>) -> Result<Self> {
        let Some(kinds) = kinds else {
            return Ok(Self::Sensitive(Kind::ALL.into_iter().filter(|&kind| kind != Kind::Url).collect()));
        };
        kinds.split(',').map(|name| kind(name.trim())).collect::<Result<_>>().map(Self::Sensitive)
    }

    /// Finding nothing is an error.
    pub(super) fn find(&self, picture: &Source, context: &OpContext) -> Result<Vec<Detection>> {
        let page = ocr::read(picture, context)?;
        let spans: Vec<Span> = match self {
            Self::All => page.lines.iter().flat_map(every_word).collect(),
            Self::Words(wanted) => find_words(wanted, &page, context),
            Self::Pattern(pattern) => pattern.find(&page)?,
            Self::Sensitive(kinds) => find_sensitive(kinds, &page, context),
        };
        if spans.is_empty() {
            return Err(self.not_found(&page));
        }
        let is_secret = matches!(self, Self::Sensitive(_));
        let detection = |Span { outline, text }| Detection {
            corners: outline.corners().map(|corner| corner.map(f64::from)).into(),
            text: (!is_secret).then_some(text),
        };
        Ok(spans.into_iter().map(detection).collect())
    }

    /// It quotes nothing that was read, which may be the secret that the step was meant to hide.
    fn not_found(&self, page: &Page) -> Error {
        const BY_HAND: &str = "Or name the part yourself, with --in WxH+X+Y.";
        let read = values::count(page.lines.len(), "line");
        let message = match self {
            _ if page.lines.is_empty() => {
                let error = Error::new(Code::EmptyRegion, "No text was found in this picture.");
                return error
                    .hint(format!("{} Name the part yourself, with --in WxH+X+Y.", ocr::UNREAD_SCRIPTS));
            }
            Self::Words(wanted) => {
                format!("{} does not stand as whole words in the {read} of text.", quoted(wanted))
            }
            Self::All | Self::Pattern(_) => format!("The pattern matches nothing in the {read} of text."),
            Self::Sensitive(kinds) => {
                format!("No {} was found in the {read} of text. {CAN_BE_MISSED}", kind_names(kinds, " or "))
            }
        };
        let command = "The ocr command shows what was read";
        let advice = match self {
            Self::Words(_) => format!("{command}; pattern: matches part of a word. {BY_HAND}"),
            _ => format!("{command}. {BY_HAND}"),
        };
        Error::new(Code::EmptyRegion, message).hint(advice)
    }
}

fn checked<'a>(form: &str, value: &'a str, example: &str) -> Result<&'a str> {
    if value.trim().is_empty() || value.chars().count() > MAX_QUERY_CHARS {
        return Err(Error::invalid(format!("{form}: takes 1 to {MAX_QUERY_CHARS} characters."))
            .hint(format!("Example: --in {example}")));
    }
    Ok(value)
}

fn kind(name: &str) -> Result<Kind> {
    let lower = name.to_lowercase();
    let known = Kind::ALL.into_iter().find(|kind| lower.strip_suffix('s').unwrap_or(&lower) == kind.name());
    known.ok_or_else(|| {
        let kinds = kind_names(&Kind::ALL, " and ");
        Error::invalid(format!("sensitive: has no kind {}. The kinds are {kinds}.", quoted(name)))
            .hint("Give anything else, such as a name, as text:WORDS or pattern:REGEX.")
            .or_suggest("See how", Suggestion::command("read").arg("screenshots-and-redaction"))
    })
}

/// A list whose last two names have `conjunction` between them.
fn kind_names(kinds: &[Kind], conjunction: &str) -> String {
    let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => [&others.join(", "), conjunction, last].concat(),
        _ => names.concat(),
    }
}

fn every_word(line: &Line) -> impl Iterator<Item = Span> {
    line.word_ranges().filter_map(|range| Span::of(line, range))
}

fn find_words(wanted: &str, page: &Page, context: &OpContext) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut places = 0;
    for passage in Passage::all(page) {
        for range in words::find(wanted, &passage.characters) {
            spans.extend(passage.spans(range));
            places += 1;
        }
    }
    if places > 1 {
        let message = format!("The words stand in {places} places; --pick N after --in chooses among them.");
        context.notify(Notice::note(NoticeCode::SeveralFound, message));
    }
    spans
}

fn find_sensitive(kinds: &[Kind], page: &Page, context: &OpContext) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut found = Vec::new();
    for passage in Passage::all(page) {
        for (kind, range) in sensitive::find(&passage.characters, kinds) {
            // Within a word the cut between two characters is not exact, so a sign beside the match goes too.
            spans.extend(passage.spans(range.start.saturating_sub(1)..range.end + 1));
            found.push(kind);
        }
    }
    let counts = Kind::ALL.map(|kind| (kind, found.iter().filter(|&&other| other == kind).count()));
    let present = counts.into_iter().filter(|&(_, count)| count > 0);
    let list: Vec<_> = present.map(|(kind, count)| values::count(count, kind.name())).collect();
    if !list.is_empty() {
        let message = format!("Found {}. {CAN_BE_MISSED}", list.join(", "));
        context.notify(Notice::note(NoticeCode::SensitiveFound, message));
    }
    spans
}
