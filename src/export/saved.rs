//! The files that a save makes.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::disk::{Durability, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::base::values::rounded;
use crate::codecs::Format;
use crate::session::workspace::paths;

pub struct Saved {
    /// Never empty; the widest is last.
    pub files: Vec<File>,
    pub notices: Vec<Notice>,
}

pub struct File {
    /// None for standard output.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    pub durability: Durability,
    pub summary: SavedFile,
}

/// A file that was saved, as a report gives it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SavedFile {
    /// `-` for standard output.
    pub path: ShownPath,
    pub bytes: u64,
    pub format: Format,
    pub width: u32,
    pub height: u32,
    /// The size of each picture in the file, smallest first. Only an icon has several.
    pub sizes: Vec<String>,
    pub frames: u32,
    /// Null if nothing was lost to compression.
    pub quality: Option<u8>,
    /// The resolution that was asked for.
    #[serde(skip)]
    pub dpi: Option<f64>,
    /// Of the source, where the aim was a smaller file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_bytes: Option<u64>,
}

impl SavedFile {
    fn print_size(&self, dpi: f64) -> String {
        let [inches, centimetres] = [(1.0, 2), (2.54, 1)].map(|(units, places)| {
            let [across, down] =
                [self.width, self.height].map(|side| rounded(f64::from(side) / dpi * units, places));
            format!("{across}x{down}")
        });
        format!("{dpi} dpi, prints at {inches} in or {centimetres} cm")
    }

    /// Such as `/photos/a.jpg (JPEG, 800x600, quality 90, 81.2 KB)`.
    pub fn describe(&self) -> String {
        let parts = if self.format == Format::Tiff { "pages" } else { "frames" };
        let facts = [
            Some(format!("{}, {}", self.format, self.sizes.join(", "))),
            self.dpi.map(|dpi| self.print_size(dpi)),
            (self.frames > 1).then(|| format!("{} {parts}", self.frames)),
            self.quality.map(|quality| format!("quality {quality}")),
            Some(describe_bytes(self.bytes)),
            self.source_bytes.map(|bytes| format!("from {}", describe_bytes(bytes))),
        ];
        let place =
            if self.path.0 == Path::new("-") { "to standard output".into() } else { self.path.to_string() };
        format!("{place} ({})", facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl Saved {
    /// Puts the files on disk, replacing whatever is there.
    pub fn store(&mut self) -> Result<()> {
        for file in &self.files {
            let Some(path) = &file.path else { continue };
            self.notices.extend(paths::store(path, &file.bytes, file.durability)?);
        }
        Ok(())
    }

    /// Where the widest file is, for a caller that has no standard output to offer.
    pub fn into_path(mut self) -> Result<PathBuf> {
        let path = self.files.pop().and_then(|file| file.path);
        path.ok_or_else(|| {
            Error::usage("There is no standard output to write to here.").hint("Name a file instead of -.")
        })
    }

    /// The files on disk, with their contents.
    pub fn on_disk(&self) -> Vec<(&Path, &[u8])> {
        self.files.iter().filter_map(|file| Some((file.path.as_deref()?, file.bytes.as_slice()))).collect()
    }
}
