//! Starts a session, or finds the one that already holds the same file.

use std::fs;
use std::path::Path;

use super::frames::Frames;
use super::history::History;
use super::home::Lock;
use super::names::name_from;
use super::origin::Origin;
use super::record::{FORMAT, Original, SOURCE};
use super::replay::origin_key;
use super::staging::ParkReason;
use super::{AssetStore, Home, Record, Session, check_name};
use crate::base::code::{Code, NoticeCode};
use crate::base::digest::digest;
use crate::base::disk::{self, Durability};
use crate::base::error::{AtPath, Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::codecs::read;
use crate::host::{Host, Store};
use crate::render::Plan;
use crate::step::StepSpec;

/// A picture to start from.
pub struct Opening {
    pub bytes: read::Bytes,
    pub origin: Origin,
    pub frame: Option<u32>,
    pub render: Option<read::RenderSize>,
    pub naming: Naming,
    /// The first change of a new session.
    pub steps: Vec<StepSpec>,
    /// Start again even if a session already holds this file.
    pub fresh: bool,
    /// A session that is in the way may be discarded, unsaved steps and all.
    pub confirm: bool,
}

pub enum Naming {
    Exactly(String),
    /// Any text, which is made a valid and unique name.
    After(String),
    /// The same, but never the name of a session that exists, even one that holds the same picture.
    Unused(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picked {
    New,
    Resumed,
}

impl<'a> Session<'a> {
    pub fn open(home: &'a Home, opening: &Opening, host: &'a dyn Host) -> Result<(Self, Picked)> {
        let content = digest(&[&opening.bytes]);
        let holds_it = |name: &str| {
            let same = |Record { origin, .. }| {
                origin.digest == content
                    && origin.source.is(&opening.origin)
                    && origin.frame == opening.frame
                    && origin.render == opening.render
            };
            home.has(name) && home.record(name).is_ok_and(same)
        };
        home.sweep();
        let (name, lock) = match &opening.naming {
            Naming::Exactly(name) => (name.clone(), check_name(name).and_then(|()| home.lock(name))?),
            Naming::After(text) => home.unique_name(&name_from(text), holds_it)?,
            Naming::Unused(text) => home.unique_name(&name_from(text), |_| false)?,
        };
        let same = holds_it(&name);
        if same && !opening.fresh {
            return Ok((Self::load_locked(home, &name, host, lock)?, Picked::Resumed));
        }
        let replaces = home.has(&name);
        let unsaved = match replaces.then(|| home.record(&name)) {
            Some(Err(error)) if error.code == Code::NewerFormat || !opening.confirm => return Err(error),
            Some(Ok(record)) if !opening.confirm => record.unsaved(),
            _ => None,
        };
        if let Some(unsaved) = unsaved.as_ref().filter(|_| !same) {
            return Err(Error::consent(format!("The session {name} holds another picture, with {unsaved}."))
                .hint("Choose another --session name."));
        }
        let staging = home.arrival(&name, &lock)?;
        let mut notices =
            build(&staging, opening, content, host).inspect_err(|_| drop(fs::remove_dir_all(&staging)))?;
        // Steps arrive with their session, or not at all. One that is paid for needs a session to be kept in.
        let is_paid = opening.steps.iter().any(|step| step.service_calls() > 0);
        let (staged_steps, paid_steps) =
            opening.steps.split_at(if is_paid { 0 } else { opening.steps.len() });
        let lock = if staged_steps.is_empty() {
            lock
        } else {
            Self::load_from(staging.clone(), home, &name, host, lock)
                .and_then(|staged| staged.edit_and_close(staged_steps, &mut notices))
                .inspect_err(|_| drop(fs::remove_dir_all(&staging)))?
        };
        let reason = if unsaved.is_some() { ParkReason::Renamed } else { ParkReason::Discarded };
        let renamed = home.install(&name, &staging, reason, &lock)?;
        notices.extend(replaces.then(|| replacement_note(&name, renamed)));
        let mut session = Self::load_locked(home, &name, host, lock)?;
        notices.into_iter().for_each(|notice| session.notify(notice));
        if is_paid {
            session.edit(paid_steps.to_vec())?;
        }
        session.evict_others();
        Ok((session, Picked::New))
    }

    /// Windows renames no folder while a file in it is open.
    fn edit_and_close(mut self, steps: &[StepSpec], notices: &mut Vec<Notice>) -> Result<Lock> {
        self.edit(steps.to_vec())?;
        notices.extend(self.notices.take());
        Ok(self._lock)
    }
}

fn replacement_note(name: &str, renamed: Option<String>) -> Notice {
    let Some(earlier) = renamed else {
        return Notice::note(NoticeCode::SessionReplaced, format!("Replaced the earlier session {name}."));
    };
    Notice::note(NoticeCode::SessionKept, format!("The unsaved steps are kept in the session {earlier}."))
        .fix(Suggestion::command("use").arg(&earlier))
}

/// Writes a whole new session into `folder`.
fn build(folder: &Path, opening: &Opening, content: String, host: &dyn Host) -> Result<Vec<Notice>> {
    let options =
        read::Options { frame: opening.frame, render: opening.render, once: true, ..host.read_options() };
    fs::create_dir(folder).at("create", folder)?;
    let plan = Plan::new(&origin_key(&content, opening.frame), [])?;
    let mut frames = Frames::scan(folder);
    // Syncing the copy is mostly waiting, so it goes on beside the decoding.
    let (info, stats, notices) = std::thread::scope(|scope| {
        let copy = scope.spawn(|| disk::write(&folder.join(SOURCE), &opening.bytes, Durability::Synced));
        let decoded =
            read::decode(&opening.bytes, &options).map_err(|error| error.within(&opening.origin))?;
        let read::Decoded { pixels, info, mut notices } = decoded.named(opening.origin.to_string());
        let (_, stats) = frames.add(plan.key(0), pixels.as_ref(), &info.space)?;
        notices.extend(pixels.damage());
        copy.join().unwrap_or_else(|_| Err(Error::internal("the source was not copied")))?;
        Ok::<_, Error>((info, stats, notices))
    })?;
    let keep = |icc: &[u8]| {
        let name = digest(&[icc]);
        AssetStore::within(folder).put(&name, icc).map(|()| name)
    };
    let origin = Original {
        source: opening.origin.clone(),
        digest: content,
        format: info.format,
        frame: opening.frame,
        render: opening.render,
        reader: options.revision.oldest_for(info.format),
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
