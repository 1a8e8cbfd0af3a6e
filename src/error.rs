//! The one error type: what went wrong, its stable code, and what to do next.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The process's exit status when a command does not succeed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Failed = 1,
    Usage = 2,
    NeedsConsent = 3,
    RuleBroken = 4,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub status: Status,
    /// Programs match on this, so a released code never changes.
    pub code: &'static str,
    pub message: String,
    /// The next step. A command in it comes last, so that it can be pasted.
    pub hint: String,
}

impl Error {
    pub fn new(status: Status, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), hint: String::new() }
    }

    /// The request was sound but could not be carried out.
    pub fn failed(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Status::Failed, code, message)
    }

    /// The words of the command do not fit together.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Status::Usage, "USAGE", message)
    }

    /// A typed value is malformed or out of range.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Status::Usage, "INVALID_VALUE", message)
    }

    /// Something would be overwritten or discarded; `message` says what.
    pub fn consent(message: impl Into<String>) -> Self {
        Self::new(Status::NeedsConsent, "CONFIRMATION_REQUIRED", message)
    }

    /// One of the bounds in [`crate::limits`] was passed.
    pub fn limit(message: impl Into<String>) -> Self {
        Self::failed("LIMIT_EXCEEDED", message)
    }

    pub fn unreadable(message: impl Into<String>) -> Self {
        Self::failed("UNREADABLE_IMAGE", message)
            .hint("Check that the file is a complete picture, or export it again as PNG or JPEG.")
    }

    /// A failure that only a fault in this program can cause.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::failed("INTERNAL", format!("Internal error: {cause}."))
            .hint("Nothing was changed. Please report this with the command that you ran.")
    }

    /// The error for a caught panic, so that even a fault gets one JSON object and an exit status.
    pub fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        // Code that cannot return an error, such as an allocation, unwinds with one.
        if let Some(error) = payload.downcast_ref::<Self>() {
            return error.clone();
        }
        let text =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::internal(text.unwrap_or("unknown cause"))
    }

    /// A file operation failed; `action` completes "Cannot …", such as "read".
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind as Kind;
        let (code, hint) = match cause.kind() {
            Kind::NotFound => ("FILE_NOT_FOUND", "Check the path."),
            Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
                ("PERMISSION_DENIED", "Check the permissions, or choose another place.")
            }
            Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => {
                ("DISK_FULL", "Free some space and run the command again. To drop cached frames: image clean")
            }
            Kind::OutOfMemory => ("LIMIT_EXCEEDED", "Use a smaller file, or allow the program more memory."),
            _ => ("IO_ERROR", "Check the path and run the command again."),
        };
        Self::failed(code, format!("Cannot {action} {}: {cause}.", path.display())).hint(hint)
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }

    /// Puts `place`, such as a file name or a line number, in front of the message.
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }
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
