//! Operations that change one thing in a picture: paint it, recolour it, move it or take it out.

mod color_key;
mod erase;
mod keep;
mod outline;
mod paint;
mod recolor;
mod remove;
mod transplant;

use std::sync::Arc;

use super::Op;
use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::pixels::Mask;

pub const OPS: &[&Op] = &[
    &remove::OP,
    &recolor::OP,
    &paint::OP,
    &erase::OP,
    &keep::OP,
    &transplant::MOVE,
    &transplant::COPY,
    &outline::OP,
    &color_key::OP,
];

/// The step's region, for an operation that makes no sense without one.
fn region(op: &Op, context: &OpContext) -> Result<Arc<Mask>> {
    let missing = || Error::usage(format!("--{} needs a region, given with --in.", op.name));
    context.region.clone().ok_or_else(|| missing().suggest("Example", op.example_command()))
}
