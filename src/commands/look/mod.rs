//! Commands that look at a picture and change nothing.

mod history;
pub mod show;

use super::Command;

pub const COMMANDS: &[&Command] = &[&show::COMMAND, &history::COMMAND];
