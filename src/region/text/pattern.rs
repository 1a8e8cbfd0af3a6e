//! A regular expression that was typed. The `regex` crate never backtracks, and its work is bounded here too.

use std::time::{Duration, Instant};

use regex::{Regex, RegexBuilder};

use super::passage::Span;
use crate::base::error::{Error, Result};
use crate::ocr::Page;

const MAX_COMPILED_BYTES: usize = 4 << 20;
const MAX_SEARCH_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        RegexBuilder::new(text).size_limit(MAX_COMPILED_BYTES).build().map(Self).map_err(|cause| match cause {
            regex::Error::Syntax(report) => {
                // The lines before the last draw the pattern with a mark under the fault.
                let fault = report.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Error::invalid(format!("pattern: takes a regular expression, and this is not one: {fault}.")).hint(
                    r"Put \ before a sign that is meant as it is, as in 'pattern:\$\d+', or use text:WORDS.",
                )
            }
            _ => Error::invalid("The pattern repeats too much to be searched for.")
                .hint(r"Use smaller counts, or [A-Za-z0-9] in place of \w."),
        })
    }

    /// Each match within a line.
    pub fn find(&self, page: &Page) -> Result<Vec<Span>> {
        let start = Instant::now();
        let mut spans = Vec::new();
        for line in &page.lines {
            // A line without a match has to be timed too.
            for found in self.0.find_iter(&line.text).map(Some).chain([None]) {
                if start.elapsed() > MAX_SEARCH_TIME {
                    let message =
                        format!("The pattern was stopped after {} seconds.", MAX_SEARCH_TIME.as_secs());
                    return Err(Error::limit(message).hint("Use a simpler one, with smaller counts."));
                }
                spans.extend(found.and_then(|found| Span::of(line, found.range())));
            }
        }
        Ok(spans)
    }
}
