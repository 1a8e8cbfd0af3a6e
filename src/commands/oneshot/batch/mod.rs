//! `batch`: the same steps on many files.

mod inputs;
mod ledger;
mod list;
mod names;
mod papers;
mod plan;
mod pool;
mod row;
mod summary;
mod work;

use std::path::PathBuf;

use super::pipeline::Reading;
use crate::base::error::Result;
use crate::commands::export::Flags;
use crate::commands::look::rule::Rule;
use crate::commands::steps::{self, RecipeFlags};
use crate::commands::{Command, Context, Group, Report, Request};
use crate::step::Parsed;
use ledger::Ledger;
use names::{Shard, Template};
use papers::ReviewFiles;
use plan::Plan;
use work::Worker;

pub const COMMAND: Command = Command {
    name: "batch",
    group: Group::OneShot,
    usage: "INPUTS… (OPS… | --recipe FILE) -o DIR",
    summary: "Edit many files on all cores, doing only what is missing or out of date",
    details: "INPUTS are files, folders and quoted globs. One bad file never stops the rest: it is reported, and the \
              exit status is 1. Pictures that miss a --check rule are still written, and the exit status is 4. A \
              hidden file in DIR records what was written, so running the command again resumes it.",
    examples: &[
        "image batch photos --resize 100 --sharpen -o out",
        "image batch 'photos/*.jpg' --auto --format webp --name '{name}-web.{ext}' -o out --dry-run",
        "image batch photos --fit 100x100 -o out --check brightness=20..80 --report report.jsonl --sheet",
    ],
    takes_operations: true,
    consent: "replacing a file that batch did not write",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The folder to write to; it is created if need be
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    /// Go into the folders inside each folder, and keep the tree
    #[arg(short, long)]
    recursive: bool,
    /// Read more inputs from a list, one a line or NUL-separated; - is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Name outputs by a pattern of {name}, {ext}, {parent} and {n}; default {name}.{ext}
    #[arg(long, aliases = ["template", "name-template"], value_name = "TEMPLATE")]
    name: Option<Template>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write one JSON line for each picture, with its stats before and after
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// List the results that miss this rule, such as brightness=40..70; may be repeated
    #[arg(long, value_name = "RULE", action = clap::ArgAction::Append)]
    check: Vec<Rule>,
    /// Write a contact sheet of the results, those that miss a rule first
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    sheet: Option<Option<PathBuf>>,
    /// Do only part K of N, counted from 1; parts can share DIR and need no coordination
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Work on at most this many files at once; default one for each core
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Start no further file while those in hand may need this many megabytes
    #[arg(long, value_name = "MB", default_value = "2000", value_parser = pool::budget)]
    memory: u64,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    flags: Flags,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let arguments: Arguments = request.arguments()?;
    let Parsed { spec, bare, .. } = request.operations()?;
    let output = arguments
        .output
        .as_ref()
        .ok_or_else(|| request.misuse("batch needs a folder to write to, after -o."))?;
    if bare.is_empty() && arguments.files_from.is_none() {
        return Err(request.misuse("batch needs files, folders or --files-from to read."));
    }
    arguments.flags.check()?;
    let specs = arguments.recipe.steps(context, request, spec)?;
    let folder = names::output_folder(context, output)?;
    let inputs = inputs::gather(context, request, &bare, &arguments, &folder)?;
    let mut ledger = Ledger::read(context, &folder, arguments.shard)?;
    let plan = Plan::new(context, &arguments, &specs, inputs, &folder, &ledger)?;
    let papers = ReviewFiles::new(context, &arguments, &plan, &ledger)?;
    if arguments.dry_run {
        return Ok(summary::dry_run(context, &plan, &folder, steps::calls(&specs)));
    }
    plan.check_consent(context)?;
    arguments.recipe.check_calls(context, steps::calls(&specs) * plan.to_do())?;
    ledger.begin()?;
    let worker = Worker { context, arguments: &arguments, specs: &specs, job: &plan.job, ledger: &ledger };
    let outcomes = pool::run(&plan.tasks, arguments.jobs, arguments.memory, |task, memory| {
        worker.perform(task, memory)
    })?;
    summary::report(context, &arguments, &plan, &outcomes, &papers, &ledger)
}
