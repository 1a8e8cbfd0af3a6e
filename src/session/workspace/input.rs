//! Reads the picture file that a user names.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Workspace;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{disk, limits, shell, values};
use crate::codecs::{Format, read};

/// How many names an error lists.
const LISTED: usize = 5;

#[derive(Clone)]
pub struct Input {
    pub bytes: read::Bytes,
    /// Absolute; none for standard input.
    pub path: Option<PathBuf>,
    pub notices: Vec<Notice>,
}

impl Input {
    pub fn read(workspace: &Workspace, typed: &Path) -> Result<Self> {
        if typed == "-" {
            return Ok(Self { bytes: Arc::new(standard_input(workspace)?), path: None, notices: Vec::new() });
        }
        let wanted = workspace.input_path(typed)?;
        let path = locate(workspace, &wanted)?;
        if path.is_dir() {
            return Err(Error::new(
                Code::NotAFile,
                format!("{} is a folder, not a picture.", path.display()),
            )
            .suggest("Name one file in it, or check them all", Suggestion::command("analyze").path(typed))
            .or_suggest("To edit, join or bind them, see", Suggestion::command("help")));
        }
        let bytes =
            disk::read(&path, limits::FILE_BYTES).map_err(|error| match workspace.home.holding(&path) {
                Some(name) if error.code == Code::FileNotFound => {
                    error.suggest("A session still has a copy of it", Suggestion::command("use").arg(name))
                }
                _ => advise(error, typed, &path),
            })?;
        let note = (path != wanted).then(|| {
            let message = "No file has exactly that name, so the one that looks the same was used";
            Notice::note(NoticeCode::LookalikeName, format!("{message}: {}", spelled_out(&path)))
        });
        Ok(Self { bytes: Arc::new(bytes), path: Some(path), notices: note.into_iter().collect() })
    }

    /// The path, or what stands for one in a message.
    pub fn describe(&self) -> String {
        self.path.as_ref().map_or("standard input".into(), |path| path.display().to_string())
    }

    /// The file's name without its ending.
    pub fn stem(&self) -> String {
        self.path
            .as_ref()
            .and_then(|path| path.file_stem())
            .map_or("stdin".into(), |stem| stem.to_string_lossy().into())
    }

    pub fn decode(&self, options: &read::Options) -> Result<read::Decoded> {
        let decoded = read::decode(&self.bytes, options).map_err(|error| error.within(self.describe()))?;
        Ok(decoded.named(self.describe()))
    }
}

fn standard_input(workspace: &Workspace) -> Result<Vec<u8>> {
    workspace.refuse_if_confined("Reading standard input")?;
    disk::read_from(workspace.standard_input()?, 0, limits::FILE_BYTES, Path::new("standard input"))
}

/// `wanted`, with each part that is missing replaced by its only look-alike.
fn locate(workspace: &Workspace, wanted: &Path) -> Result<PathBuf> {
    let (Err(_), Some(folder), Some(name)) = (wanted.symlink_metadata(), wanted.parent(), wanted.file_name())
    else {
        return Ok(wanted.into());
    };
    let folder = locate(workspace, folder)?;
    let look = appearance(name);
    let alike: Vec<_> = entries(&folder)
        .into_iter()
        .filter(|path| path.file_name().is_some_and(|name| appearance(name) == look))
        .collect();
    // A look-alike may be a link, so it is checked like any typed path.
    match &alike[..] {
        [only] => workspace.input_path(only),
        [_, ..] if !alike.contains(&folder.join(name)) => Err(ambiguous(wanted, &alike)),
        _ => workspace.input_path(&folder.join(name)),
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A name as it looks: one Unicode form, one kind of space, quote and dash, and nothing invisible.
fn appearance(name: &OsStr) -> String {
    let plain = |c: char| match c {
        '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{fe0f}'
        | '\u{feff}' => None,
        '\u{2018}' | '\u{2019}' => Some('\''),
        '\u{201c}' | '\u{201d}' => Some('"'),
        '\u{2010}'..='\u{2013}' => Some('-'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    name.to_string_lossy().nfc().filter_map(plain).collect()
}

/// The path with the characters that cannot be told apart by eye written as their code points.
fn spelled_out(path: &Path) -> String {
    let spell = |c: char| {
        let alone = c.to_string();
        let plain = appearance(alone.as_ref()) == alone && !unicode_normalization::char::is_combining_mark(c);
        if plain { alone } else { format!("<U+{:04X}>", u32::from(c)) }
    };
    path.to_string_lossy().chars().map(spell).collect()
}

fn ambiguous(wanted: &Path, alike: &[PathBuf]) -> Error {
    let message = format!("{} does not exist, and {} names look the same.", wanted.display(), alike.len());
    let choices = alike.iter().take(LISTED).map(|path| {
        let name = spelled_out(path.file_name().unwrap_or_default().as_ref());
        format!("\n{} ({name})", shell::quote_path(path))
    });
    Error::new(Code::AmbiguousName, message)
        .hint(format!("Copy the one you mean:{}", choices.collect::<String>()))
}

/// Gives a missing file the next step that fits what was typed.
fn advise(error: Error, typed: &Path, path: &Path) -> Error {
    if error.code != Code::FileNotFound {
        return error;
    }
    let text = typed.to_string_lossy();
    if text.starts_with("http://") || text.starts_with("https://") {
        let message = format!("{} is a web address, and only files are opened.", values::quoted(&text));
        return Error { message, ..error }
            .hint(format!("Download it first: curl -fL -o download {}", shell::quote(&text)));
    }
    if text.starts_with("~/") || text.starts_with("file://") {
        return error.hint("Give a plain path: neither file:// nor a quoted ~ is expanded.");
    }
    match near_miss(path) {
        Some(near) => error.hint(format!("Did you mean: {}", shell::quote_path(&near))),
        None => error,
    }
}

/// A picture beside `path` whose name differs only in case, in its ending or by a slip.
fn near_miss(path: &Path) -> Option<PathBuf> {
    let lower = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    let mut pictures = entries(path.parent()?);
    pictures.retain(|other| other != path && Format::from_extension(&lower(other.extension())).is_some());
    let distance = |other: &PathBuf| {
        let slips = strsim::damerau_levenshtein(&lower(other.file_name()), &lower(path.file_name()));
        if lower(other.file_stem()) == lower(path.file_stem()) { slips.min(1) } else { slips }
    };
    // In a short name, another letter makes another name; and other digits make another photo.
    let allowed = (lower(path.file_stem()).chars().count() / 3).min(2);
    let digits = |path: &Path| lower(path.file_stem()).replace(|c: char| !c.is_ascii_digit(), "");
    let is_slip = |other: &PathBuf| {
        lower(other.file_stem()) == lower(path.file_stem())
            || (distance(other) <= allowed && digits(other) == digits(path))
    };
    pictures.into_iter().filter(is_slip).min_by_key(distance)
}
