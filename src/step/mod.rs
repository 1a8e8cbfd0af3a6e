//! A step as it is typed and stored: its operations, its options, their parser and the recipe file.

mod files;
mod parse;
pub mod recipe;
mod spec;

pub use parse::{Parsed, is_flag, parse};
pub use spec::{STEP_OPTIONS, StepSpec};
