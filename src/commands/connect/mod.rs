//! Commands that connect the program to agent hosts and shells.

mod completions;
mod manual;
mod package;
mod serve;

use super::Command;

pub const COMMANDS: &[&Command] =
    &[&package::COMMAND, &serve::COMMAND, &completions::COMMAND, &manual::COMMAND];
