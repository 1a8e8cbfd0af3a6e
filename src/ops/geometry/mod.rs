//! Operations that change a picture's size, shape or orientation.

pub(super) mod affine;
pub(super) mod anchor;
mod border;
mod cover;
pub(super) mod crop;
pub(super) mod filter;
mod fit;
mod flatten;
mod flip;
mod focus;
mod interest;
pub(super) mod margins;
mod pad;
mod perspective;
pub(super) mod print_size;
pub(super) mod resize;
pub(super) mod rotate;
mod round;
pub(super) mod shear;
pub(super) mod size;
mod straighten;
mod stretch;
mod trim;
pub(super) mod warp;

use super::Op;

pub const OPS: &[&Op] = &[
    &resize::OP,
    &fit::OP,
    &cover::OP,
    &stretch::OP,
    &crop::OP,
    &trim::OP,
    &rotate::OP,
    &straighten::OP,
    &flip::OP,
    &shear::OP,
    &perspective::OP,
    &pad::OP,
    &border::OP,
    &round::OP,
    &flatten::OP,
];
