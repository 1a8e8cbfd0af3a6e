//! Commands that look at a picture.

mod analyze;
mod automatic;
mod check;
mod page;
mod trials;
mod views;

use image::{Rgb, RgbImage};
use serde_json::Value;

/// A well-exposed wall of shaded blocks, grey and coloured, from black to white, with level edges.
fn blocks() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(3);
    let mut block = |index: usize| {
        let level = [8.0, 250.0].get(index % 23).copied().unwrap_or(30.0 + 160.0 * random.f32());
        [0; 3].map(|_| {
            if index % 23 < 2 || index.is_multiple_of(2) { level } else { level * (0.7 + 0.6 * random.f32()) }
        })
    };
    let colours: Vec<[f32; 3]> = (0..108).map(&mut block).collect();
    RgbImage::from_fn(360, 270, |x, y| {
        let shade = 1.0 - 0.004 * (x % 30 + y % 30) as f32;
        Rgb(colours[(y / 30 * 12 + x / 30) as usize].map(|level| (level * shade) as u8))
    })
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The view that an answer names.
fn output(answer: &Value) -> RgbImage {
    crate::harness::load(answer["output"].as_str().unwrap().as_ref()).to_rgb8()
}
