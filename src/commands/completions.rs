//! `completions`: a script that completes commands, flags and guides in a shell.

use clap::{Arg, ArgAction, ValueHint};

use super::shared::context::Context;
use super::shared::globals::Globals;
use super::shared::report::Page;
use super::shared::spec::{Command, Group, Handler};
use crate::base::error::Result;
use crate::ops::{self, Setting, Value, ValueKind};
use crate::step::STEP_OPTIONS;
use crate::{commands, guides};
use clap_complete::Shell;

pub const COMMAND: Command = Command {
    name: "completions",
    group: Group::Connect,
    usage: "SHELL",
    summary: "Print a completion script for bash, zsh, fish, elvish or powershell",
    examples: &["image completions bash > image.bash"],
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The shell
    shell: Shell,
}

fn run(_: &Context, Arguments { shell }: Arguments) -> Result<Page> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut whole_parser(), "image", &mut script);
    Ok(Page { text: String::from_utf8_lossy(&script).into() })
}

/// Every command with every flag that it takes, operations included.
fn whole_parser() -> clap::Command {
    let subcommands = commands::all().map(|command| {
        let parser = command.parser();
        let topics: Vec<&str> = match command.name {
            "read" => guides::ALL.iter().map(|guide| guide.name).collect(),
            "help" => {
                commands::all().map(|command| command.name).chain(ops::all().map(|op| op.name)).collect()
            }
            _ if command.handler.takes_operations() => {
                return operation_flags().fold(parser, add_unless_taken);
            }
            _ => return parser,
        };
        parser.mut_args(|argument| argument.value_parser(topics.clone()))
    });
    let globals: Vec<Arg> = Globals::parser().get_arguments().map(|flag| flag.clone().global(true)).collect();
    clap::Command::new("image").disable_help_subcommand(true).args(globals).subcommands(subcommands)
}

fn operation_flags() -> impl Iterator<Item = Arg> {
    let operations =
        ops::all().map(|op| flag(op.name, (op.value != Value::None).then_some(op.kind), op.summary));
    operations.chain(STEP_OPTIONS.iter().chain(ops::all().flat_map(|op| op.settings)).map(setting_flag))
}

fn add_unless_taken(parser: clap::Command, flag: Arg) -> clap::Command {
    let name = flag.get_long().unwrap_or_default();
    let taken = parser.get_arguments().any(|other| {
        other.get_id() == name
            || other.get_long() == Some(name)
            || other.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
    });
    if taken { parser } else { parser.arg(flag) }
}

fn setting_flag(setting: &Setting) -> Arg {
    flag(setting.name, (!setting.is_switch()).then_some(setting.kind), setting.help)
}

fn flag(name: &'static str, value: Option<ValueKind>, help: &'static str) -> Arg {
    let flag = Arg::new(name).long(name).help(help);
    match value {
        None => flag.action(ArgAction::SetTrue),
        // The forms in help have brackets and colons, which mean something to zsh.
        Some(kind) => flag.value_name("VALUE").action(ArgAction::Append).value_hint(if kind.may_be_file() {
            ValueHint::FilePath
        } else {
            ValueHint::Other
        }),
    }
}
