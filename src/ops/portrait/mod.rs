//! Retouching of faces.

mod areas;
mod red_eye;
mod smooth_skin;

use super::Op;

pub const OPS: &[&Op] = &[&smooth_skin::OP, &red_eye::OP];
