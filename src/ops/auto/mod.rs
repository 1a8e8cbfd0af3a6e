//! Operations that measure the picture and choose ordinary operations for it.

mod diagnosis;
mod enhance;
mod target;
pub mod trial;

use super::Op;
pub use diagnosis::{Finding, FindingCode, diagnose};

pub const OPS: &[&Op] = &[&enhance::OP, &target::OP];
