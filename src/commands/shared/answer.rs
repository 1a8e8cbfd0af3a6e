//! A command's whole answer, as text, as JSON and as a schema.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::globals::Globals;
use super::report::{Presentation, Report};
use crate::base::error::{Error, Result};
use crate::base::notice::{Level, Notice};
use crate::base::shell;
use crate::base::suggestion::Suggestion;

#[derive(Default)]
pub struct Answer {
    pub command: String,
    pub globals: Globals,
    /// The report, serialised.
    pub fields: Map<String, Value>,
    pub presentation: Presentation,
    pub notices: Vec<Notice>,
}

/// The JSON of every answer, around the report `R`.
#[derive(Serialize, JsonSchema)]
#[schemars(description = "")]
struct Envelope<'a, R> {
    ok: bool,
    command: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(flatten)]
    report: R,
    warnings: Vec<&'a Notice>,
    notes: Vec<&'a Notice>,
    next: &'a [Suggestion],
}

/// The schema of every answer of `command`, whose report is `R`, failures included. Further fields are
/// allowed, since later releases add some.
pub fn schema<R: JsonSchema>(command: &str) -> Value {
    let mut schema = envelope_schema::<R>(&format!("The answer of image {command}"));
    schema["if"] = json!({ "properties": { "ok": { "const": true } } });
    schema["then"] =
        json!({ "required": schema["required"], "properties": { "command": { "const": command } } });
    schema["else"] = json!({ "required": ["error"] });
    schema["required"] = json!(["ok", "command", "warnings", "notes", "next"]);
    schema
}

/// The schema of any failure, even of a command that does not exist.
pub fn error_schema() -> Value {
    #[derive(JsonSchema)]
    struct NoReport {}
    let mut schema = envelope_schema::<NoReport>("A failure of any image command");
    schema["properties"]["ok"] = json!({ "const": false });
    schema["required"] = json!(["ok", "command", "error"]);
    schema
}

fn envelope_schema<R: JsonSchema>(title: &str) -> Value {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Envelope<R>>().to_value();
    schema["title"] = json!(title);
    schema
}

impl Answer {
    pub fn of(report: &impl Report) -> Result<Self> {
        let Value::Object(fields) = serde_json::to_value(report).map_err(Error::internal)? else {
            return Err(Error::internal("a report is not an object"));
        };
        Ok(Self { fields, presentation: report.present(), ..Self::default() })
    }

    pub fn failure(error: Error) -> Self {
        Self {
            presentation: Presentation { error: Some(error), ..Presentation::default() },
            ..Self::default()
        }
    }

    /// The same command's answer, had it ended in `error`.
    #[cfg(feature = "mcp")]
    #[must_use]
    pub fn failed(self, error: Error) -> Self {
        Self { command: self.command, globals: self.globals, ..Self::failure(error) }
    }

    pub fn status(&self) -> u8 {
        self.presentation.error.as_ref().map_or(0, |error| error.code.status() as u8)
    }

    /// Whether what it prints is all that the command makes, as a picture or a page is.
    pub fn is_a_file(&self) -> bool {
        self.presentation.output.is_some() || self.presentation.is_page
    }

    fn notices_of(&self, level: Level) -> Vec<&Notice> {
        self.notices.iter().filter(|notice| notice.level == level).collect()
    }

    /// One object on one line, with nothing in it that a terminal would act on.
    pub fn to_json(&self) -> String {
        let Presentation { headline, next, error, .. } = &self.presentation;
        let envelope = Envelope {
            ok: error.is_none(),
            command: &self.command,
            error: error.as_ref(),
            message: Some(headline.as_str()).filter(|headline| error.is_none() && !headline.is_empty()),
            report: &self.fields,
            warnings: self.notices_of(Level::Warning),
            notes: self.notices_of(Level::Note),
            next,
        };
        let escaped =
            |c: char| if shell::is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        json!(envelope).to_string().chars().map(escaped).collect()
    }

    /// The result, the state, then what to do next; without the error.
    pub fn to_text(&self) -> String {
        let fits =
            |text: &String| self.presentation.budget.is_none_or(|budget| text.chars().count() < budget);
        let notes = self.notices_of(Level::Note).len();
        let ever_shorter = [(true, 0)].into_iter().chain((0..notes).map(|left_out| (false, left_out)));
        let mut texts = ever_shorter.map(|(with_next, left_out)| self.text_with(with_next, left_out));
        texts.find(fits).unwrap_or_else(|| self.text_with(false, notes))
    }

    /// The text, with the line of next commands or without, and without the first `left_out` notes.
    fn text_with(&self, with_next: bool, left_out: usize) -> String {
        let Presentation { headline, lines, appendix, next, .. } = &self.presentation;
        let notice_line = |notice: &Notice| {
            let lead = if notice.is_warning() { "Fix:" } else { "→" };
            let fix = notice.fix.as_ref().map_or(String::new(), |fix| format!(" {lead} {fix}"));
            format!("{} {}{fix}", notice.mark(), notice.message)
        };
        let mut text: Vec<String> = Vec::new();
        text.extend((!headline.is_empty()).then(|| format!("✓ {headline}")));
        text.extend(lines.iter().cloned());
        text.extend(self.notices_of(Level::Warning).into_iter().map(notice_line));
        text.extend(self.notices_of(Level::Note).into_iter().skip(left_out).map(notice_line));
        text.extend(
            (left_out > 0).then(|| format!("Note: {left_out} more left out; --json gives every note.")),
        );
        text.extend(appendix.iter().cloned());
        if with_next && !next.is_empty() {
            text.push(format!(
                "Next: {}",
                next.iter().map(ToString::to_string).collect::<Vec<_>>().join(" · ")
            ));
        }
        join_lines(text.into_iter())
    }

    /// The error as text; empty if there is none.
    pub fn error_text(&self) -> String {
        let Some(error) = &self.presentation.error else { return String::new() };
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
