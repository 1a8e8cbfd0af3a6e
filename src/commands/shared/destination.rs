//! Where views are written, and how an answer points to them.

use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::lookup::PictureLookup;
use super::report::Presentation;
use crate::analysis::preview::on_checkerboard;
use crate::analysis::views;
use crate::base::digest::digest;
use crate::base::disk::{self, Durability};
use crate::base::error::{AtPath, Error, Result};
use crate::base::shown_path::ShownPath;
use crate::codecs::{Format, write};
use crate::pixels::Picture;
use crate::session::Session;
use crate::session::workspace::paths;

/// Views kept in one folder; older ones are removed.
const KEPT: usize = 8;
/// No view is this large, even uncompressed.
const MAX_VIEW_BYTES: u64 = 10_000_000;

/// The `kind` of the view that `diff` makes.
pub const HEAT_MAP: &str = "diff";

/// The flag of every command that makes a view.
#[derive(clap::Args)]
pub struct Destination {
    /// Write the picture to this PNG or JPEG file, not into the data folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    pub fn is_named(&self) -> bool {
        self.output.is_some()
    }

    /// Writes `view`. `kind` starts the name of a file that nobody named.
    pub fn deliver(&self, lookup: &PictureLookup, kind: &str, view: &Picture) -> Result<ViewFile> {
        let path = match &self.output {
            Some(typed) => write_named(lookup, typed, view)?,
            None => write_private(lookup, kind, view)?,
        };
        Ok(ViewFile { output: path.into(), size: [view.width(), view.height()] })
    }
}

/// A picture that was made to be looked at.
#[derive(Serialize, JsonSchema)]
pub struct ViewFile {
    pub output: ShownPath,
    #[serde(skip)]
    size: [u32; 2],
}

impl ViewFile {
    /// Starts a text that points to the picture.
    pub fn present(&self, headline: impl Into<String>) -> Presentation {
        let [width, height] = self.size;
        let lines = vec![format!("Output: {} ({width}x{height}; look at this)", self.output)];
        Presentation { lines, picture: Some(self.output.0.clone()), ..Presentation::done(headline) }
    }
}

fn write_named(lookup: &PictureLookup, typed: &Path, view: &Picture) -> Result<PathBuf> {
    let path = lookup.context.output_path(typed)?;
    let bytes = match Format::from_path(&path) {
        Some(Format::Png) => write::plain_png(view)?,
        Some(Format::Jpeg) => views::jpeg(&on_checkerboard(view.clone()))?,
        _ => {
            return Err(
                Error::usage("A view is written as PNG or JPEG.").hint("Use a name such as view.png.")
            );
        }
    };
    // A session may replace a view that it wrote, if nothing has changed that since.
    let receipts = lookup.used_session().map(|session| session.folder().join("receipts"));
    let receipt =
        |bytes: &[u8]| Some(receipts.as_ref()?.join(digest(&[path.as_os_str().as_encoded_bytes(), bytes])));
    let old = path.is_file().then(|| disk::read(&path, MAX_VIEW_BYTES).ok()).flatten();
    if !old.and_then(|old| receipt(&old)).is_some_and(|receipt| receipt.exists()) {
        lookup.context.check_overwrite(&path)?;
    }
    if let Some(receipt) = receipt(&bytes) {
        prune(disk::folder_of(&receipt));
        // Without it, replacing the view only needs consent.
        let _ = fs::create_dir_all(disk::folder_of(&receipt)).and_then(|()| fs::write(&receipt, ""));
    }
    paths::store(&path, &bytes, Durability::Cached)?.into_iter().for_each(|note| lookup.context.notify(note));
    Ok(path)
}

/// Removes the heat maps of files, which lie in no session but may show what one has redacted.
pub fn remove_heat_maps(context: &Context) {
    let views = context.home.folder().join("views");
    for name in disk::names_in(&views).filter(|name| name.starts_with(HEAT_MAP)) {
        let _ = fs::remove_file(views.join(name));
    }
}

/// A session's views lie inside it, so that closing it removes them. So do views of files while it
/// is current, as they may show what it redacted; only `diff` leaves it alone. The name follows the content,
/// so a path that was given out never shows another picture.
fn write_private(lookup: &PictureLookup, kind: &str, view: &Picture) -> Result<PathBuf> {
    let home = &lookup.context.home;
    let current = (lookup.used_session().is_none() && kind != HEAT_MAP)
        .then(|| current_session(lookup.context))
        .flatten();
    // Held so that the session is not closed meanwhile.
    let _lock = current.as_ref().map(|name| home.lock(name)).transpose()?;
    let folder = match (lookup.used_session(), current.filter(|name| home.has(name))) {
        (Some(session), _) => session.folder().join("views"),
        (None, Some(name)) => home.session_folder(&name).join("views"),
        (None, None) => home.private("views")?,
    };
    let png = write::plain_png(view)?;
    let (bytes, ending) =
        if png.len() <= views::MAX_BYTES { (png, "png") } else { (views::jpeg(view)?, "jpg") };
    write_in(&folder, kind, &bytes, ending)
}

/// Writes an encoded view among those of `session`.
pub fn write_for_session(session: &Session, kind: &str, bytes: &[u8], ending: &str) -> Result<PathBuf> {
    write_in(&session.folder().join("views"), kind, bytes, ending)
}

fn write_in(folder: &Path, kind: &str, bytes: &[u8], ending: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).at("create", folder)?;
    let path = folder.join(format!("{kind}-{}.{ending}", &digest(&[bytes])[..8]));
    prune(folder);
    disk::write(&path, bytes, Durability::Cached)?;
    Ok(path)
}

/// The session that an edit would work on, unless it is damaged or of a newer format.
fn current_session(context: &Context) -> Option<String> {
    let name = context.named_session().or_else(|| Some(context.home.current(&context.here).ok()?.0))?;
    (context.home.has(&name) && context.home.record(&name).is_ok()).then_some(name)
}

/// Makes room for one more. A view that cannot be removed only takes up space.
fn prune(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut views: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    views.sort();
    for (_, path) in views.iter().rev().skip(KEPT - 1) {
        let _ = fs::remove_file(path);
    }
}
