//! Commands that teach.

mod help;
pub mod pages;

use super::Command;

pub const COMMANDS: &[&Command] = &[&help::COMMAND];
