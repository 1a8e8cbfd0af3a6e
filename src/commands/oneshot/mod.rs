//! Commands that edit files and keep no session.

mod apply;
mod pipeline;

use super::Command;

pub const COMMANDS: &[&Command] = &[&apply::COMMAND];
