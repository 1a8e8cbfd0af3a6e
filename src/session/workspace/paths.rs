//! The paths that users type: made absolute, kept inside `--root`, and written to.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, Durability};
use crate::base::error::{AtPath, Error, Result};
use crate::base::notice::Notice;
use crate::base::{values, windows};
use crate::codecs::Format;

/// The data folder's name inside a root.
const DATA: &str = ".image";
/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

/// An absolute path without `.`, and without `..` wherever leaving it out means the same.
pub fn tidy(path: &Path) -> PathBuf {
    if cfg!(windows) {
        // Windows resolves `..`, `D:photo.jpg` and a final dot by the text alone.
        let path = without_verbatim_prefix(path);
        return std::path::absolute(&path).unwrap_or(path).components().collect();
    }
    path.components().fold(PathBuf::new(), |mut tidied, part| {
        if part == Component::ParentDir && tidied.file_name().is_some() && !tidied.is_symlink() {
            tidied.pop();
        } else {
            tidied.push(part);
        }
        tidied
    })
}

fn without_verbatim_prefix(path: &Path) -> PathBuf {
    path.to_str().and_then(windows::without_verbatim_prefix).map_or_else(|| path.into(), PathBuf::from)
}

/// Where an absolute path leads once every link is followed, even if nothing is there yet.
pub fn real(path: &Path) -> Result<PathBuf> {
    let mut links = 0;
    let followed = follow(path, &mut links).ok_or_else(|| {
        Error::new(Code::IoError, format!("{} is a loop of symbolic links.", path.display()))
            .hint("Check the path.")
    })?;
    Ok(if cfg!(target_os = "linux") { followed } else { as_stored(&tidy(&followed)) })
}

/// `path` with the part that exists spelled as the disk has it. On Windows and macOS a folder also
/// answers to another case or to a short name, and guards compare paths.
fn as_stored(path: &Path) -> PathBuf {
    let respell = |existing: &Path| {
        let mut stored = without_verbatim_prefix(&existing.canonicalize().ok()?);
        stored.extend(path.strip_prefix(existing).ok()?);
        Some(stored)
    };
    path.ancestors().find_map(respell).unwrap_or_else(|| path.into())
}

/// Where the absolute `path` leads, if that is in or under the [`real`] `folder`.
pub fn real_within(folder: &Path, path: &Path) -> Result<Option<PathBuf>> {
    // Merely looking at a share would sign in to its server.
    let start = path.components().next();
    let is_on_a_drive = |prefix: Prefix| matches!(prefix, Prefix::Disk(_) | Prefix::VerbatimDisk(_));
    let is_remote = matches!(start, Some(Component::Prefix(prefix)) if !is_on_a_drive(prefix.kind()));
    if is_remote && start != folder.components().next() {
        return Ok(None);
    }
    Ok(Some(real(path)?).filter(|path| path.starts_with(folder)))
}

/// Refuses a name that this system would reject, change, or take for something other than a file.
pub fn check_names(typed: &Path) -> Result<()> {
    for part in typed.components().filter(|part| cfg!(windows) && matches!(part, Component::Normal(_))) {
        let name = part.as_os_str().to_string_lossy();
        if let Some(objection) = windows::objection_to(&name) {
            let message = format!("Cannot write {}: Windows {objection}.", values::quoted(&name));
            return Err(Error::invalid(message).hint("Choose another name."));
        }
    }
    Ok(())
}

fn follow(path: &Path, links: &mut u32) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut real, part| {
        if part == Component::ParentDir {
            real.pop();
            return Some(real);
        }
        let Ok(target) = real.join(part).read_link() else { return Some(real.join(part)) };
        *links += 1;
        if *links > MAX_LINKS { None } else { follow(&real.join(target), links) }
    })
}

/// Fails if no file could be put at `path`, so that no work is done in vain. Nothing is left behind.
pub fn check_writable(path: &Path) -> Result<()> {
    let cannot = |cause: &io::Error| Error::io("write", path, cause);
    for place in path.ancestors() {
        match place.metadata() {
            Ok(_) if place == path => {}
            Ok(_) => {
                return tempfile::tempfile_in(place).map(drop).map_err(|cause| cannot(&cause.kind().into()));
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cannot(&cause)),
            Err(_) if place.is_symlink() => {
                let message =
                    format!("Cannot write {}: {} is a link to nothing.", path.display(), place.display());
                return Err(
                    Error::new(Code::FileNotFound, message).hint("Mend the link, or choose another place.")
                );
            }
            Err(_) => {}
        }
    }
    Ok(())
}

/// Writes a file that the user named. The note is for a folder that had to be made for it.
pub fn store(path: &Path, bytes: &[u8], durability: Durability) -> Result<Option<Notice>> {
    let note = create_folder_for(path)?;
    disk::write(path, bytes, durability).map(|()| note)
}

/// Makes the folder that is to hold `path`. The note is for one that was missing.
pub fn create_folder_for(path: &Path) -> Result<Option<Notice>> {
    let folder = disk::folder_of(path);
    let missing = !folder.is_dir();
    if missing {
        std::fs::create_dir_all(folder).at("create the folder", folder)?;
    }
    Ok(missing.then(|| {
        Notice::note(NoticeCode::FolderCreated, format!("Created the folder {}.", folder.display()))
    }))
}

/// The folder of `--root`.
pub struct Root {
    folder: PathBuf,
}

impl Root {
    pub fn new(typed: &Path) -> Result<Self> {
        typed.read_dir().at("use as --root", typed)?;
        Ok(Self { folder: real(&std::path::absolute(typed).at("use as --root", typed)?)? })
    }

    pub fn data_folder(&self) -> Result<PathBuf> {
        let data = self.confine(&self.folder, Path::new(DATA))?;
        let inner = data.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let sessions =
            data.join("sessions").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        inner
            .chain(sessions)
            .filter(|path| path.is_symlink())
            .try_for_each(|link| self.confine(&self.folder, &link).map(drop))?;
        Ok(data)
    }

    /// Where `typed` really leads, if that is inside. A relative path starts from the working
    /// folder if that puts it inside, and otherwise from the root.
    pub fn confine(&self, here: &Path, typed: &Path) -> Result<PathBuf> {
        let from_here = tidy(&real(here)?.join(typed));
        let path = if from_here.starts_with(&self.folder) { from_here } else { self.folder.join(typed) };
        real_within(&self.folder, &path)?
            .ok_or_else(|| refusal(format!("{} is outside the folder given by --root.", typed.display())))
    }

    /// Callers write only pictures and JSON, outside the data folder, so that none can plant a
    /// page or a program, or forge a session.
    pub fn check_writable(&self, path: &Path) -> Result<()> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // Some file systems ignore case.
        let in_data =
            |inner: &Path| inner.iter().next().is_some_and(|first| first.eq_ignore_ascii_case(DATA));
        if path.starts_with(self.data_folder()?) || path.strip_prefix(&self.folder).is_ok_and(in_data) {
            Err(refusal("Under --root, nothing can be saved in the data folder.".into()))
        } else if Format::from_extension(&ending).is_some_and(Format::is_writable)
            || ["json", "jsonl"].contains(&ending.as_str())
        {
            Ok(())
        } else {
            Err(refusal(format!(
                "Under --root only pictures and JSON can be written, and {} is named as neither.",
                path.display()
            )))
        }
    }
}

fn refusal(message: String) -> Error {
    Error::new(Code::OutsideRoot, message).hint("Use a plain name inside the folder, such as out.jpg.")
}
