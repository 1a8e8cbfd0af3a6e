//! The part of a report that says which files were written.

use schemars::JsonSchema;
use serde::Serialize;

use super::report::{Presentation, Report};
use crate::base::error::{Error, Result};
use crate::export::{Saved, SavedFile};

#[derive(Serialize, JsonSchema)]
pub struct SavedFiles {
    /// The widest file.
    #[serde(flatten)]
    widest: SavedFile,
    files: Vec<SavedFile>,
    #[serde(skip)]
    standard_output: Option<Vec<u8>>,
}

impl SavedFiles {
    pub fn of(mut saved: Saved) -> Result<Self> {
        let files = saved.files.iter().map(|file| file.summary.clone()).collect();
        let widest = saved.files.pop().ok_or_else(|| Error::internal("a save made no file"))?;
        Ok(Self {
            widest: widest.summary,
            files,
            standard_output: widest.path.is_none().then_some(widest.bytes),
        })
    }
}

impl Report for SavedFiles {
    fn present(&self) -> Presentation {
        let text = match &self.files[..] {
            [file] => Presentation::done(format!("Saved {}", file.describe())),
            files => Presentation {
                lines: files.iter().map(|file| format!("  {}", file.describe())).collect(),
                ..Presentation::done(format!("Saved {} files", files.len()))
            },
        };
        Presentation { output: self.standard_output.clone(), ..text }
    }
}
