//! One file of a batch, from its bytes to its outputs and its line in the ledger.

use std::sync::Arc;

use super::ledger::{Entry, Ledger, stamp};
use super::plan::{State, Task};
use super::pool::Memory;
use super::{Job, growth};
use crate::analysis::stats::Stats;
use crate::base::digest::digest;
use crate::base::error::{Result, caught};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::codecs::{Format, read};
use crate::export::{Rendering, Target, is_superseded, store_for};
use crate::host::Host;
use crate::session::Workspace;
use crate::session::workspace::Input;

/// A generous guess at what a file needs while it is worked on: a few whole copies, with alpha.
const BYTES_PER_PIXEL: u64 = 16;

pub struct Done {
    pub entry: Arc<Entry>,
    /// It was up to date, so nothing was written.
    pub skipped: bool,
    pub notes: Vec<Notice>,
}

pub struct Worker<'a> {
    pub workspace: &'a Workspace,
    pub job: &'a Job,
    pub signature: &'a str,
    pub ledger: &'a Ledger,
}

impl Worker<'_> {
    /// Whatever goes wrong, even a fault in this program, fails this file alone.
    pub fn perform(&self, task: &Task, memory: &Memory) -> Result<Done> {
        let attempt = || match &task.state {
            State::Failed(error) => Err(error.clone()),
            State::UpToDate(entry) => self.skip(task, entry, memory),
            State::ToDo(_) => self.workspace.monitor.check().and_then(|()| self.make(task, memory)),
        };
        caught(attempt).map_err(|error| error.map_commands(|command| Some(command.without_session())))
    }

    fn skip(&self, task: &Task, entry: &Arc<Entry>, memory: &Memory) -> Result<Done> {
        let mut entry = entry.clone();
        if self.job.report.is_some() && entry.before.is_none() && !self.workspace.monitor.is_cancelled() {
            let input = Input::read(self.workspace, &task.input)?;
            let _claim = memory.claim(self.need(&input, None));
            Arc::make_mut(&mut entry).before = Some(self.measure(&input)?);
        }
        Ok(Done { entry, skipped: true, notes: Vec::new() })
    }

    fn make(&self, task: &Task, memory: &Memory) -> Result<Done> {
        let Job { reading, report, .. } = self.job;
        let saving = &self.job.saving_for(&task.output);
        // The stamp comes first, so that a file that changes while it is read is done again next time.
        let stamp = stamp(&task.input).unwrap_or_default();
        let input = Input::read(self.workspace, &task.input)?;
        let target = Target::file(self.workspace, &task.output, Format::Png, saving)?;
        let _claim = memory.claim(self.need(&input, Some(&target)));
        let store = store_for(self.workspace, &self.job.steps)?;
        let rendering = Rendering::new(&input, &self.job.steps, reading, self.workspace, store.as_ref())?;
        let mut saved = target.encode(&rendering.document(), reading.frame, Suggestion::again_with)?;
        let before = if rendering.reduced {
            report.as_ref().map(|_| self.measure(&input))
        } else {
            Some(rendering.before())
        };
        let input_bytes = input.bytes.len() as u64;
        let growth = saved
            .files
            .last()
            .and_then(|widest| growth::warning(input_bytes, &rendering, &widest.summary, saving));
        let notices = rendering.notices(None)?.into_iter().chain(saved.notices.clone()).chain(growth);
        let (warnings, notes) = notices
            .filter(|notice| !is_superseded(notice))
            .map(|notice| Notice { fix: None, ..notice })
            .partition(Notice::is_warning);
        let entry = Entry {
            signature: self.signature.into(),
            input: digest(&[&input.bytes]),
            input_bytes: Some(input_bytes),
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
        self.workspace.monitor.check()?;
        self.ledger.append(&entry)?;
        saved.store()?;
        Ok(Done { entry: Arc::new(entry), skipped: false, notes })
    }

    fn options(&self) -> read::Options {
        read::Options {
            frame: self.job.reading.frame,
            render: self.job.reading.render,
            once: true,
            ..self.workspace.read_options()
        }
    }

    fn need(&self, input: &Input, target: Option<&Target>) -> u64 {
        let pixels = read::inspect(&input.bytes, &self.options())
            .map_or(0, |info| u64::from(info.width) * u64::from(info.height));
        input.bytes.len() as u64
            + pixels * BYTES_PER_PIXEL
            + target.map_or(0, |target| target.working_bytes(pixels))
    }

    /// The stats of the whole input, which a reduced decode does not give.
    fn measure(&self, input: &Input) -> Result<Stats> {
        let decoded = input.decode(&self.options())?;
        Stats::measure(decoded.pixels.as_ref(), &decoded.info.space)
    }
}
