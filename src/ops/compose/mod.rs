//! Operations that draw on the picture: text, overlays and annotations.

use super::Op;

pub const OPS: &[&Op] = &[];
