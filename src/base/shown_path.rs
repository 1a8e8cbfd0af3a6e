//! A path in a report.

use std::fmt;
use std::path::{Path, PathBuf};

/// Not every path is Unicode, so it is shown, in text and in JSON, with what is not replaced.
#[derive(Clone, Debug, Default, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(with = "String", inline, description = "")]
pub struct ShownPath(pub PathBuf);

impl<P: AsRef<Path>> From<P> for ShownPath {
    fn from(path: P) -> Self {
        Self(path.as_ref().into())
    }
}

impl fmt::Display for ShownPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

impl serde::Serialize for ShownPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
