//! Operations on tone and colour.

mod blacks;
mod brightness;
mod contrast;
mod curves;
mod even_light;
mod exposure;
mod gamma;
mod grayscale;
mod highlights;
mod hsl;
mod hue;
mod invert;
mod lab;
mod lab_levels;
mod levels;
mod light;
mod lut;
mod match_look;
mod paper;
mod relight;
mod saturation;
mod sepia;
mod shadows;
mod sigmoidal;
mod slider;
mod spline;
mod temperature;
mod threshold;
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
