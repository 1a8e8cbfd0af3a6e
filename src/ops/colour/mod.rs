//! Operations on tone and colour.

mod brightness;
mod contrast;
mod exposure;
mod levels;
mod saturation;
mod sigmoidal;
mod slider;

use super::Op;

pub const OPS: &[&Op] =
    &[&brightness::OP, &contrast::OP, &saturation::OP, &exposure::OP, &sigmoidal::OP, &levels::OP];
