//! Which session a command means when it names none.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Home;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, Durability};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::{limits, values};

const FILE: &str = "recent.json";
/// Session names never start with a dot.
const LOCK: &str = ".recent";
const MAX_VISITS: usize = 1000;

/// One `open` or `use`. Closing a session empties its name but keeps the folder known.
#[derive(PartialEq, Serialize, Deserialize)]
struct Visit {
    folder: String,
    name: String,
}

impl Home {
    /// Makes `name` the session of the working folder `from`, and the last one anywhere.
    pub fn choose(&self, name: &str, from: &Path) -> Result<()> {
        let visit = Visit { folder: from.to_string_lossy().into(), name: name.into() };
        self.update_visits(|visits| {
            visits.retain(|old| *old != visit && !(old.folder == visit.folder && old.name.is_empty()));
            visits.push(visit);
            visits.drain(..visits.len().saturating_sub(MAX_VISITS));
        })
    }

    /// Forgets a closed session, so that a later one of the same name is not taken for it.
    pub(super) fn forget(&self, name: &str) -> Result<()> {
        self.update_visits(|visits| {
            visits.iter_mut().filter(|visit| visit.name == name).for_each(|visit| visit.name.clear())
        })
    }

    /// The session last chosen from `from`, or else the last anywhere, with a note if they differ.
    /// A folder that has closed all of its own sessions is not handed another folder's.
    pub fn current(&self, from: &Path) -> Result<(String, Option<Notice>)> {
        let visits = self.visits();
        let from = from.to_string_lossy();
        let last = visits.iter().rfind(|visit| self.has(&visit.name));
        let here = visits.iter().rfind(|visit| visit.folder == from && self.has(&visit.name));
        let note = |message: String| Some(Notice::note(NoticeCode::SessionChosen, message));
        match (here, last) {
            (Some(here), Some(last)) if here.name != last.name => Ok((
                here.name.clone(),
                note(format!(
                    "Using {}, this folder's session; {} was opened later elsewhere.",
                    here.name, last.name
                )),
            )),
            (Some(here), _) => Ok((here.name.clone(), None)),
            (None, Some(last)) if visits.iter().all(|visit| visit.folder != from) => Ok((
                last.name.clone(),
                note(format!("Using {}, which was opened from another folder.", last.name)),
            )),
            _ => Err(self.no_session(None)),
        }
    }

    /// The error for a command that has no session to work on, or names one that does not exist.
    pub fn no_session(&self, named: Option<&str>) -> Error {
        let message = named.map_or("No picture is open.".into(), |name| {
            format!("There is no session {}.", values::quoted(name))
        });
        let names = self.names();
        let meant = named.and_then(|name| values::nearest(name, names.iter().map(String::as_str)));
        let error = Error::new(Code::NoSession, message).hint("Start with: image open <path>");
        match meant.or(names.first().map(String::as_str)) {
            Some(name) => {
                let lead = format!("Or go on with a session ({})", names[..names.len().min(8)].join(", "));
                error.or_suggest(lead, Suggestion::command("use").arg(name))
            }
            None => error,
        }
    }

    fn visits(&self) -> Vec<Visit> {
        let bytes = disk::read(&self.folder().join(FILE), limits::SESSION_BYTES).ok();
        // Without the list, the order in which the sessions were last used is the best guess.
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_else(|| {
            self.names().into_iter().rev().map(|name| Visit { folder: String::new(), name }).collect()
        })
    }

    fn update_visits(&self, update: impl FnOnce(&mut Vec<Visit>)) -> Result<()> {
        let _lock = self.lock(LOCK)?;
        let mut visits = self.visits();
        update(&mut visits);
        let path = self.folder().join(FILE);
        disk::write(&path, &serde_json::to_vec(&visits).map_err(Error::internal)?, Durability::Cached)?;
        // The data folder itself may be one that the user made, and that others can read.
        #[cfg(unix)]
        let _ = std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o600));
        Ok(())
    }
}
