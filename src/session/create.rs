//! Starts a session, or finds the one that already holds the same file.

use std::fs;
use std::path::{Path, PathBuf};

use super::frames::Frames;
use super::history::History;
use super::home::{Lock, name_from};
use super::record::{FORMAT, Origin};
use super::replay::origin_key;
use super::{Home, Kept, Record, SOURCE, Session, check_name};
use crate::codecs::read;
use crate::disk::{self, Durability};
use crate::error::{AtPath, Error, Result};
use crate::notice::Notice;
use crate::render::Plan;
use crate::scene::{Host, Store, digest};
use crate::shell;

/// A picture to start from.
pub struct Opening {
    pub bytes: read::Bytes,
    /// The file's absolute path; none if the session will hold the only copy.
    pub path: Option<PathBuf>,
    /// Where a picture with no path came from, such as `standard input`.
    pub description: String,
    pub frame: Option<u32>,
    pub naming: Naming,
    /// Start again even if a session already holds this file.
    pub fresh: bool,
    /// A session that is in the way may be discarded, unsaved steps and all.
    pub confirm: bool,
}

pub enum Naming {
    Exactly(String),
    /// Any text, which is made a valid and unique name.
    After(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picked {
    New,
    Resumed,
}

impl Opening {
    fn source(&self) -> String {
        self.path.as_ref().map_or(self.description.clone(), |path| path.to_string_lossy().into())
    }
}

impl<'a> Session<'a> {
    pub fn open(home: &'a Home, opening: &Opening, host: &'a dyn Host) -> Result<(Self, Picked)> {
        let (content, source) = (digest(&[&opening.bytes]), opening.source());
        let holds_it = |name: &str| {
            let same = |Record { origin, .. }| {
                origin.digest == content && origin.source == source && origin.frame == opening.frame
            };
            home.has(name) && Record::read(&home.session_folder(name)).is_ok_and(same)
        };
        let (name, turn) = match &opening.naming {
            Naming::Exactly(name) => (name.clone(), check_name(name).and_then(|()| home.lock(name))?),
            Naming::After(text) => unique_name(home, &name_from(text), holds_it)?,
        };
        let same = holds_it(&name);
        if same && !opening.fresh {
            return Ok((Self::load_locked(home, &name, host, turn)?, Picked::Resumed));
        }
        let old = home.has(&name).then(|| Record::read(&home.session_folder(&name)));
        let unsaved = match old {
            Some(Err(error)) if error.code == "NEWER_FORMAT" || !opening.confirm => return Err(error),
            Some(Ok(record)) if !opening.confirm => record.unsaved(),
            _ => None,
        };
        if let Some(unsaved) = unsaved.as_ref().filter(|_| !same) {
            return Err(Error::consent(format!("The session {name} holds another picture, with {unsaved}."))
                .hint("Choose another --session name."));
        }
        home.sweep();
        let staging = home.staging(&name, "in", &turn)?;
        let mut notices =
            build(&staging, opening, content, host).inspect_err(|_| drop(fs::remove_dir_all(&staging)))?;
        notices.extend(install(home, &name, &staging, unsaved.is_some())?);
        let session = Self::load_locked(home, &name, host, turn)?;
        notices.into_iter().for_each(|notice| session.tell(notice));
        session.evict_others();
        Ok((session, Picked::New))
    }
}

/// The session that `fits` among `stem`, `stem-2` and so on, or else the first free name, locked.
fn unique_name(home: &Home, stem: &str, fits: impl Fn(&str) -> bool) -> Result<(String, Lock)> {
    let numbered = |name: &str| {
        name.strip_prefix(stem)
            .and_then(|rest| rest.strip_prefix('-'))
            .is_some_and(|n| n.parse::<u32>().is_ok())
    };
    let known = home.names().into_iter().filter(|name| (name == stem || numbered(name)) && fits(name));
    let candidates =
        (1..u32::MAX).map(|count| if count == 1 { stem.into() } else { format!("{stem}-{count}") });
    for name in known.chain(candidates.filter(|name| !home.has(name) || fits(name))) {
        // Another command may take the name before the lock is ours.
        let turn = home.lock(&name)?;
        if !home.has(&name) || fits(&name) {
            return Ok((name, turn));
        }
    }
    Err(Error::internal("every session name is taken"))
}

/// Moves the session in `staging` to its name. One that has the name already is discarded or, to
/// `keep_old`, renamed; either way no moment comes when the name stands for nothing.
fn install(home: &Home, name: &str, staging: &Path, keep_old: bool) -> Result<Option<Notice>> {
    let (sessions, folder) = (home.private("sessions")?, home.session_folder(name));
    let notice = if keep_old {
        let (earlier, _turn) = unique_name(home, &format!("{}-earlier", name_from(name)), |_| false)?;
        let beside = home.session_folder(&earlier);
        fs::rename(staging, &beside).and_then(|()| disk::exchange(&beside, &folder)).at("move", &folder)?;
        let message = format!("The unsaved steps are kept in the session {earlier}.");
        Some(Notice::note("SESSION_KEPT", message).fix(format!("image use {}", shell::quote(&earlier))))
    } else if home.has(name) {
        disk::exchange(staging, &folder).at("replace", &folder)?;
        let _ = fs::remove_dir_all(staging);
        Some(Notice::note("SESSION_REPLACED", format!("Replaced the earlier session {name}.")))
    } else {
        fs::rename(staging, &folder).at("create", &folder)?;
        None
    };
    disk::sync_folder(&sessions);
    Ok(notice)
}

/// Writes a whole new session into `folder`.
fn build(folder: &Path, opening: &Opening, content: String, host: &dyn Host) -> Result<Vec<Notice>> {
    let options = read::Options { frame: opening.frame, once: true, ..host.read_options() };
    fs::create_dir(folder).at("create", folder)?;
    let (plan, mut frames) = (Plan::new(&origin_key(&content, opening.frame), [])?, Frames::scan(folder));
    // Syncing the copy is mostly waiting, so it goes on beside the decoding.
    let (info, stats, notices) = std::thread::scope(|scope| {
        let copy = scope.spawn(|| disk::write(&folder.join(SOURCE), &opening.bytes, Durability::Synced));
        let decoded =
            read::decode(&opening.bytes, &options).map_err(|error| error.within(opening.source()))?;
        let read::Decoded { pixels, info, mut notices } = decoded;
        let (_, stats) = frames.add(plan.key(0), pixels.as_ref(), &info.space)?;
        notices.extend(pixels.damage());
        copy.join().unwrap_or_else(|_| Err(Error::internal("the source was not copied")))?;
        Ok::<_, Error>((info, stats, notices))
    })?;
    let keep = |icc: &[u8]| {
        let name = digest(&[icc]);
        Kept::within(folder).put(&name, icc).map(|()| name)
    };
    let origin = Origin {
        source: opening.source(),
        is_file: opening.path.is_some(),
        digest: content,
        format: info.format,
        frame: opening.frame,
        profile: info.space.icc().map(keep).transpose()?,
        stats,
        warnings: notices.iter().filter(|notice| notice.is_warning()).cloned().collect(),
    };
    let record = Record {
        format: FORMAT,
        origin,
        history: History::default(),
        saves: Vec::new(),
        recipes: Vec::new(),
    };
    let staged = frames.stage(&record.wanted()?)?;
    frames.publish(staged)?;
    record.commit(folder)?;
    disk::sync_folder(folder);
    Ok(notices)
}
