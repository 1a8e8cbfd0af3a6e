//! Operations that use a model or a service.

use super::Op;

pub const OPS: &[&Op] = &[];
