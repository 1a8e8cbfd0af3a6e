//! Operations that measure the picture and choose ordinary operations for it.

use super::Op;

pub const OPS: &[&Op] = &[];
