//! Operations that measure the picture and choose ordinary operations for it.

mod checkup;
mod enhance;
mod target;
mod trial;

use super::Op;
pub use checkup::{Finding, diagnose};

pub const OPS: &[&Op] = &[&enhance::OP, &target::OP];
