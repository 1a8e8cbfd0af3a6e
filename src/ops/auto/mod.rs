//! Operations that measure the picture and choose ordinary operations for it.

mod checkup;
mod enhance;
mod target;
mod trial;

use super::{Call, Op};
use crate::shell;
pub use checkup::{Finding, diagnose};

pub const OPS: &[&Op] = &[&enhance::OP, &target::OP];

/// `calls` as they are typed.
fn typed(calls: &[Call]) -> String {
    shell::join(calls.iter().flat_map(Call::words))
}
