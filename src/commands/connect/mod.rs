//! Commands that connect the program to agent hosts and shells.

use super::Command;

pub const COMMANDS: &[&Command] = &[];
