//! Operations on tone and colour.

mod blacks;
mod brightness;
mod contrast;
mod curves;
mod even_light;
mod exposure;
mod fill_light;
mod gamma;
mod grayscale;
mod highlights;
mod hsl;
mod hue;
mod hue_band;
mod invert;
mod lab;
mod lab_levels;
mod levels;
mod light;
mod local_tone;
mod lut;
mod match_look;
pub(super) mod paper;
mod recovery;
mod relight;
mod saturation;
mod sepia;
mod shadows;
mod shoulder;
mod sigmoidal;
mod slider;
mod spline;
mod temperature;
mod threshold;
mod tint;
mod vibrance;
mod white_balance;
mod whites;

use super::Op;

pub const OPS: &[&Op] = &[
    &brightness::OP,
    &contrast::OP,
    &saturation::OP,
    &exposure::OP,
    &fill_light::OP,
    &recovery::OP,
    &highlights::OP,
    &shadows::OP,
    &whites::OP,
    &blacks::OP,
    &temperature::OP,
    &tint::OP,
    &vibrance::OP,
    &grayscale::OP,
    &sepia::OP,
    &invert::OP,
    &sigmoidal::OP,
    &levels::OP,
    &lab_levels::OP,
    &gamma::OP,
    &curves::OP,
    &white_balance::OP,
    &hue::OP,
    &hsl::OP,
    &threshold::OP,
    &even_light::OP,
    &lut::OP,
    &match_look::OP,
];
