//! `try` on a picture so large that it works on a smaller copy.

use image::{Rgb, RgbImage};

use super::{blocks, number, output};
use crate::harness::{TestEnv, codes};

/// Five megapixels, with stripes that a smaller copy would average away.
fn large() -> TestEnv {
    let small = blocks();
    TestEnv::with(RgbImage::from_fn(2520, 1890, |x, y| {
        Rgb(small[(x / 7, y / 7)].0.map(|level| level.saturating_add(x as u8 % 2 * 40)))
    }))
}

#[test]
fn a_smaller_copy_predicts_the_edit_at_full_size() {
    let env = large();
    // What the open colour run has pushed past white must come back.
    env.ok("edit --exposure 1");
    let candidates = [
        ("--exposure -1", true),
        ("--brightness 60", true),
        ("--invert --in 900x700+1500+1000 --feather 100", true),
        ("--exposure -2 --in highlights", true),
        ("--target brightness=40", true),
        ("--blur 40", true),
        ("--rotate 90 --vignette", true),
        ("--blur 1", false),
        ("--threshold 50%", false),
        ("--crop 300x200+2000+1500", false),
    ];
    let answer = env.ok(&format!("try {}", candidates.map(|(words, _)| words).join(" --vs ")));
    for (tried, (words, estimated)) in answer["candidates"].as_array().unwrap().iter().zip(candidates) {
        assert_eq!(tried["estimated"] == true, estimated, "{words}");
        let edited = env.ok(&format!("edit {words}"));
        assert_eq!(codes(tried, "warnings"), codes(&edited, "warnings"), "{words}");
        for (name, real) in env.ok("show")["stats"].as_object().unwrap() {
            let error = (number(&tried["stats"][name]) - number(real)).abs();
            assert!(error <= if estimated { 0.5 } else { 0.0 }, "{words}: {name} is off by {error}");
        }
        env.ok("undo");
    }
}

#[test]
fn sizes_and_places_are_those_of_the_picture() {
    let env = large();
    let tried = &env.ok("try --rotate 30")["candidates"][0];
    assert!(tried["stats"]["width"] == 3128 && tried["stats"]["height"] == 2897, "{tried}");
    assert!(tried["notes"].to_string().contains("3128x2897"), "{tried}");

    // Two steps are rendered at full size, and the second of these changes nothing that shows.
    let step = "--blur 30 --invert --in 900x700+1500+1000";
    let [small, full] = [step.to_string(), format!("{step} --then --invert --in 1x1+0+0")].map(|words| {
        let sheet = output(&env.ok(&format!("try {words} -o sheet.png --confirm")));
        image::imageops::crop_imm(&sheet, 0, 0, sheet.width(), 580).to_image()
    });
    let difference: u64 = small.iter().zip(full.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    assert!(difference < small.len() as u64 / 2, "{difference}");
}
