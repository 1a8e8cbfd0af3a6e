//! Commands that start a session.

mod menu;
mod open;

use super::Command;

pub const COMMANDS: &[&Command] = &[&open::COMMAND];
