//! Commands that teach.

mod doctor;
mod help;
pub mod pages;
mod read;
mod search;

use super::Command;

pub const COMMANDS: &[&Command] = &[&search::COMMAND, &read::COMMAND, &help::COMMAND, &doctor::COMMAND];
