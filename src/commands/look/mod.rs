//! Commands that look at a picture and change nothing.

mod analyze;
mod check;
mod diff;
mod history;
mod output;
mod page;
mod panel;
pub mod rule;
pub mod show;
mod subject;
mod trial;
mod view;

pub use output::box_json;

use super::Command;

pub const COMMANDS: &[&Command] = &[
    &show::COMMAND,
    &history::COMMAND,
    &analyze::COMMAND,
    &view::COMMAND,
    &trial::COMMAND,
    &check::COMMAND,
    &diff::COMMAND,
];
