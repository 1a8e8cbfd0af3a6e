//! The same steps on many files: finding them, planning what is left to do, and doing it on all cores.

mod collisions;
mod growth;
mod inputs;
mod ledger;
mod list;
mod names;
mod plan;
pub mod pool;
mod review;
mod row;
mod summary;
mod table;
mod work;

pub use inputs::Inputs;
pub use names::{Shard, Template};
pub use pool::budget;
pub use row::{Row, Status};
pub use summary::Summary;

use std::path::{Path, PathBuf};

use ledger::Ledger;
use plan::Plan;
use review::ReviewFiles;
use work::Worker;

use crate::analysis::rule::Rule;
use crate::base::error::Result;
use crate::codecs::Format;
use crate::export::{Reading, Settings};
use crate::session::Workspace;
use crate::step::StepSpec;

/// The bytes that the files in hand may need together, unless the job says otherwise.
pub const DEFAULT_MEMORY: u64 = 2_000_000_000;

/// All that a batch is asked to do.
#[derive(Default)]
pub struct Job {
    pub inputs: Inputs,
    /// The folder to write to, as it was named.
    pub output: PathBuf,
    pub steps: Vec<StepSpec>,
    pub reading: Reading,
    pub saving: Settings,
    pub names: Template,
    pub rules: Vec<Rule>,
    /// Where to write one line for each picture, as JSON or, by the name's ending, as CSV.
    pub report: Option<PathBuf>,
    /// Whether to write a contact sheet, and where if not in the data folder.
    pub sheet: Option<Option<PathBuf>>,
    pub shard: Option<Shard>,
    /// How many files to work on at once; by default one for each core.
    pub workers: Option<u16>,
    pub memory: Option<u64>,
    pub max_calls: Option<usize>,
    pub dry_run: bool,
}

impl Job {
    /// An error means that nothing was done. A file that fails is a row of the summary.
    pub fn run(&self, workspace: &Workspace) -> Result<Summary> {
        self.saving.check()?;
        let folder = names::output_folder(workspace, &self.output)?;
        let inputs = self.inputs.gather(workspace, &folder)?;
        let survey = || {
            let ledger = Ledger::read(workspace, &folder, self.shard)?;
            Plan::new(workspace, self, &inputs, &folder, &ledger).map(|plan| (ledger, plan))
        };
        let (mut ledger, mut plan) = survey()?;
        // Two runs in place would take each other's results for originals, and edit them twice.
        let turn = (plan.is_in_place() && !self.dry_run).then(|| ledger.wait_for_turn()).flatten();
        if turn.is_some() {
            (ledger, plan) = survey()?;
        }
        let review = ReviewFiles::new(workspace, self, &plan, &ledger)?;
        let calls = self.steps.iter().map(StepSpec::service_calls).sum::<usize>() * plan.to_do();
        if self.dry_run {
            return Ok(Summary::of_plan(workspace, &plan, &folder, calls));
        }
        plan.check_consent(workspace)?;
        workspace.check_paid_calls(calls, self.max_calls)?;

        ledger.begin()?;
        plan.check_folders();
        let worker = Worker { workspace, job: self, signature: &plan.signature, ledger: &ledger };
        let memory = self.memory.unwrap_or(DEFAULT_MEMORY);
        let outcomes = pool::run(&plan.tasks, self.workers, memory, &workspace.monitor, |task, memory| {
            worker.perform(task, memory)
        })?;

        let mut summary = Summary::of_run(workspace, self, &plan, &outcomes, &folder);
        review.write(workspace, &ledger, &mut summary);
        // Other shards, and a run that resumes on another machine, need the ledger where it is.
        let finished = self.shard.is_none() && !summary.was_stopped();
        if !(finished && plan.is_in_place() && ledger.move_to_data_folder().is_ok()) {
            workspace.notify_all(ledger.introduction());
        }
        Ok(summary)
    }

    /// How to save `output`. Among files of several formats, `--palette` is for those that can have one.
    fn saving_for(&self, output: &Path) -> Settings {
        let mut saving = self.saving.clone();
        if saving.format.is_none() && !matches!(Format::from_path(output), Some(Format::Png | Format::Gif)) {
            saving.encoding.palette = None;
        }
        saving
    }
}
