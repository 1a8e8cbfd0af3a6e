//! Where a session's picture came from.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub enum Origin {
    /// The file's absolute path.
    File(PathBuf),
    /// In words, such as `standard input`. The session holds the only copy.
    Memory(String),
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Memory(_) => None,
        }
    }

    /// Compares as stored, where a name that is not Unicode has lost some of its bytes.
    pub(super) fn is(&self, other: &Self) -> bool {
        Stored::from(self.clone()) == Stored::from(other.clone())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Memory(description) => description.fmt(f),
        }
    }
}

/// The fields of `session.json`.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stored {
    source: String,
    is_file: bool,
}

impl From<Origin> for Stored {
    fn from(origin: Origin) -> Self {
        Self { source: origin.to_string(), is_file: origin.path().is_some() }
    }
}

impl From<Stored> for Origin {
    fn from(Stored { source, is_file }: Stored) -> Self {
        if is_file { Self::File(source.into()) } else { Self::Memory(source) }
    }
}
