//! Commands that edit files and keep no session.

mod apply;
mod batch;
mod pipeline;
mod recipe;

use super::Command;

pub const COMMANDS: &[&Command] = &[&apply::COMMAND, &batch::COMMAND, &recipe::COMMAND];
