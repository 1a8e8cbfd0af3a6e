//! Fits the weights of the diagnosis to the photos of `fitting.txt`, and writes them as Rust.
//!
//! `cargo bench --bench diagnosis-fit -- PHOTOS`; README.md beside this file has the method.

mod descent;
mod photos;

use std::fmt::Write;
use std::path::Path;

use descent::{Alternative, Amount, Choice, fit};
use fastrand::Rng;
use image::RgbImage;
use image_app::fitting::{self, Term};
use rayon::prelude::*;

const OUTPUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/analysis/fitted/weights.rs");
const FILTERS: [&str; 3] = ["surfaces", "highlights", "edges"];
const FILTER_SIDE: usize = 7;
const PENALTY: f32 = 0.001;
/// The filters have many taps, so they are held more firmly.
const FILTER_PENALTY: f32 = 0.01;

#[derive(Default)]
struct Examples {
    casts: Named<Choice>,
    lossless_casts: Named<Choice>,
    overexposed: Named<Choice>,
    stops: Named<Amount>,
    tilts: Named<Choice>,
}

/// Examples with the names of their features.
struct Named<T> {
    names: Vec<&'static str>,
    examples: Vec<T>,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { names: Vec::new(), examples: Vec::new() }
    }
}

impl<T: descent::Example> Named<T> {
    fn push(&mut self, terms: &[Term], example: T) {
        self.names = terms.iter().map(|term| term.0).collect();
        self.examples.push(example);
    }

    fn append(&mut self, other: Self) {
        if !other.names.is_empty() {
            self.names = other.names;
        }
        self.examples.extend(other.examples);
    }

    /// The fitted model as Rust. Features with no name are the filters' taps.
    fn fitted(&self, constant: &str, steps: i32) -> String {
        let penalty = |name: &&str| if name.is_empty() { FILTER_PENALTY } else { PENALTY };
        let weights = fit(&self.examples, &self.names.iter().map(penalty).collect::<Vec<_>>(), steps);
        let (named, taps) = weights.split_at(self.names.iter().filter(|name| !name.is_empty()).count());
        let mut code =
            format!("\n/// From {} examples.\npub const {constant}: &[Term] = &[\n", self.examples.len());
        for (name, weight) in self.names.iter().zip(named) {
            writeln!(code, "    ({name:?}, {weight:.3}),").unwrap();
        }
        if !taps.is_empty() {
            writeln!(code, "];\n\npub const {constant}_FILTERS: [Filter; {}] = [", FILTERS.len()).unwrap();
        }
        for (name, filter) in FILTERS.iter().zip(taps.chunks(FILTER_SIDE * FILTER_SIDE)) {
            writeln!(code, "    // On the colours of {name}.\n    [").unwrap();
            filter.chunks(FILTER_SIDE).for_each(|row| writeln!(code, "        {row:6.3?},").unwrap());
            code += "    ],\n";
        }
        code + "];\n"
    }
}

fn values(terms: &[Term]) -> Vec<f32> {
    terms.iter().map(|term| term.1).collect()
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Half of the examples reach the program as JPEG.
fn delivered(photo: RgbImage, random: &mut Rng) -> RgbImage {
    if random.bool() { photos::from_jpeg(&photos::to_jpeg(&photo, random.u8(80..=95))) } else { photo }
}

impl Examples {
    fn of(photo: &RgbImage, random: &mut Rng) -> Self {
        let mut examples = Self::default();
        let exposed = |stops: f32| photos::relit(photo, [stops.exp2(); 3]);
        for stops in [0.0, 0.0, between(random, -1.5, 1.0)] {
            examples.add_cast(exposed(stops), [0.0; 2], random);
        }
        for _ in 0..5 {
            let light = random_light(random);
            examples.add_cast(with_cast(photo, light, random), light, random);
        }
        for stops in
            [0.0, 0.0, 0.0, between(random, 0.6, 1.2), between(random, 1.0, 1.5), between(random, 1.2, 2.2)]
        {
            if let Some(terms) = fitting::overexposure_features(&delivered(exposed(stops), random)) {
                examples.overexposed.push(&terms, Choice::yes_or_no(values(&terms), stops > 0.0));
                if stops > 0.0 {
                    examples.stops.push(&terms, Amount { features: values(&terms), value: stops });
                }
            }
        }
        let tilt = between(random, 2.0, 8.0) * if random.bool() { 1.0 } else { -1.0 };
        for (picture, degrees) in [(photo, 0.0), (&photos::turned(photo, tilt), tilt)] {
            if let Some((correction, terms)) = fitting::tilt_features(picture) {
                let levels_it = (correction as f32 + degrees).abs() < 0.4 * degrees.abs();
                examples.tilts.push(&terms, Choice::yes_or_no(values(&terms), levels_it));
            }
        }
        examples
    }

    /// The true light is set against white, all lights near it, and a tenth of the others.
    fn add_cast(&mut self, lossless: RgbImage, truth: [f32; 2], random: &mut Rng) {
        let photo = delivered(lossless.clone(), random);
        let is_kept =
            |light: [f32; 2]| light == [0.0; 2] || (light[0] - truth[0]).hypot(light[1] - truth[1]) < 0.16;
        let others = fitting::lights().into_iter().filter(|&light| light != truth);
        let drawn = others.filter(|&light| is_kept(light) || random.usize(..10) == 0);
        let lights: Vec<[f32; 2]> = [truth].into_iter().chain(drawn).collect();
        let Some(mut features) = fitting::cast_features(&photo, &lights) else { return };
        let choice = |features: &[Vec<Term>]| {
            let alternative = |(&light, terms): (&[f32; 2], &Vec<Term>)| Alternative {
                features: values(terms),
                count: if is_kept(light) { 1.0 } else { 10.0 },
            };
            Choice { alternatives: lights.iter().zip(features).map(alternative).collect() }
        };
        if photo == lossless {
            self.lossless_casts.push(&features[0], choice(&features));
        }
        features.iter_mut().for_each(|terms| terms.retain(|term| !term.0.starts_with("pixel_")));
        self.casts.push(&features[0], choice(&features));
    }

    fn joined(mut self, other: Self) -> Self {
        self.casts.append(other.casts);
        self.lossless_casts.append(other.lossless_casts);
        self.overexposed.append(other.overexposed);
        self.stops.append(other.stops);
        self.tilts.append(other.tilts);
        self
    }
}

/// A clearly coloured light. Weak ones are commoner than strong, and warm or cool than green or magenta.
fn random_light(random: &mut Rng) -> [f32; 2] {
    let lights = fitting::lights();
    loop {
        let [warm, green] = lights[random.usize(..lights.len())];
        if warm.hypot(green) >= 0.195 && random.f32() < (-warm.powi(2) / 0.45 - green.powi(2) / 0.12).exp() {
            return [warm, green];
        }
    }
}

fn with_cast(photo: &RgbImage, light: [f32; 2], random: &mut Rng) -> RgbImage {
    let gains = fitting::light_gains(light);
    let exposure =
        between(random, -0.5, 0.15).exp2() / (0.2126 * gains[0] + 0.7152 * gains[1] + 0.0722 * gains[2]);
    let mut result = photos::relit(photo, gains.map(|gain| gain * exposure));
    // In a camera, what clipped the sensor is white under any white balance.
    if random.usize(..4) == 0 {
        let whites =
            result.pixels_mut().zip(photo.pixels()).filter(|(_, old)| old.0.iter().all(|&level| level > 250));
        whites.for_each(|(new, old)| *new = *old);
    }
    result
}

fn main() {
    let Some(root) = std::env::args().skip(1).find(|word| !word.starts_with("--")) else {
        return println!("Give the folder of public photos: cargo bench --bench diagnosis-fit -- PHOTOS");
    };
    let paths = photos::listed(Path::new(&root), include_str!("fitting.txt"));
    let of_photo = |(index, path): (usize, &std::path::PathBuf)| {
        Examples::of(&photos::load(path), &mut Rng::with_seed(index as u64))
    };
    let all = paths.par_iter().enumerate().map(of_photo).reduce(Examples::default, Examples::joined);
    let code = [
        "//! Generated by `cargo bench --bench diagnosis-fit`. Do not edit.\n\n#![allow(clippy::approx_constant)]\n\nuse super::{Filter, Term};\n".into(),
        all.casts.fitted("CAST", 4000),
        all.lossless_casts.fitted("LOSSLESS_CAST", 3000),
        all.overexposed.fitted("OVEREXPOSURE_ODDS", 40_000),
        all.stops.fitted("OVEREXPOSURE_STOPS", 40_000),
        all.tilts.fitted("TILT", 40_000),
    ];
    std::fs::write(OUTPUT, code.concat()).unwrap();
    println!("Fitted on {} photos, and wrote {OUTPUT}", paths.len());
}
