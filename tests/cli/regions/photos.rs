//! `object:`, `sky` and `skin`, on scenes whose true masks are known.

use image::{Rgb, RgbImage};

use super::art::within;
use crate::harness::{TestEnv, codes};

/// `colour_at` with as much noise as it asks for, in levels.
fn noisy(colour_at: impl Fn(u32, u32) -> ([u8; 3], i8)) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(256, 120, |x, y| {
        let (colour, noise) = colour_at(x, y);
        let change = random.i8(-noise..=noise);
        Rgb(colour.map(|level| level.saturating_add_signed(change)))
    })
}

/// The intersection over the union of what `region` selects and what is true.
fn overlap(env: &TestEnv, region: &str, is_true: impl Fn(u32, u32) -> bool) -> f64 {
    env.ok(&format!("locate --in {region} --mask mask.png --confirm"));
    let mask = env.get("mask.png").to_luma8();
    let pairs = || mask.enumerate_pixels().map(|(x, y, weight)| [weight[0] >= 128, is_true(x, y)]);
    pairs().filter(|&pair| pair == [true; 2]).count() as f64
        / pairs().filter(|&pair| pair != [false; 2]).count() as f64
}

fn is_ball(x: u32, y: u32, left: f64) -> bool {
    (f64::from(x) - left).hypot(f64::from(y) - 60.0) < 30.0
}

fn two_balls() -> TestEnv {
    TestEnv::with(noisy(|x, y| {
        if is_ball(x, y, 70.0) || is_ball(x, y, 190.0) {
            ([200, 40 + y as u8, 40], 6)
        } else {
            ([60, 120, 50], 25)
        }
    }))
}

#[test]
fn an_object_is_found_in_a_loose_box_or_at_a_point() {
    let env = two_balls();
    for region in ["object:80x76+28+22", "object:70,55"] {
        let overlap = overlap(&env, region, |x, y| is_ball(x, y, 70.0));
        assert!(overlap > 0.93, "{region}: {overlap}");
        assert_eq!(env.ok("locate --in mask:mask.png")["parts"].as_array().unwrap().len(), 1, "{region}");
    }
}

#[test]
fn an_object_needs_no_model_and_its_replay_no_search() {
    let mut env = two_balls();
    env.set("IMAGE_MODELS", env.path("none").display());
    env.ok("edit --brightness 1");
    let answer = env.ok("edit --redact --in object:80x76+28+22 --hard");
    assert!(codes(&answer, "warnings").contains(&"MODEL_SKIPPED"), "{answer:#}");
    assert!(!codes(&env.ok("revise 1 --drop"), "warnings").contains(&"MODEL_SKIPPED"));
    assert!(overlap(&env, "color:black,0", |x, y| is_ball(x, y, 70.0)) > 0.93);
}

#[test]
fn the_sky_keeps_towers_and_water_out() {
    let is_tower = |x, y| within(x, y, [30, 56, 60, 20]);
    let env = TestEnv::with(noisy(|x, y| match y {
        _ if is_tower(x, y) => ([150, 140, 125], 25),
        0..70 => ([100 + y as u8, 150 + y as u8, 235], 1),
        _ => ([90, 140, 200], 4),
    }));
    let overlap = overlap(&env, "sky", |x, y| y < 70 && !is_tower(x, y));
    assert!(overlap > 0.95, "{overlap}");
    let meadow = TestEnv::with(noisy(|_, _| ([60, 120, 50], 25)));
    assert_eq!(meadow.fails("edit --invert --in sky", 1)["code"], "EMPTY_REGION");
}

#[test]
fn skin_of_any_tone_keeps_a_pink_shirt_out() {
    let tones =
        [[241, 194, 160], [198, 134, 96], [104, 66, 48], [216, 136, 176], [40, 90, 60], [200, 200, 200]];
    let env = TestEnv::with(noisy(|x, _| (tones[x as usize / 43], 3)));
    let overlap = overlap(&env, "skin", |x, _| x < 3 * 43);
    assert!(overlap > 0.95, "{overlap}");
}
