//! Operations that draw on the picture: text, overlays and annotations.

mod arrow;
mod blend_mode;
mod overlay;
mod rectangle;
mod style;
mod text;

use super::Op;
pub(super) use style::opacity;

pub const OPS: &[&Op] = &[&text::OP, &overlay::OP, &rectangle::OP, &arrow::OP];
