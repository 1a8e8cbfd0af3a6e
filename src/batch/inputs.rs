//! Turns files, folders, globs and lists into the pictures of a batch.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{disk, values};
use crate::codecs::Format;
use crate::session::Workspace;
use crate::session::workspace::paths;

/// Pictures as they were named.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Files, folders and globs.
    pub paths: Vec<PathBuf>,
    /// A file that lists more.
    pub list: Option<PathBuf>,
    /// Whether to go into the folders inside each folder.
    pub recursive: bool,
}

pub struct Found {
    /// Absolute.
    pub path: PathBuf,
    /// The folders to recreate under the output folder.
    pub tree: PathBuf,
    /// Why it cannot be read, if that is known already.
    pub problem: Option<Error>,
}

struct Search<'a> {
    workspace: &'a Workspace,
    recursive: bool,
    output: &'a Path,
    found: Vec<Found>,
    seen: HashSet<PathBuf>,
    /// Files in folders that are not named like pictures, and folders that were not entered.
    passed_over: [usize; 2],
}

impl Inputs {
    /// Every input once, in the order given; those of a folder or a glob in the order of their names.
    /// What lies in `output` is passed over.
    pub fn gather(&self, workspace: &Workspace, output: &Path) -> Result<Vec<Found>> {
        let mut search = Search {
            workspace,
            recursive: self.recursive,
            output,
            found: Vec::new(),
            seen: HashSet::new(),
            passed_over: [0; 2],
        };
        for path in &self.paths {
            search.add(path)?;
        }
        if let Some(list) = &self.list {
            for (line, path) in super::list::read(workspace, list)? {
                let start = search.found.len();
                let place = format!("{}, line {line}", list.display());
                search.add(&path).map_err(|error| error.within(&place))?;
                search.found[start..]
                    .iter_mut()
                    .for_each(|found| found.problem = found.problem.take().map(|error| error.within(&place)));
            }
        }
        let [files, folders] = search.passed_over;
        if files > 0 {
            workspace.notify(Notice::note(
                NoticeCode::FilesPassedOver,
                format!("Passed over {} not named like a picture.", values::count(files, "file")),
            ));
        }
        if folders > 0 {
            workspace.notify(Notice::note(
                NoticeCode::FoldersPassedOver,
                format!("Did not go into {}; --recursive would.", values::count(folders, "folder")),
            ));
        }
        if search.found.is_empty() {
            return Err(Error::new(Code::NoInputs, "No picture was found among the inputs.")
                .hint("Check the paths; for folders inside folders, add --recursive."));
        }
        Ok(search.found)
    }
}

impl Search<'_> {
    fn add(&mut self, typed: &Path) -> Result<()> {
        let path = self.workspace.input_path(typed)?;
        match path.metadata() {
            Ok(found) if found.is_dir() => self.add_folder(&path, &path),
            Ok(_) => self.push(path, PathBuf::new(), None),
            Err(_) if typed.to_string_lossy().contains(['*', '?', '[']) && self.add_glob(&path, typed) => {}
            Err(cause) => self.push(path.clone(), PathBuf::new(), Some(unreadable(&path, &cause))),
        }
        Ok(())
    }

    /// Whether the pattern matched anything. `**` keeps the tree below the pattern's fixed part.
    fn add_glob(&mut self, absolute: &Path, typed: &Path) -> bool {
        // The question mark in Windows' verbatim prefix is no wildcard.
        let is_wild = |part: &Component| matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?', '[']));
        let wild = typed.components().skip_while(|part| !is_wild(part)).count();
        let base = absolute.ancestors().nth(wild).unwrap_or(absolute);
        let rest = absolute.strip_prefix(base).unwrap_or(absolute).to_string_lossy();
        let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(&*rest);
        let options = glob::MatchOptions {
            case_sensitive: !cfg!(windows),
            require_literal_leading_dot: true,
            ..glob::MatchOptions::new()
        };
        let matches: Vec<PathBuf> =
            glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten().flatten().collect();
        let keeps_tree = self.recursive || rest.contains("**");
        let outputs = self.outputs_below(base);
        for path in matches.iter().filter(|path| !outputs.iter().any(|output| path.starts_with(output))) {
            match (path.is_dir(), rest.contains("**")) {
                (true, true) => {}
                (true, false) => self.add_folder(path, if keeps_tree { base } else { path }),
                (false, _) => self.add_entry(path, if keeps_tree { base } else { disk::folder_of(path) }),
            }
        }
        !matches.is_empty()
    }

    /// The names under which a search of `folder` would meet the output: as it was typed, and as the disk
    /// has it, which may be in another case or past a link.
    fn outputs_below(&self, folder: &Path) -> Vec<PathBuf> {
        let stored = || {
            let output = paths::real(self.output).ok()?;
            Some(folder.join(output.strip_prefix(paths::real(folder).ok()?).ok()?))
        };
        [self.output.into()]
            .into_iter()
            .chain(stored())
            .filter(|output| !folder.starts_with(output))
            .collect()
    }

    fn add_folder(&mut self, folder: &Path, base: &Path) {
        let outputs = self.outputs_below(folder);
        let depth = if self.recursive { usize::MAX } else { 1 };
        let wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !(is_hidden(entry.file_name()) || outputs.iter().any(|output| entry.path() == output))
        };
        for entry in WalkDir::new(folder)
            .max_depth(depth)
            .sort_by(|a, b| a.file_name().cmp(b.file_name()))
            .into_iter()
            .filter_entry(wanted)
        {
            match entry {
                Ok(entry) if entry.path().is_dir() => {
                    self.passed_over[1] += usize::from(entry.depth() == depth)
                }
                // A document among pictures is taken only when it is named, or matched by a pattern.
                Ok(entry) if Format::from_path(entry.path()) == Some(Format::Pdf) => self.passed_over[0] += 1,
                Ok(entry) => self.add_entry(entry.path(), base),
                Err(cause) => {
                    let path = cause.path().unwrap_or(folder).to_owned();
                    let cause = cause.into_io_error().unwrap_or_else(|| io::Error::other("a loop of links"));
                    let problem = Error::io("read", &path, &cause);
                    self.push(path, PathBuf::new(), Some(problem));
                }
            }
        }
    }

    /// A file that was found, not named: it counts only if it is named like a picture.
    fn add_entry(&mut self, path: &Path, base: &Path) {
        let found = path.metadata();
        if Format::from_path(path).is_none() || found.as_ref().is_ok_and(|found| !found.is_file()) {
            self.passed_over[0] += 1;
            return;
        }
        let tree = disk::folder_of(path).strip_prefix(base).unwrap_or(Path::new("")).to_owned();
        // A link may lead out of `--root`.
        let problem =
            self.workspace.input_path(path).err().or(found.err().map(|cause| unreadable(path, &cause)));
        self.push(path.into(), tree, problem);
    }

    fn push(&mut self, path: PathBuf, tree: PathBuf, problem: Option<Error>) {
        if self.seen.insert(path.clone()) {
            self.found.push(Found { path, tree, problem });
        }
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    match path.read_link() {
        Ok(target) if cause.kind() == io::ErrorKind::NotFound => {
            let message =
                format!("{} is a link to {}, which does not exist.", path.display(), target.display());
            Error::new(Code::FileNotFound, message).hint("Mend the link, or remove it.")
        }
        _ => Error::io("read", path, cause),
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
