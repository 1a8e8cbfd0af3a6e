//! Holds the SVG and PDF renderers to a time limit, though they cannot be interrupted.
//!
//! Work that is overdue is left to run, and ends with the process. In one that lasts, such as a server
//! or a batch, it gets only time that nothing else wants, and only so much of it may pile up.

#![allow(unsafe_code, reason = "system calls")]

use std::sync::{Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::limits::{DRAWING_TIME, DRAWINGS_OVERDUE};
use crate::base::sync::locked;
use crate::codecs::Format;
use crate::codecs::decoder::guarded;

/// Parsing and drawing both recurse through nested elements.
const STACK_BYTES: usize = 256 << 20;

pub static DEADLINE: Deadline = Deadline::new(DRAWING_TIME);

pub struct Deadline {
    time: Duration,
    overdue: Mutex<Vec<JoinHandle<()>>>,
}

impl Deadline {
    pub const fn new(time: Duration) -> Self {
        Self { time, overdue: Mutex::new(Vec::new()) }
    }

    pub fn run<T: Send + 'static>(
        &self,
        format: Format,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.check_backlog()?;
        let (sender, receiver) = mpsc::channel();
        let worker = move || drop(sender.send(guarded(format, work)));
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(worker).map_err(Error::internal)?;
        if let Ok(result) = receiver.recv_timeout(self.time) {
            // Its stack is given back only then, and a few of them would fill a capped address space.
            let _ = thread.join();
            return result;
        }
        #[cfg(target_os = "linux")]
        lower_priority(&thread);
        locked(&self.overdue).push(thread);
        Err(too_complex(format, &format!("takes over {} seconds to draw", self.time.as_secs())))
    }

    fn check_backlog(&self) -> Result<()> {
        let mut overdue = locked(&self.overdue);
        overdue.retain(|thread| !thread.is_finished());
        if overdue.len() < DRAWINGS_OVERDUE {
            return Ok(());
        }
        let message = format!("{} files that took too long are still being drawn.", overdue.len());
        Err(Error::limit(message).hint("Leave those out, and start the batch or the server again."))
    }
}

pub fn too_complex(format: Format, how: &str) -> Error {
    Error::limit(format!("The {format} {how}.")).hint("Simplify it, or export it as PNG from its editor.")
}

#[cfg(target_os = "linux")]
fn lower_priority(thread: &JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;
    // SAFETY: the handle keeps the thread's id valid, and zero is the priority that this policy takes.
    unsafe { libc::pthread_setschedparam(thread.as_pthread_t() as _, libc::SCHED_IDLE, &std::mem::zeroed()) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overdue_work_piles_up_only_so_far_and_is_forgotten_once_it_ends() {
        let deadline = Deadline::new(Duration::ZERO);
        let held = (0..=DRAWINGS_OVERDUE).map(|_| {
            let (hold, wait) = mpsc::channel::<()>();
            (hold, deadline.run(Format::Svg, move || Ok(wait.recv())).unwrap_err().message)
        });
        let (holds, messages): (Vec<_>, Vec<_>) = held.unzip();
        assert!(
            messages[DRAWINGS_OVERDUE - 1].contains("takes over")
                && messages[DRAWINGS_OVERDUE].contains("still")
        );
        drop(holds);
        while !locked(&deadline.overdue).iter().all(JoinHandle::is_finished) {
            thread::sleep(Duration::from_millis(5));
        }
        deadline.check_backlog().unwrap();
    }
}
