//! Commands that change a session's picture.

mod edit;
pub mod outcome;
mod prompt;
mod redo;
mod reset;
mod revise;
mod undo;

use super::Command;

pub const COMMANDS: &[&Command] =
    &[&edit::COMMAND, &undo::COMMAND, &redo::COMMAND, &reset::COMMAND, &revise::COMMAND];
