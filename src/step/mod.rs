//! A step as it is typed and stored: its operations, its options, their parser and the recipe file.

mod files;
mod format;
mod parse;
pub mod recipe;
mod select;
mod spec;

pub use parse::{ParsedSteps, is_flag, parse, parse_steps};
pub use spec::{STEP_OPTIONS, StepSpec};
