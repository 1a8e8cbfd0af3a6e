//! Operations that look at a pixel's neighbours or its place.

mod blur;
mod sharpen;

use super::Op;

pub const OPS: &[&Op] = &[&sharpen::OP, &blur::OP];
