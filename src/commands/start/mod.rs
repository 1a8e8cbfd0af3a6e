//! Commands that start a session.

mod generate;
mod menu;
mod open;

use super::Command;

pub const COMMANDS: &[&Command] = &[&open::COMMAND, &generate::COMMAND];
