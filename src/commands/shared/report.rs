//! What a command gives back. A report is a struct: serde makes its JSON, schemars its schema, and
//! [`Report::present`] its text.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::suggestion::Suggestion;
use crate::pixels::Rect;

pub trait Report: Serialize + JsonSchema {
    fn present(&self) -> Presentation;
}

/// All of an answer besides its own JSON fields, its warnings and its notes.
#[derive(Default)]
pub struct Presentation {
    /// The result in one line, after a tick. Pages of help have none.
    pub headline: String,
    /// One line each, whatever they hold: a line break inside one is shown escaped.
    pub lines: Vec<String>,
    /// Lines that follow the warnings and notes.
    pub appendix: Vec<String>,
    pub next: Vec<Suggestion>,
    /// The picture that goes with the answer, for hosts that can show one.
    pub picture: Option<PathBuf>,
    /// A file for standard output; the text then goes to standard error.
    pub output: Option<Vec<u8>>,
    /// The lines are all that the command makes, so failing to print them fails it.
    pub is_page: bool,
    /// The text is shortened to fewer characters than this, as far as it can be without losing a warning.
    pub budget: Option<usize>,
    /// Asks the front end to serve MCP, and print nothing.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "there is no server to ask"))]
    pub serve: bool,
    /// Set when the command failed though it has results.
    pub error: Option<Error>,
}

impl Presentation {
    pub fn done(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }

    /// A document of the program's own, shown as it is.
    pub fn page(text: &str) -> Self {
        let lines = text.lines().map(|line| line.replace('\t', "    ")).collect();
        Self { lines, is_page: true, ..Self::default() }
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }
}

/// A report that is one document.
#[derive(Serialize, JsonSchema)]
pub struct Page {
    pub text: String,
}

impl Report for Page {
    fn present(&self) -> Presentation {
        Presentation::page(&self.text)
    }
}

/// A box, both as it is typed and as numbers.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Bounds {
    #[serde(rename = "box")]
    pub typed: String,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self { typed: rect.to_string(), x: rect.x, y: rect.y, width: rect.width, height: rect.height }
    }
}
