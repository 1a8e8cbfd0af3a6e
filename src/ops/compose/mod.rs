//! Operations that draw on the picture: text, overlays and annotations.

mod arrow;
pub(super) mod blend_mode;
mod drop_shadow;
pub(super) mod layer;
mod overlay;
mod rectangle;
pub(super) mod style;
mod text;

use super::Op;

pub const OPS: &[&Op] = &[&text::OP, &overlay::OP, &rectangle::OP, &arrow::OP, &drop_shadow::OP];
