//! Shows a long job on standard error, if that is a terminal: as a bar, or as a spinner where there
//! is nothing to count.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::progress::{Advance, Job};

/// A command that ends sooner shows no spinner.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Keeps a spinner and a bar on lines of their own.
static LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn show(job: Job) -> Advance {
    let bar = match job {
        Job::Command(name) => {
            let spinner = io::stderr().is_terminal().then(|| Spinner::start(name));
            return Box::new(move |_| {
                // It spins for as long as this closure lives.
                let _held = &spinner;
            });
        }
        Job::Files(count) => line(count, String::new(), "{wide_bar} {pos}/{len}, {eta} left"),
        Job::Download { title, bytes } => {
            line(bytes, title, "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}")
        }
    };
    Box::new(move |amount| bar.inc(amount))
}

/// A line that is cleared when it is dropped.
fn line(total: u64, title: String, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar =
        ProgressBar::hidden().with_style(style).with_message(title).with_finish(ProgressFinish::AndClear);
    bar.set_length(total);
    LINES.add(bar)
}

/// Dropping it waits until its line is cleared, so that the answer is not printed into it.
struct Spinner {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Spinner {
    fn start(command: &'static str) -> Self {
        let (stop, stopped) = mpsc::channel();
        let spin = move || {
            let goes_on = |pause| stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
            if goes_on(PATIENCE) {
                let line =
                    line(0, command.into(), "{spinner} Working on {msg}, {elapsed}").with_elapsed(PATIENCE);
                while goes_on(TICK) {
                    line.tick();
                }
            }
        };
        Self { stop, thread: thread::Builder::new().spawn(spin).ok() }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
