//! One file of a batch, from its bytes to its outputs and its line in the ledger.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::Arguments;
use super::ledger::{Entry, Ledger, stamp};
use super::plan::{State, Task};
use super::pool::Memory;
use crate::analysis::stats::Stats;
use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::{Format, read};
use crate::commands::Context;
use crate::commands::export::{Target, is_superseded};
use crate::commands::input::Input;
use crate::commands::oneshot::pipeline::{Rendering, store_for};
use crate::host::Host;
use crate::step::StepSpec;

/// A generous guess at what a file needs while it is worked on: a few whole copies, with alpha.
const BYTES_PER_PIXEL: u64 = 16;

pub struct Done {
    pub entry: Arc<Entry>,
    /// It was up to date, so nothing was written.
    pub skipped: bool,
    pub notes: Vec<Notice>,
}

pub struct Worker<'a> {
    pub context: &'a Context,
    pub arguments: &'a Arguments,
    pub specs: &'a [StepSpec],
    pub job: &'a str,
    pub ledger: &'a Ledger,
}

impl Worker<'_> {
    /// Whatever goes wrong, even a fault in this program, fails this file alone.
    pub fn perform(&self, task: &Task, memory: &Memory) -> Result<Done> {
        let attempt = || match &task.state {
            State::Unreadable(error) => Err(error.clone()),
            State::UpToDate(entry) => self.skip(task, entry, memory),
            State::ToDo(_) => self.make(task, memory),
        };
        panic::catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|cause| Err(Error::from_panic(&*cause)))
    }

    fn skip(&self, task: &Task, entry: &Arc<Entry>, memory: &Memory) -> Result<Done> {
        let mut entry = entry.clone();
        if self.arguments.report.is_some() && entry.before.is_none() {
            let input = Input::read(self.context, &task.input)?;
            let _claim = memory.claim(self.need(&input));
            Arc::make_mut(&mut entry).before = Some(self.measure(&input)?);
        }
        Ok(Done { entry, skipped: true, notes: Vec::new() })
    }

    fn make(&self, task: &Task, memory: &Memory) -> Result<Done> {
        let Arguments { reading, flags, report, .. } = self.arguments;
        // The stamp comes first, so that a file that changes while it is read is done again next time.
        let stamp = stamp(&task.input).unwrap_or_default();
        let input = Input::read(self.context, &task.input)?;
        let _claim = memory.claim(self.need(&input));
        let store = store_for(self.context, self.specs)?;
        let rendering = Rendering::new(&input, self.specs, reading, self.context, store.as_ref())?;
        let target = Target::file(self.context, &task.output, Format::Png, flags)?;
        let mut saved = target
            .encode(&rendering.subject(), reading.frame, |edit| format!("add {edit} to the operations."))?;
        let before = if rendering.reduced {
            report.as_ref().map(|_| self.measure(&input))
        } else {
            Some(rendering.before())
        };
        let notices = rendering.notices(self.specs, None)?.into_iter().chain(saved.notices.clone());
        let (warnings, notes) = notices
            .filter(|notice| !is_superseded(notice))
            .map(|notice| Notice { fix: None, ..notice })
            .partition(Notice::is_warning);
        let entry = Entry {
            job: self.job.into(),
            input: digest(&[&input.bytes]),
            stamp,
            outputs: saved
                .on_disk()
                .into_iter()
                .map(|(path, bytes)| self.ledger.output(path, bytes))
                .collect(),
            before: before.transpose()?,
            stats: rendering.after()?,
            warnings,
        };
        self.ledger.append(&entry)?;
        saved.store()?;
        Ok(Done { entry: Arc::new(entry), skipped: false, notes })
    }

    fn options(&self) -> read::Options {
        read::Options { frame: self.arguments.reading.frame, once: true, ..self.context.read_options() }
    }

    fn need(&self, input: &Input) -> u64 {
        let pixels = read::inspect(&input.bytes, &self.options())
            .map_or(0, |info| u64::from(info.width) * u64::from(info.height));
        input.bytes.len() as u64 + pixels * BYTES_PER_PIXEL
    }

    /// The stats of the whole input, which a reduced decode does not give.
    fn measure(&self, input: &Input) -> Result<Stats> {
        let decoded = input.decode(&self.options())?;
        Stats::measure(decoded.pixels.as_ref(), &decoded.info.space)
    }
}
