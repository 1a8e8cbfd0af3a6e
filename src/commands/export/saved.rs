//! What a save wrote, and how an answer says so.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::base::disk::{Durability, describe_bytes};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values::rounded;
use crate::codecs::{Format, write};
use crate::commands::{Report, paths};

pub struct Saved {
    /// Never empty; the widest is last.
    pub files: Vec<File>,
    pub notices: Vec<Notice>,
}

pub struct File {
    /// None for standard output.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    pub format: Format,
    pub width: u32,
    pub height: u32,
    pub frames: u32,
    /// None if nothing was lost to compression.
    pub quality: Option<u8>,
    /// The resolution that was asked for.
    pub dpi: Option<f64>,
}

impl File {
    fn name(&self) -> String {
        self.path.as_ref().map_or("-".into(), |path| path.display().to_string())
    }

    pub fn to_json(&self) -> Map<String, Value> {
        let fields = [
            ("path", json!(self.name())),
            ("bytes", json!(self.bytes.len())),
            ("format", json!(self.format)),
            ("width", json!(self.width)),
            ("height", json!(self.height)),
            ("sizes", json!(self.sizes())),
            ("frames", json!(self.frames)),
            ("quality", json!(self.quality)),
        ];
        fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
    }

    /// The size of each picture in the file, smallest first. Only an icon has several.
    fn sizes(&self) -> Vec<String> {
        let sizes = match self.format {
            Format::Ico => write::icon_sizes(&self.bytes),
            _ => vec![(self.width, self.height)],
        };
        sizes.into_iter().map(|(width, height)| format!("{width}x{height}")).collect()
    }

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
        let facts = [
            Some(format!("{}, {}", self.format, self.sizes().join(", "))),
            self.dpi.map(|dpi| self.print_size(dpi)),
            (self.frames > 1).then(|| format!("{} frames", self.frames)),
            self.quality.map(|quality| format!("quality {quality}")),
            Some(describe_bytes(self.bytes.len() as u64)),
        ];
        let place = if self.path.is_some() { self.name() } else { "to standard output".into() };
        format!("{place} ({})", facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl Saved {
    /// Puts the files on disk, replacing whatever is there.
    pub fn store(&mut self) -> Result<()> {
        for file in &self.files {
            let Some(path) = &file.path else { continue };
            self.notices.extend(paths::store(path, &file.bytes, Durability::Cached)?);
        }
        Ok(())
    }

    /// The files on disk, with their contents.
    pub fn on_disk(&self) -> Vec<(&Path, &[u8])> {
        self.files.iter().filter_map(|file| Some((file.path.as_deref()?, file.bytes.as_slice()))).collect()
    }

    /// The start of an answer. Its own fields are those of the widest file, and `files` lists all.
    pub fn into_report(mut self) -> Report {
        let mut report = Report { notices: self.notices, ..Report::default() };
        report.fields = self.files.last().map(File::to_json).unwrap_or_default();
        report.set("files", self.files.iter().map(File::to_json).collect::<Vec<_>>());
        if let [file] = &self.files[..] {
            report.headline = format!("Saved {}", file.describe());
        } else {
            report.headline = format!("Saved {} files", self.files.len());
            report.lines = self.files.iter().map(|file| format!("  {}", file.describe())).collect();
        }
        report.output = self.files.pop().filter(|file| file.path.is_none()).map(|file| file.bytes);
        report
    }
}
