//! Writes a finished picture to files, for `save`, `apply` and `batch` alike.

use std::path::PathBuf;

use super::{Context, Report};
use crate::codecs::{Format, Info, read, write};
use crate::disk::{self, Durability};
use crate::error::{Error, Result};
use crate::ops::Script;
use crate::pixels::Source;
use crate::scene::Scene;

/// The flags that say how a picture is saved.
#[derive(clap::Args)]
pub struct Flags {
    /// 1 to 100, for formats that compress with loss
    #[arg(long, value_name = "N")]
    quality: Option<u8>,
}

/// A picture to save, and how it came to be.
pub struct Subject<'a> {
    pub pixels: Source,
    /// Of the source.
    pub info: &'a Info,
    pub source: &'a read::Bytes,
    /// Resolved.
    pub steps: &'a [Script],
    /// For replaying the steps on further frames.
    pub scene: &'a Scene<'a>,
}

/// Writes `subject` to `path`, says so in `report`, and returns the bytes.
pub fn save(
    _context: &Context,
    subject: &Subject,
    path: PathBuf,
    flags: &Flags,
    report: &mut Report,
) -> Result<Vec<u8>> {
    let format = path.extension().and_then(|ending| Format::from_extension(&ending.to_string_lossy()));
    let format = format.ok_or_else(|| {
        Error::usage("The output's name has no picture ending.").hint("Use one such as .jpg or .png.")
    })?;
    let options = write::Options { format, quality: flags.quality, ..Default::default() };
    options.check()?;
    let encoded = write::encode(&subject.pixels, subject.info, &options)?;
    disk::write(&path, &encoded.bytes, Durability::Cached)?;
    report.headline =
        format!("Saved {} ({})", path.display(), disk::describe_bytes(encoded.bytes.len() as u64));
    report.set_path("path", &path);
    report.set("bytes", encoded.bytes.len());
    report.notices.extend(encoded.notices);
    Ok(encoded.bytes)
}
