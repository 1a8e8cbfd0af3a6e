//! A command that an answer offers. It stays a list of words until it is printed, so that the front end can
//! aim it at the right session and root, or leave it out where it would not run.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::shell;

#[derive(Clone, Debug, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(with = "String", inline, description = "A command that can be run as it is")]
pub enum Suggestion {
    /// The words that follow `image`.
    Command(Vec<OsString>),
    /// The words of a step, for whichever command is making steps.
    Edit(Vec<OsString>),
    /// The command line that was typed, with the words `right` in place of the words `wrong`.
    /// Where `wrong` was not typed in that form, `right` is offered as an edit.
    Correction { wrong: Vec<OsString>, right: Vec<OsString> },
    /// The command line that was typed, with these words added.
    Again(Vec<OsString>),
    /// The words of a step alone, as they are shown where there is no session to edit.
    Operations(Vec<OsString>),
    /// Each in turn, as long as they succeed.
    Sequence(Vec<Suggestion>),
}

fn collect(words: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
    words.into_iter().map(Into::into).collect()
}

impl Suggestion {
    pub fn command(name: &str) -> Self {
        Self::Command(vec![name.into()])
    }

    pub fn help(topic: &str) -> Self {
        Self::command("help").arg(topic)
    }

    pub fn edit(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::Edit(collect(words))
    }

    pub fn correction(
        wrong: impl IntoIterator<Item = impl Into<OsString>>,
        right: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self::Correction { wrong: collect(wrong), right: collect(right) }
    }

    pub fn again_with(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::Again(collect(words))
    }

    /// Reads back a command that was stored as text. None unless it prints as the same text again.
    pub fn parse(line: &str) -> Option<Self> {
        let command = Self::Command(collect(shell::split_command(line.strip_prefix("image ")?)?));
        (command.to_string() == line).then_some(command)
    }

    #[must_use]
    pub fn arg(self, word: impl ToString) -> Self {
        self.args([word.to_string()])
    }

    /// Adds a path, in a form that is not taken for a flag.
    #[must_use]
    pub fn path(self, path: impl AsRef<Path>) -> Self {
        self.args([shell::path_word(path.as_ref())])
    }

    #[must_use]
    pub fn args(mut self, added: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        if let Some(words) = self.last_words() {
            words.extend(collect(added));
        }
        self
    }

    fn last_words(&mut self) -> Option<&mut Vec<OsString>> {
        match self {
            Self::Command(words)
            | Self::Edit(words)
            | Self::Again(words)
            | Self::Operations(words)
            | Self::Correction { right: words, .. } => Some(words),
            Self::Sequence(commands) => commands.last_mut()?.last_words(),
        }
    }

    /// What is left of the suggestion where there is no session to edit.
    #[must_use]
    pub fn without_session(self) -> Self {
        match self {
            Self::Edit(words) | Self::Correction { right: words, .. } => Self::Operations(words),
            other => other,
        }
    }

    /// This command, and `next` if it succeeds.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self::Sequence(vec![self, next])
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(words) => write!(f, "image {}", shell::join_os(words)),
            Self::Edit(words) | Self::Correction { right: words, .. } => {
                write!(f, "image edit {}", shell::join_os(words))
            }
            Self::Again(words) | Self::Operations(words) => f.write_str(&shell::join_os(words)),
            Self::Sequence(commands) => {
                f.write_str(&commands.iter().map(Self::to_string).collect::<Vec<_>>().join(" && "))
            }
        }
    }
}

impl Serialize for Suggestion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// For serde's `deserialize_with`. A stored command that cannot be read back is left out.
pub fn stored<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Suggestion>, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.as_deref().and_then(Suggestion::parse))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_command_reads_back_word_for_word() {
        let command = Suggestion::command("revise").arg(2).args(["--text", "image undo; it's #1"]);
        assert_eq!(Suggestion::parse(&command.to_string()), Some(command));
        assert_eq!(Suggestion::parse("image undo && image redo"), None);
    }
}
