//! Spoils the fitting photos at random, so that the truth of each example is known.

use std::path::Path;

use fastrand::Rng;
use image::{RgbImage, imageops};
use image_app::fitting::{self, Input, Tint};

use crate::photos;

pub struct Example {
    pub input: Input,
    pub truth: Truth,
}

/// What was done to a photo.
#[derive(Clone, Copy, Default)]
pub struct Truth {
    pub light: Tint,
    /// How much too bright it was made; less than 0 is too dark.
    pub stops: f32,
    pub is_sunset: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Chosen by someone as a good photo.
    Curated,
    /// Shown on Flickr, and often colourful or dark on purpose.
    Hobbyist,
    /// Gathered for what it shows, with whatever faults it has.
    Snapshot,
    Sunset,
}

impl Source {
    pub fn of(path: &Path) -> Self {
        let is_in = |folder: &str| path.iter().any(|part| part == folder);
        if ["BSDS500", "codec-corpus", "gb82-image-set"].into_iter().any(is_in) {
            Self::Curated
        } else if is_in("sunset") {
            Self::Sunset
        } else if is_in("nonsunset") {
            Self::Hobbyist
        } else {
            Self::Snapshot
        }
    }

    fn examples_of_each(self) -> usize {
        match self {
            Self::Curated => 40,
            Self::Hobbyist | Self::Snapshot => 10,
            Self::Sunset => 4,
        }
    }
}

pub fn of_photo(photo: &RgbImage, source: Source, random: &mut Rng) -> Vec<Example> {
    let is_sunset = source == Source::Sunset;
    let half = photos::reduced(photo, 2);
    let example = |_| {
        let whole = if photo.width().max(photo.height()) > 800 || random.f32() < 0.6 { &half } else { photo };
        let mut part = cropped(whole, random);
        if random.f32() < 0.07 {
            part = drawn(&part, random);
        }
        // No colour or brightness is wrong for a sunset.
        let truth = if is_sunset { Truth { is_sunset, ..Truth::default() } } else { random_fault(random) };
        let mut picture = spoilt(&part, truth, random);
        if random.bool() {
            picture = photos::from_jpeg(&photos::to_jpeg(&picture, random.u8(78..=96)));
        }
        Example { input: fitting::scene_features(&picture).values(), truth }
    };
    (0..source.examples_of_each()).map(example).collect()
}

pub fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

fn cropped(photo: &RgbImage, random: &mut Rng) -> RgbImage {
    let [width, height] =
        [photo.width(), photo.height()].map(|side| side - (0.4 * random.f32().powi(2) * side as f32) as u32);
    let left = random.u32(..=photo.width() - width);
    let top = random.u32(..=photo.height() - height);
    imageops::crop_imm(photo, left, top, width, height).to_image()
}

/// Flat blocks of the photo's colours, since a drawing's lack of texture is no sign of a fault.
fn drawn(photo: &RgbImage, random: &mut Rng) -> RgbImage {
    let side = (photo.width() / random.u32(8..24)).max(1);
    RgbImage::from_fn(photo.width(), photo.height(), |x, y| photo[(x - x % side, y - y % side)])
}

fn random_fault(random: &mut Rng) -> Truth {
    let (is_cast, stops) = match random.u32(..100) {
        0..24 => (false, 0.0),
        24..69 => (true, between(random, -0.15, 0.15)),
        69..74 => (true, between(random, -1.8, -0.15)),
        74..85 => (false, -0.6 - 2.2 * random.f32().powi(2)),
        _ => (false, 0.6 + 1.6 * random.f32().powf(1.3)),
    };
    Truth { light: if is_cast { random_light(random) } else { Tint::default() }, stops, is_sunset: false }
}

/// Weak casts are commoner than strong, and warm or cool than green or magenta. The faintest are few.
fn random_light(random: &mut Rng) -> Tint {
    loop {
        let light = Tint { warm: between(random, -1.3, 1.3), green: between(random, -0.6, 0.6) };
        let chance = (-light.warm.powi(2) / 0.45 - light.green.powi(2) / 0.12).exp();
        if random.f32() < chance * if light.strength() < 0.2 { 0.6 } else { 1.0 } {
            return light;
        }
    }
}

fn spoilt(photo: &RgbImage, truth: Truth, random: &mut Rng) -> RgbImage {
    let gains = truth.light.gains().map(f32::recip);
    let exposure = truth.stops.exp2() / (0.2126 * gains[0] + 0.7152 * gains[1] + 0.0722 * gains[2]);
    let mut result = photos::relit(photo, gains.map(|gain| gain * exposure));
    // In a camera, what clipped the sensor is white under any white balance.
    if truth.stops > -0.15 && random.usize(..4) == 0 {
        let whites =
            result.pixels_mut().zip(photo.pixels()).filter(|(_, old)| old.0.iter().all(|&level| level > 250));
        whites.for_each(|(new, old)| *new = *old);
    }
    result
}
