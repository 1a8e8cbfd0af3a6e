//! Operations that use a model or a service.

mod fitting;
mod prompt;
mod purchase;
mod remove_background;

pub use purchase::{PromptRequest, check_prompt, seed};

use super::Op;

pub const OPS: &[&Op] = &[&remove_background::OP, &prompt::OP];
