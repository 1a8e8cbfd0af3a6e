//! Operations on tone and colour.

mod blacks;
mod brightness;
mod contrast;
mod exposure;
mod gamma;
mod highlights;
mod levels;
mod light;
mod relight;
mod saturation;
mod shadows;
mod sigmoidal;
mod slider;
mod survey;
mod temperature;
mod tint;
mod vibrance;
mod wheel;
mod white_balance;
mod whites;

use super::Op;

pub const OPS: &[&Op] = &[
    &brightness::OP,
    &contrast::OP,
    &saturation::OP,
    &exposure::OP,
    &highlights::OP,
    &shadows::OP,
    &whites::OP,
    &blacks::OP,
    &temperature::OP,
    &tint::OP,
    &vibrance::OP,
    &sigmoidal::OP,
    &levels::OP,
    &gamma::OP,
    &white_balance::OP,
];
