//! ImageMagick as the last layer.

use super::Op;

pub const OPS: &[&Op] = &[];
