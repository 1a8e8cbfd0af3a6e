//! Operations that look at a pixel's neighbours or its place.

pub(super) mod amount;
mod blur;
mod clarity;
mod dehaze;
mod denoise;
mod grain;
mod heal;
pub(super) mod neighbourhood;
mod pixelate;
mod redact;
pub(super) mod repaint;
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
