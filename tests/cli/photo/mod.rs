//! Edits that a photographer would keep.

mod automatic;
mod camera_raw;
mod colour;
mod local_tone;
mod portrait;

use image::{Rgb, RgbImage};

/// The mean and the standard deviation of green within a box.
fn spread(picture: &RgbImage, [x, y, width, height]: [u32; 4]) -> [f64; 2] {
    let levels = || (0..width * height).map(|at| f64::from(picture[(x + at % width, y + at / width)][1]));
    let mean = levels().sum::<f64>() / f64::from(width * height);
    [mean, (levels().map(|level| (level - mean).powi(2)).sum::<f64>() / f64::from(width * height)).sqrt()]
}

/// In degrees: red is 0, green 120 and blue 240.
fn hue(colour: Rgb<u8>) -> f64 {
    let [red, green, blue] = colour.0.map(f64::from);
    (3_f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0)
}
