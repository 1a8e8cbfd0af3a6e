//! Opening every format.

mod colour;
mod doctor;
mod formats;
mod frames;
mod paths;
#[cfg(feature = "pdf")]
mod pdf;
mod refusals;
#[cfg(feature = "svg")]
mod svg;
mod system;
mod tiff;

use std::path::Path;

use image::{DynamicImage, Rgb, RgbImage};
use serde_json::Value;

use crate::harness::{TestEnv, installed, load};

/// The quarters of the card that the fixtures show: top left, top right, bottom left, bottom right.
const CARD: [[u8; 3]; 4] = [[200, 60, 50], [60, 160, 70], [50, 70, 200], [230, 210, 60]];
const CONVERT: &str = "/usr/bin/convert";

fn card() -> RgbImage {
    RgbImage::from_fn(64, 48, |x, y| Rgb(CARD[(y / 24 * 2 + x / 32) as usize]))
}

/// An environment with the card as card.png, if ImageMagick is there to make other files of it.
fn with_card() -> Option<TestEnv> {
    let env = TestEnv::new();
    env.put("card.png", card());
    installed(CONVERT).then_some(env)
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name)).unwrap()
}

/// Whether this build reads a file of that name.
fn is_built(name: &str) -> bool {
    let features = [
        (".avif", cfg!(feature = "avif")),
        (".heic", cfg!(feature = "heic")),
        (".jxl", cfg!(feature = "jxl")),
        (".svg", cfg!(feature = "svg")),
    ];
    features.iter().all(|(ending, built)| *built || !name.ends_with(ending))
}

/// The answer to `open`, and the pixels that it gave.
#[track_caller]
fn open(env: &TestEnv, words: &str) -> (Value, DynamicImage) {
    let answer = env.ok(&format!("open {words}"));
    let picture = load(Path::new(answer["output"].as_str().unwrap()));
    (answer, picture)
}

#[track_caller]
fn open_fixture(name: &str, flags: &str) -> (Value, DynamicImage) {
    let env = TestEnv::new();
    env.write(name, fixture(name));
    open(&env, &format!("{name} {flags}"))
}

fn quarters(picture: &DynamicImage) -> [[u8; 4]; 4] {
    let width = picture.width();
    let height = picture.height();
    let pixels = picture.to_rgba8();
    [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(x, y)| pixels.get_pixel(width * x / 4, height * y / 4).0)
}

#[track_caller]
fn assert_quarters(name: &str, picture: &DynamicImage, wanted: [[u8; 3]; 4], tolerance: u8) {
    let got = quarters(picture);
    let near = got
        .iter()
        .zip(wanted)
        .all(|(got, wanted)| got.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance));
    assert!(near, "{name}: {got:?} is not {wanted:?}");
}

/// Makes the current session one that names no reader, and has it rebuild its frames.
fn as_first_release(env: &TestEnv) {
    let record = env.session_file("session.json");
    let mut json: Value = serde_json::from_slice(&std::fs::read(&record).unwrap()).unwrap();
    json["origin"].as_object_mut().unwrap().remove("reader").unwrap();
    std::fs::write(&record, json.to_string()).unwrap();
    for file in crate::harness::files_under(record.parent().unwrap()) {
        if file.extension().is_some_and(|ending| ending == "png") {
            std::fs::remove_file(file).unwrap();
        }
    }
    env.ok("show");
}
