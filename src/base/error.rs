//! The one error type: what went wrong, its stable code, and what to do next.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{fmt, io};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::code::Code;
use crate::base::suggestion::Suggestion;

/// A result whose error says what to do next.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and what to do next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Error {
    /// Programs match on this, so a released code never changes.
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The next step.
    pub(crate) hint: Hint,
}

/// What to do about an error: one line for each choice.
#[derive(Clone, Debug, Default, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String", inline)]
pub struct Hint(pub Vec<Advice>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub text: String,
    /// It is printed last, after a colon, so that it can be pasted.
    pub command: Option<Suggestion>,
}

impl Hint {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |advice: &Advice| match &advice.command {
            Some(command) => format!("{}: {command}", advice.text),
            None => advice.text.clone(),
        };
        f.write_str(&self.0.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl Serialize for Hint {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Error {
    /// The kind of error, which is stable from release to release.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What went wrong, in a sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, with one line for each choice.
    pub fn next_step(&self) -> String {
        self.hint.to_string()
    }

    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: Hint::default() }
    }

    /// The words of the command do not fit together.
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::Usage, message)
    }

    /// A typed value is malformed or out of range.
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidValue, message)
    }

    /// Something would be overwritten or discarded; `message` says what.
    pub(crate) fn consent(message: impl Into<String>) -> Self {
        Self::new(Code::ConfirmationRequired, message)
    }

    /// One of the bounds in [`crate::base::limits`] was passed.
    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(Code::LimitExceeded, message)
    }

    pub(crate) fn unreadable(message: impl Into<String>) -> Self {
        Self::new(Code::UnreadableImage, message)
            .hint("Check that the file is a complete picture, or export it again as PNG or JPEG.")
    }

    /// A failure that only a fault in this program can cause.
    pub(crate) fn internal(cause: impl fmt::Display) -> Self {
        Self::new(Code::Internal, format!("Internal error: {cause}."))
            .hint("Nothing was changed. Please report this with the command that you ran.")
    }

    /// The error for a caught panic, so that even a fault gets one JSON object and an exit status.
    pub(crate) fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        // Code that cannot return an error, such as an allocation, unwinds with one.
        if let Some(error) = payload.downcast_ref::<Self>() {
            return error.clone();
        }
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::internal(text.unwrap_or("unknown cause"))
    }

    /// A file operation failed; `action` completes "Cannot …", such as "read".
    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind as Kind;
        let error = |code| Self::new(code, format!("Cannot {action} {}: {cause}.", path.display()));
        match cause.kind() {
            Kind::NotFound => error(Code::FileNotFound).hint("Check the path."),
            Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
                error(Code::PermissionDenied).hint("Check the permissions, or choose another place.")
            }
            Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => error(Code::DiskFull).suggest(
                "Free some space and run the command again. To drop cached frames",
                Suggestion::command("clean"),
            ),
            Kind::OutOfMemory => {
                error(Code::LimitExceeded).hint("Use a smaller file, or allow the program more memory.")
            }
            _ => error(Code::IoError).hint("Check the path and run the command again."),
        }
    }

    /// Sets the next step to words that hold no command.
    #[must_use]
    pub(crate) fn hint(self, text: impl Into<String>) -> Self {
        Self { hint: Hint::default(), ..self }.or_hint(text)
    }

    /// Sets the next step to a command, with the words that lead up to it, such as "Did you mean".
    #[must_use]
    pub(crate) fn suggest(self, lead: impl Into<String>, command: Suggestion) -> Self {
        Self { hint: Hint::default(), ..self }.or_suggest(lead, command)
    }

    /// Adds another choice to the next step.
    #[must_use]
    pub(crate) fn or_hint(mut self, text: impl Into<String>) -> Self {
        self.hint.0.push(Advice { text: text.into(), command: None });
        self
    }

    #[must_use]
    pub(crate) fn or_suggest(mut self, lead: impl Into<String>, command: Suggestion) -> Self {
        self.hint.0.push(Advice { text: lead.into(), command: Some(command) });
        self
    }

    /// Passes each suggested command through `rewrite`. A choice whose command it refuses is left out.
    #[must_use]
    pub(crate) fn map_commands(mut self, rewrite: impl Fn(Suggestion) -> Option<Suggestion>) -> Self {
        self.hint.0.retain_mut(|advice| {
            let Some(command) = advice.command.take() else { return true };
            advice.command = rewrite(command);
            advice.command.is_some()
        });
        self
    }

    /// Puts `place`, such as a file name or a line number, in front of the message.
    #[must_use]
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }
}

/// Runs `work`, and gives a panic, or an error that was thrown by unwinding, as an error.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| Err(Error::from_panic(&*cause)))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", format!("{} {}", self.message, self.hint).trim_end())
    }
}

impl std::error::Error for Error {}

/// Names the file in an I/O error: `fs::read(path).at("read", path)?`.
pub trait AtPath<T> {
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::io(action, path, &cause))
    }
}
