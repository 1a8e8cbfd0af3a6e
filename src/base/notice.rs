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

/// Only warnings are stored, so the level is not serialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Notice {
    #[serde(skip)]
    pub level: Level,
    pub code: NoticeCode,
    pub message: String,
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "super::suggestion::stored"
    )]
    pub fix: Option<Suggestion>,
}

impl Notice {
    pub fn warning(code: NoticeCode, message: impl Into<String>) -> Self {
        Self { level: Level::Warning, code, message: message.into(), fix: None }
    }

    pub fn note(code: NoticeCode, message: impl Into<String>) -> Self {
        Self { level: Level::Note, ..Self::warning(code, message) }
    }

    #[must_use]
    pub fn fix(mut self, command: Suggestion) -> Self {
        self.fix = Some(command);
        self
    }

    /// What starts its line of text.
    pub fn mark(&self) -> &'static str {
        if self.is_warning() { "⚠" } else { "Note:" }
    }

    pub fn is_warning(&self) -> bool {
        self.level == Level::Warning
    }
}

/// Gathers notices from any thread, each once. Clones share one list.
#[derive(Clone, Default)]
pub struct Notices(Arc<Mutex<Vec<Notice>>>);

impl Notices {
    pub fn notify(&self, notice: Notice) {
        let mut notices = locked(&self.0);
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub fn take(&self) -> Vec<Notice> {
        std::mem::take(&mut locked(&self.0))
    }
}

impl From<Vec<Notice>> for Notices {
    fn from(notices: Vec<Notice>) -> Self {
        Self(Arc::new(Mutex::new(notices)))
    }
}
