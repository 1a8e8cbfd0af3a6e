//! Keeps a panic inside `rav1d` from ending or hanging the program.
//!
//! Such a panic cannot be caught: unwinding into one of the crate's `extern "C"` functions aborts, and
//! a worker that dies leaves its caller waiting for ever. The wait has a time limit, which needs no hook.
//! The abort can only be stopped by the panic hook, which runs before any unwinding: [`install_hook`] adds
//! one that parks the thread for good. The program installs it; a library's host decides for itself. A
//! parked thread holds the hook's lock, so nothing may replace the hook afterwards.

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crate::base::limits;

/// The names of the crate's own workers start with this too.
const THREAD: &str = "rav1d";
const POLL: Duration = Duration::from_millis(50);

static PANICS: AtomicUsize = AtomicUsize::new(0);

/// What `work` on so many `pixels` gives; none if it, or a worker that it waits for, panics.
pub fn contained<T: Send + 'static>(pixels: u64, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let deadline = Instant::now() + limits::PROGRAM_TIME + Duration::from_micros(pixels);
    let (before, (sender, receiver)) = (PANICS.load(Ordering::Relaxed), mpsc::channel());
    thread::Builder::new().name(THREAD.into()).spawn(move || drop(sender.send(work()))).ok()?;
    while PANICS.load(Ordering::Relaxed) == before && Instant::now() < deadline {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            outcome => return outcome.ok(),
        }
    }
    // Nothing tells whose worker panicked, so a valid picture that is in hand gets time to finish.
    receiver.recv_timeout(Duration::from_secs(2) + Duration::from_micros(pixels)).ok()
}

pub fn install_hook() {
    static HOOK: Once = Once::new();
    HOOK.call_once(park_panicking_threads);
}

fn park_panicking_threads() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        if thread::current().name().is_some_and(|name| name.starts_with(THREAD)) {
            PANICS.fetch_add(1, Ordering::Relaxed);
            loop {
                thread::park();
            }
        }
    }));
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::{self, Command};

    use super::*;

    extern "C" fn entry_point() {
        panic!("this cannot unwind");
    }

    /// The test harness replaces the hook as it ends, so this runs in a process that exits before then.
    #[test]
    fn a_panic_that_would_abort_or_hang_gives_nothing_and_later_work_goes_on() {
        const ALONE: &str = "IMAGE_TEST_ALONE";
        const SURVIVED: i32 = 7;
        if env::var_os(ALONE).is_none() {
            let mut itself = Command::new(env::current_exe().unwrap());
            let run = itself.arg("containment::tests").env(ALONE, "1").output().unwrap();
            return assert_eq!(run.status.code(), Some(SURVIVED), "{run:?}");
        }
        install_hook();
        let worker = || thread::Builder::new().name("rav1d-worker-0".into()).spawn(|| entry_point());
        let waiting = thread::spawn(move || contained(0, move || worker().unwrap().join().is_ok()));
        let failed = contained(0, || entry_point()).is_none() && waiting.join().unwrap().is_none();
        process::exit(contained(0, || SURVIVED).filter(|_| failed).unwrap_or(1));
    }
}
