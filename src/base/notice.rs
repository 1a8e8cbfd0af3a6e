//! Warnings and notes, which travel with a result.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::base::code::NoticeCode;
use crate::base::suggestion::Suggestion;
use crate::base::sync::locked;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// The result is probably not what was wanted.
    #[default]
    Warning,
    /// The program decided something on its own.
    Note,
}

/// A warning or a note about a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Notice {
    /// Only warnings are stored, so this is not serialised.
    #[serde(skip)]
    pub(crate) level: Level,
    pub(crate) code: NoticeCode,
    pub(crate) message: String,
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "super::suggestion::stored"
    )]
    pub(crate) fix: Option<Suggestion>,
}

impl Notice {
    pub(crate) fn warning(code: NoticeCode, message: impl Into<String>) -> Self {
        Self { level: Level::Warning, code, message: message.into(), fix: None }
    }

    pub(crate) fn note(code: NoticeCode, message: impl Into<String>) -> Self {
        Self { level: Level::Note, ..Self::warning(code, message) }
    }

    #[must_use]
    pub(crate) fn fix(mut self, command: Suggestion) -> Self {
        self.fix = Some(command);
        self
    }

    /// What starts its line of text.
    pub(crate) fn mark(&self) -> &'static str {
        if self.is_warning() { "⚠" } else { "Note:" }
    }

    /// What it is about, which is stable from release to release.
    pub fn code(&self) -> NoticeCode {
        self.code
    }

    /// The same in a sentence or two.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the result is probably not what was wanted. Otherwise it is a note on what was decided.
    pub fn is_warning(&self) -> bool {
        self.level == Level::Warning
    }
}

/// Gathers notices from any thread, each once. Clones share one list.
#[derive(Clone, Default)]
pub struct Notices(Arc<Mutex<Vec<Notice>>>);

impl Notices {
    pub(crate) fn notify(&self, notice: Notice) {
        let mut notices = locked(&self.0);
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<Notice> {
        locked(&self.0).clone()
    }

    pub(crate) fn take(&self) -> Vec<Notice> {
        std::mem::take(&mut locked(&self.0))
    }
}

impl From<Vec<Notice>> for Notices {
    fn from(notices: Vec<Notice>) -> Self {
        Self(Arc::new(Mutex::new(notices)))
    }
}
