//! Operations that change a picture's size, shape or orientation.

mod crop;
mod flip;
mod resize;
mod rotate;
mod straighten;
mod warp;

use super::Op;

pub const OPS: &[&Op] = &[&resize::OP, &crop::OP, &rotate::OP, &flip::OP, &straighten::OP];
