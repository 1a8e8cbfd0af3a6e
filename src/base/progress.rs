//! How far a long job has got. Jobs report here, and a front end with somewhere to draw shows it.

use std::io::{self, Read};
use std::sync::OnceLock;

/// A long job, by what there is to count.
pub enum Job {
    Files(u64),
    Download { title: String, bytes: u64 },
}

/// Takes each amount as it is done. Dropping it ends the display.
pub type Meter = Box<dyn Fn(u64) + Send + Sync>;

static DISPLAY: OnceLock<fn(Job) -> Meter> = OnceLock::new();

/// Has `display` show every job from now on. Without this, none is shown.
pub fn show_with(display: fn(Job) -> Meter) {
    DISPLAY.get_or_init(|| display);
}

pub struct Progress(Option<Meter>);

impl Progress {
    pub fn start(job: Job) -> Self {
        Self(DISPLAY.get().map(|display| display(job)))
    }

    pub fn advance(&self, amount: u64) {
        if let Some(meter) = &self.0 {
            meter(amount);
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
