//! Operations that look at a pixel's neighbours or its place.

mod amount;
mod blur;
mod clarity;
mod dehaze;
mod denoise;
mod grain;
mod heal;
mod neighbourhood;
mod pixelate;
mod redact;
mod repaint;
mod sharpen;
mod vignette;

use super::Op;

pub const OPS: &[&Op] = &[
    &sharpen::OP,
    &blur::OP,
    &denoise::OP,
    &clarity::OP,
    &dehaze::OP,
    &vignette::OP,
    &grain::OP,
    &pixelate::OP,
    &redact::OP,
    &heal::OP,
];
