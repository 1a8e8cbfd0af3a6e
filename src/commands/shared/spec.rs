//! How a command describes itself. Help, completions, the reference page and the packages follow from it.

use std::ffi::OsString;

use clap::ArgMatches;

use super::answer::{self, Answer};
use super::context::Context;
use super::operations::Operations;
use super::report::{Page, Report};
use super::site::Scope;
use crate::base::error::{Error, Result};

/// One table entry. Write it as `Command { name: …, ..Command::BASE }`.
pub struct Command {
    pub name: &'static str,
    /// Other names with the same meaning, which are accepted.
    pub aliases: &'static [&'static str],
    pub group: Group,
    /// What follows the name, such as `PATH [--fresh]`.
    pub usage: &'static str,
    /// One short line, with no full stop.
    pub summary: &'static str,
    /// Sentences for `help`.
    pub details: &'static str,
    /// The words that users bring to `search`.
    pub keywords: &'static str,
    /// Whole commands that run while photo.jpg is open with one edit made. Tests run them.
    pub examples: &'static [&'static str],
    /// Whether the first example is among those that `open` prints; that list has little room.
    pub featured: bool,
    pub scope: Scope,
    /// Its own flags that operations take too. They are the command's only before the first operation.
    pub leading_flags: &'static [&'static str],
    /// What it may overwrite or discard with `--confirm`; empty if nothing.
    pub consent: &'static str,
    /// `&Handler(run)`, or `&StepHandler(run)` if it takes operations.
    pub handler: &'static dyn Dispatch,
}

impl Command {
    pub const BASE: Self = Self {
        name: "",
        aliases: &[],
        group: Group::Learn,
        usage: "",
        summary: "",
        details: "",
        keywords: "",
        examples: &[],
        featured: false,
        scope: Scope::Anywhere,
        leading_flags: &[],
        consent: "",
        handler: &Handler::<NoArguments, Page>(|_, _| Err(Error::internal("a command has no body"))),
    };

    /// The parser of the command's own arguments.
    pub fn parser(&self) -> clap::Command {
        let bare = clap::Command::new(self.name)
            .no_binary_name(true)
            .disable_help_flag(true)
            .args_override_self(true);
        self.handler.add_arguments(bare).about(self.summary).long_about(None)
    }

    /// Such as `open PATH [--fresh]`.
    pub fn syntax(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().into()
    }
}

/// A command's function, with its types erased.
pub trait Dispatch: Sync {
    fn add_arguments(&self, parser: clap::Command) -> clap::Command;
    /// If so, every word that is not one of the command's own flags is in `operations`.
    fn takes_operations(&self) -> bool;
    fn run(&self, context: &Context, arguments: &ArgMatches, operations: &[OsString]) -> Result<Answer>;
    fn schema(&self, command: &str) -> serde_json::Value;
}

/// For a command with the arguments `A` and the report `R`.
pub struct Handler<A, R>(pub fn(&Context, A) -> Result<R>);

/// For a command that also takes the operations `O`.
pub struct StepHandler<A, O, R>(pub fn(&Context, A, O) -> Result<R>);

#[derive(clap::Args)]
pub struct NoArguments {}

impl<A: clap::Args, R: Report> Dispatch for Handler<A, R> {
    fn add_arguments(&self, parser: clap::Command) -> clap::Command {
        A::augment_args(parser)
    }

    fn takes_operations(&self) -> bool {
        false
    }

    fn run(&self, context: &Context, arguments: &ArgMatches, _: &[OsString]) -> Result<Answer> {
        Answer::of(&self.0(context, A::from_arg_matches(arguments).map_err(Error::internal)?)?)
    }

    fn schema(&self, command: &str) -> serde_json::Value {
        answer::schema::<R>(command)
    }
}

impl<A: clap::Args, O: Operations, R: Report> Dispatch for StepHandler<A, O, R> {
    fn add_arguments(&self, parser: clap::Command) -> clap::Command {
        A::augment_args(parser)
    }

    fn takes_operations(&self) -> bool {
        true
    }

    fn run(&self, context: &Context, arguments: &ArgMatches, operations: &[OsString]) -> Result<Answer> {
        let arguments = A::from_arg_matches(arguments).map_err(Error::internal)?;
        Answer::of(&self.0(context, arguments, O::read(context, operations)?)?)
    }

    fn schema(&self, command: &str) -> serde_json::Value {
        answer::schema::<R>(command)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Start,
    Change,
    Look,
    Finish,
    OneShot,
    Make,
    Learn,
    Connect,
}

impl Group {
    pub const ALL: [Self; 8] = [
        Self::Start,
        Self::Change,
        Self::Look,
        Self::Finish,
        Self::OneShot,
        Self::Make,
        Self::Learn,
        Self::Connect,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Start => "Start",
            Self::Change => "Change",
            Self::Look => "Look",
            Self::Finish => "Finish",
            Self::OneShot => "Without a session",
            Self::Make => "Make",
            Self::Learn => "Learn",
            Self::Connect => "Connect",
        }
    }
}
