//! What each output is called, and which shard it falls to.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use super::inputs::Found;
use crate::base::error::{Error, Result};
use crate::base::{disk, values};
use crate::codecs::Format;
use crate::export::usual_format;
use crate::session::Workspace;

pub fn output_folder(workspace: &Workspace, typed: &Path) -> Result<PathBuf> {
    let folder = workspace.input_path(typed)?;
    let named_like_a_file = Format::from_path(&folder).is_some();
    if !folder.is_dir() && (folder.exists() || named_like_a_file || typed == Path::new("-")) {
        return Err(Error::usage(format!("batch writes into a folder, and {} is none.", typed.display()))
            .hint("Name a folder, as in -o out; for one file, use image apply."));
    }
    Ok(folder)
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Name,
    Ending,
    InputEnding,
    Parent,
    Number,
}

/// A pattern for the outputs' names, such as `{name}-web.{ext}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Template(Vec<Piece>);

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |problem: &str| {
            Error::invalid(format!("--name {} {problem}.", values::quoted(text)))
                .hint("It takes {name}, {ext}, {from}, {parent} and {n}, as in --name '{name}-web.{ext}'")
        };
        if text.is_empty() || !Path::new(text).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(invalid("would not stay in the output folder"));
        }
        let mut parts = text.split('{');
        let mut pieces = vec![Piece::Text(parts.next().unwrap_or_default().into())];
        for part in parts {
            let (field, rest) = part.split_once('}').ok_or_else(|| invalid("has a { that is not closed"))?;
            let piece = match field {
                "name" | "stem" => Piece::Name,
                "ext" => Piece::Ending,
                "from" => Piece::InputEnding,
                "parent" | "folder" => Piece::Parent,
                "n" | "index" => Piece::Number,
                _ => return Err(invalid(&format!("has the unknown field {{{field}}}"))),
            };
            pieces.extend([piece, Piece::Text(rest.into())]);
        }
        let has_ending = text.ends_with("{ext}") || Format::from_path(Path::new(text)).is_some();
        pieces.extend([Piece::Text(".".into()), Piece::Ending].into_iter().filter(|_| !has_ending));
        Ok(Self(pieces))
    }
}

impl Default for Template {
    fn default() -> Self {
        Self(vec![Piece::Name, Piece::Text(".".into()), Piece::Ending])
    }
}

impl Template {
    /// The output's path from the output folder, for input `number` (from 1) of `total`.
    pub fn fill(&self, input: &Found, format: Option<Format>, number: usize, total: usize) -> PathBuf {
        let own = input.path.extension().unwrap_or_default();
        let named = Format::from_extension(&own.to_string_lossy());
        let format = format.unwrap_or_else(|| {
            usual_format(named.or_else(|| sniffed(&input.path)).unwrap_or(Format::Png), false)
        });
        let stem = if named.is_some() { input.path.file_stem() } else { input.path.file_name() };
        let mut name = OsString::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => name.push(text),
                Piece::Name => name.push(stem.unwrap_or_default()),
                Piece::Ending if named == Some(format) => name.push(own),
                Piece::Ending => name.push(format.extensions()[0]),
                Piece::InputEnding => name.push(own),
                Piece::Parent => name.push(disk::folder_of(&input.path).file_name().unwrap_or_default()),
                Piece::Number => name.push(format!("{number:0width$}", width = total.to_string().len())),
            }
        }
        // A file called `...jpg` has the name `..`, which must not climb out.
        input.tree.join(
            Path::new(&name)
                .components()
                .filter(|part| matches!(part, Component::Normal(_)))
                .collect::<PathBuf>(),
        )
    }
}

/// The format of a file whose name does not tell.
fn sniffed(path: &Path) -> Option<Format> {
    use std::io::Read;
    let mut start = Vec::new();
    std::fs::File::open(Some(path).filter(|path| path.is_file())?)
        .ok()?
        .take(65_536)
        .read_to_end(&mut start)
        .ok()?;
    crate::codecs::read::sniff(&start)
}

/// Part `index` (from 1) of `count`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        numbers.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or_else(|| {
            Error::invalid(format!("--shard takes K/N with K from 1 to N, not {}.", values::quoted(text)))
                .hint("For the first of four parts: --shard 1/4")
        })
    }
}

impl Shard {
    /// The name alone decides, so every machine agrees, and adding files moves no other file.
    pub fn holds(self, output_name: &Path) -> bool {
        let hash = blake3::hash(output_name.to_string_lossy().replace('\\', "/").as_bytes());
        hash.as_bytes()[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
            % u64::from(self.count)
            == u64::from(self.index - 1)
    }
}
