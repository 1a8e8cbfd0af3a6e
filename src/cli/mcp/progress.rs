//! Tells the host that a long call is still working, and how far it has got.

use std::sync::{Arc, Mutex};

use rmcp::model::{ProgressNotificationParam, ProgressToken};

use crate::base::progress::{Advance, Job};
use crate::base::sync::locked;

/// What one call has done so far. Clones share it.
#[derive(Clone, Default)]
pub struct Tracker(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    files: Option<u64>,
    files_done: u64,
    download: Option<String>,
    notifications: u32,
}

impl Tracker {
    pub fn track(&self, job: Job) -> Advance {
        match job {
            Job::Command(_) => Box::new(|_| {}),
            Job::Files(count) => {
                locked(&self.0).files = Some(count);
                let state = self.0.clone();
                Box::new(move |amount| locked(&state).files_done += amount)
            }
            Job::Download { title, .. } => {
                locked(&self.0).download = Some(title);
                Box::new(|_| {})
            }
        }
    }

    /// The next notification. The protocol wants its number to rise each time, so a fraction that nears 1
    /// is added to the files that are done.
    pub fn notification(&self, token: ProgressToken) -> ProgressNotificationParam {
        let mut state = locked(&self.0);
        state.notifications += 1;
        let fraction = 1.0 - 1.0 / f64::from(state.notifications + 1);
        let Some(count) = state.files else {
            let message = state.download.take().unwrap_or("Working".into());
            return ProgressNotificationParam::new(token, fraction).with_message(message);
        };
        let done = state.files_done.min(count.saturating_sub(1));
        ProgressNotificationParam::new(token, done as f64 + fraction)
            .with_total(count as f64)
            .with_message(format!("{} of {count} files", state.files_done))
    }
}
