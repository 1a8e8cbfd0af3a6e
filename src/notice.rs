//! Warnings and notes, which travel with a result.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::sync::locked;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// The result is probably not what was wanted.
    #[default]
    Warning,
    /// The program decided something on its own.
    Note,
}

/// Only warnings are stored, so the level is not serialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    #[serde(skip)]
    pub level: Level,
    pub code: String,
    pub message: String,
    /// One complete `image …` command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Notice {
    pub fn warning(code: &str, message: impl Into<String>) -> Self {
        Self { level: Level::Warning, code: code.into(), message: message.into(), fix: None }
    }

    pub fn note(code: &str, message: impl Into<String>) -> Self {
        Self { level: Level::Note, ..Self::warning(code, message) }
    }

    #[must_use]
    pub fn fix(mut self, command: impl Into<String>) -> Self {
        self.fix = Some(command.into());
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
    pub fn tell(&self, notice: Notice) {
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
