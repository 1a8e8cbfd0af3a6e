//! What a command has to say, ready to be shown as text or as JSON.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Globals;
use crate::base::error::Error;
use crate::base::notice::{Level, Notice};
use crate::base::shell;
use crate::base::suggestion::Suggestion;

#[derive(Default)]
pub struct Report {
    /// The result in one line, after a tick. Pages of help have none.
    pub headline: String,
    /// One line each, whatever they hold: a line break inside one is shown escaped.
    pub lines: Vec<String>,
    /// Lines that follow the warnings and notes.
    pub appendix: Vec<String>,
    /// The command's own JSON fields.
    pub fields: Map<String, Value>,
    pub notices: Vec<Notice>,
    /// Whole commands.
    pub next: Vec<String>,
    /// The picture that goes with the answer, for hosts that can show one.
    pub picture: Option<PathBuf>,
    /// A file for standard output; the text then goes to standard error.
    pub output: Option<Vec<u8>>,
    /// The text is shortened to fewer characters than this, as far as it can be without losing a warning.
    pub budget: Option<usize>,
    /// Asks the front end to serve MCP with these settings, and print nothing.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "there is no server to ask"))]
    pub serve: Option<Globals>,
    /// Set when the command failed. It may still have results.
    pub error: Option<Error>,
}

impl Report {
    pub fn done(headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), ..Self::default() }
    }

    /// A document of the program's own, shown as it is and given as `text` in JSON.
    pub fn page(text: &str) -> Self {
        let mut report =
            Self { lines: text.lines().map(|line| line.replace('\t', "    ")).collect(), ..Self::default() };
        report.set("text", text);
        report
    }

    pub fn failure(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    /// Whether what it prints is all that the command makes, as a picture or a page is.
    pub fn is_a_file(&self) -> bool {
        self.output.is_some() || self.fields.contains_key("text")
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// Sets a JSON field. Paths go through [`Self::set_path`], since not all are Unicode.
    pub fn set(&mut self, name: &str, value: impl Serialize) {
        self.fields.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
    }

    pub fn set_path(&mut self, name: &str, path: &std::path::Path) {
        self.set(name, path.to_string_lossy());
    }

    /// Passes every suggested command through `rewrite`.
    pub(super) fn rewrite_commands(&mut self, rewrite: impl Fn(&str) -> String) {
        for text in &mut self.next {
            *text = rewrite(text);
        }
        for fix in self.notices.iter_mut().map(|notice| &mut notice.fix) {
            *fix = fix.take().and_then(|fix| Suggestion::parse(&rewrite(&fix.to_string())));
        }
        if let Some(error) = &mut self.error {
            *error = error.clone().hint(rewrite(&error.hint.to_string()));
        }
    }

    fn notices_of(&self, level: Level) -> Vec<&Notice> {
        self.notices.iter().filter(|notice| notice.level == level).collect()
    }

    /// The result, the state, then what to do next; without the error.
    pub fn to_text(&self) -> String {
        let fits = |text: &String| self.budget.is_none_or(|budget| text.chars().count() < budget);
        let notes = self.notices_of(Level::Note).len();
        let ever_shorter = [(true, 0)].into_iter().chain((0..notes).map(|left_out| (false, left_out)));
        let mut texts = ever_shorter.map(|(next, left_out)| self.text_with(next, left_out));
        texts.find(fits).unwrap_or_else(|| self.text_with(false, notes))
    }

    /// The text, with the line of next commands or without, and without the first `left_out` notes.
    fn text_with(&self, next: bool, left_out: usize) -> String {
        let line = |notice: &Notice| {
            let lead = if notice.is_warning() { "Fix:" } else { "→" };
            let fix = notice.fix.as_ref().map_or(String::new(), |fix| format!(" {lead} {fix}"));
            format!("{} {}{fix}", notice.mark(), notice.message)
        };
        let headline = (!self.headline.is_empty()).then(|| format!("✓ {}", self.headline));
        let warnings = self.notices_of(Level::Warning).into_iter().map(line);
        let notes = self.notices_of(Level::Note).into_iter().skip(left_out).map(line);
        let notes = notes.chain(
            (left_out > 0).then(|| format!("Note: {left_out} more left out; --json gives every note.")),
        );
        let next = (next && !self.next.is_empty()).then(|| format!("Next: {}", self.next.join(" · ")));
        let body = headline.into_iter().chain(self.lines.iter().cloned());
        join_lines(body.chain(warnings).chain(notes).chain(self.appendix.iter().cloned()).chain(next))
    }
}

/// A report, with what the command line said about how to give it.
pub struct Answer {
    pub command: String,
    pub json: bool,
    pub report: Report,
}

impl Answer {
    pub fn status(&self) -> u8 {
        self.report.error.as_ref().map_or(0, |error| error.code.status() as u8)
    }

    /// One object on one line, with nothing in it that a terminal would act on.
    pub fn to_json(&self) -> String {
        let escaped =
            |c: char| if shell::is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        self.object().to_string().chars().map(escaped).collect()
    }

    fn object(&self) -> Value {
        let report = &self.report;
        let mut object = Map::from_iter([
            ("ok".into(), json!(report.error.is_none())),
            ("command".into(), json!(self.command)),
        ]);
        if let Some(Error { code, message, hint, .. }) = &report.error {
            object.insert("error".into(), json!({ "code": code, "message": message, "hint": hint }));
        } else if !report.headline.is_empty() {
            object.insert("message".into(), json!(report.headline));
        }
        object.extend(report.fields.clone());
        object.insert("warnings".into(), json!(report.notices_of(Level::Warning)));
        object.insert("notes".into(), json!(report.notices_of(Level::Note)));
        object.insert("next".into(), json!(report.next));
        object.into()
    }

    /// The error as text; empty if there is none.
    pub fn error_text(&self) -> String {
        let Some(error) = &self.report.error else { return String::new() };
        let hint = error.hint.to_string();
        let mut hints = hint.lines();
        let first = format!("✗ {} {}", error.message, hints.next().unwrap_or_default());
        join_lines([first.trim_end().into()].into_iter().chain(hints.map(|hint| format!("  {hint}"))))
    }
}

/// Every line that a person or a model reads passes through here, so no file name or metadata can
/// carry a terminal code or start a line of its own.
fn join_lines(lines: impl Iterator<Item = String>) -> String {
    lines.fold(String::new(), |mut text, line| {
        for c in line.chars() {
            if shell::is_unprintable(c) { text.extend(c.escape_default()) } else { text.push(c) }
        }
        text + "\n"
    })
}
