//! The commands, one file each: arguments in, a typed report out. Nothing here prints.

mod analyze;
mod animate;
mod apply;
mod batch;
mod check;
mod clean;
mod close;
mod completions;
mod diff;
mod doctor;
mod edit;
mod generate;
mod help;
mod history;
mod icons;
mod join;
mod locate;
mod manual;
mod mcp;
mod metadata;
mod models;
mod new;
mod ocr;
mod open;
mod package;
mod pdf;
mod read;
mod recipe;
mod redo;
mod reset;
mod revise;
mod save;
mod search;
mod sessions;
mod shared;
mod show;
mod split;
mod switch;
mod trial;
mod undo;
mod view;

pub use shared::answer::Answer;
pub use shared::globals::Globals;
#[cfg(feature = "mcp")]
pub use shared::pages;
pub use shared::request::run;
pub use shared::spec::{Command, Group};

/// Every command, in the order of `help`.
const ALL: &[&Command] = &[
    &open::COMMAND,
    &generate::COMMAND,
    &edit::COMMAND,
    &undo::COMMAND,
    &redo::COMMAND,
    &reset::COMMAND,
    &revise::COMMAND,
    &show::COMMAND,
    &history::COMMAND,
    &analyze::COMMAND,
    &metadata::COMMAND,
    &view::COMMAND,
    &locate::COMMAND,
    &trial::COMMAND,
    &check::COMMAND,
    &diff::COMMAND,
    &ocr::COMMAND,
    &save::COMMAND,
    &sessions::COMMAND,
    &switch::COMMAND,
    &close::COMMAND,
    &clean::COMMAND,
    &apply::COMMAND,
    &batch::COMMAND,
    &recipe::COMMAND,
    &new::COMMAND,
    &join::COMMAND,
    &split::COMMAND,
    &animate::COMMAND,
    &pdf::COMMAND,
    &icons::COMMAND,
    &search::COMMAND,
    &read::COMMAND,
    &help::COMMAND,
    &doctor::COMMAND,
    &models::COMMAND,
    &package::COMMAND,
    &mcp::COMMAND,
    &completions::COMMAND,
    &manual::COMMAND,
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    ALL.iter().copied()
}

/// The command with this name or alias.
pub fn find(name: &str) -> Option<&'static Command> {
    all().find(|command| command.name == name || command.aliases.contains(&name))
}
