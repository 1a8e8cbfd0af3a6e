//! Operations that measure the picture and choose ordinary operations for it.

mod checkup;
mod enhance;
mod target;
pub mod trial;

use super::Op;
pub use checkup::{Finding, diagnose};

pub const OPS: &[&Op] = &[&enhance::OP, &target::OP];
