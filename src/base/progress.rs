//! How a caller follows long work and cancels it.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::code::Code;
use crate::base::error::{Error, Result};

/// A long job, by what there is to count.
pub enum Job {
    /// A whole command, which may turn out to be quick. It has nothing to count.
    Command(&'static str),
    Files(u64),
    Download {
        title: String,
        bytes: u64,
    },
}

/// Takes each amount as it is done. Dropping it ends the display.
pub type Advance = Box<dyn Fn(u64) + Send + Sync>;

type Display = dyn Fn(Job) -> Advance + Send + Sync;

/// One command's line to its caller. Clones share it; the default one shows nothing.
#[derive(Clone, Default)]
pub struct Monitor {
    cancelled: Arc<AtomicBool>,
    display: Option<Arc<Display>>,
}

impl Monitor {
    /// The same monitor, with `display` showing each job.
    #[must_use]
    pub fn showing(self, display: impl Fn(Job) -> Advance + Send + Sync + 'static) -> Self {
        Self { display: Some(Arc::new(display)), ..self }
    }

    /// Stops the work before its next operation, paid call, file or commit.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Call this before anything that costs money, takes long or cannot be taken back.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Error::new(Code::Cancelled, "The command was cancelled.").hint("Run it again."));
        }
        Ok(())
    }

    pub fn start(&self, job: Job) -> Progress {
        Progress(self.display.as_ref().map(|display| display(job)))
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}

pub struct Progress(Option<Advance>);

impl Progress {
    pub fn advance(&self, amount: u64) {
        if let Some(advance) = &self.0 {
            advance(amount);
        }
    }

    /// `reader`, advancing by the bytes that are read from it.
    pub fn counting(self, reader: impl Read) -> impl Read {
        Counting { reader, progress: self }
    }
}

struct Counting<R> {
    reader: R,
    progress: Progress,
}

impl<R: Read> Read for Counting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| self.progress.advance(count as u64))
    }
}
