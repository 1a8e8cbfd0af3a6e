//! Commands that save, list, choose and close sessions.

mod clean;
mod close;
mod save;
mod sessions;
mod switch;

use super::Command;

pub const COMMANDS: &[&Command] =
    &[&save::COMMAND, &sessions::COMMAND, &switch::COMMAND, &close::COMMAND, &clean::COMMAND];
