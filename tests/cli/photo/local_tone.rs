//! `--fill-light` and `--recovery`.

use image::{Rgb, RgbImage};

use super::{hue, spread};
use crate::harness::TestEnv;

const SKY: [u32; 4] = [0, 0, 96, 24];
const LAND: [u32; 4] = [0, 72, 96, 24];

/// Streaky clouds over chequered land. The rightmost quarter of both is plain.
fn skyline() -> RgbImage {
    RgbImage::from_fn(128, 96, |x, y| {
        let texture = if x < 96 { 16 * ((x / 2 + y / 2) % 2) as u8 } else { 8 };
        Rgb(if y < 48 { [180, 200, 225] } else { [30, 40, 22] }.map(|level| level + texture))
    })
}

fn after(operation: &str) -> RgbImage {
    TestEnv::new().apply(skyline(), operation).to_rgb8()
}

#[test]
fn fill_light_keeps_the_local_contrast_that_a_curve_loses() {
    let kept = |operation| {
        let [[mean, deviation], [new_mean, new_deviation]] =
            [skyline(), after(operation)].map(|picture| spread(&picture, LAND));
        assert!(new_mean / mean > 1.35, "{operation} lifts by {}", new_mean / mean);
        (new_deviation / new_mean) / (deviation / mean)
    };
    assert!(kept("--fill-light 40") > 0.92);
    assert!(kept("--shadows 45") < 0.8);
    assert!((spread(&after("--fill-light 100"), SKY)[0] - spread(&skyline(), SKY)[0]).abs() < 1.0);
}

#[test]
fn recovery_darkens_clouds_and_strengthens_their_texture() {
    let [[mean, deviation], [new_mean, new_deviation]] =
        [skyline(), after("--recovery 70")].map(|picture| spread(&picture, SKY));
    assert!(new_mean < mean - 20.0 && new_deviation > deviation, "{new_mean} {new_deviation}");
    assert_eq!(spread(&after("--recovery 100"), LAND), spread(&skyline(), LAND));
    let white = TestEnv::new().apply(RgbImage::from_pixel(9, 9, Rgb([255; 3])), "--recovery 100");
    assert!(white.to_rgb8()[(4, 4)][0] > 232);
}

#[test]
fn neither_makes_a_halo_or_turns_a_hue() {
    let result = after("--fill-light 100 --recovery 100");
    for y in 0..96 {
        let far = if y < 48 { 0 } else { 95 };
        assert!(result[(124, y)][1].abs_diff(result[(124, far)][1]) <= 1, "row {y}");
        assert!((hue(result[(124, y)]) - hue(skyline()[(124, y)])).abs() < 2.5, "row {y}");
    }
}

#[test]
fn a_soft_edge_is_never_turned_back() {
    let edge = RgbImage::from_fn(200, 8, |x, _| Rgb([(35 + 12 * (x.clamp(190, 199) - 190)) as u8; 3]));
    for operation in ["--fill-light 100", "--invert --recovery 100 --invert"] {
        let result = TestEnv::new().apply(edge.clone(), operation).to_rgb8();
        assert!((190..199).all(|x| result[(x + 1, 4)][0] + 1 >= result[(x, 4)][0]), "{operation}");
    }
}

#[test]
fn an_edit_that_loses_texture_names_the_one_that_keeps_it() {
    let env = TestEnv::with(crate::harness::scene(32, 24));
    for (strong, better, gentle) in [
        ("--shadows 60", "--fill-light", "--shadows 20"),
        ("--highlights -60", "--recovery", "--highlights 60"),
        ("--denoise 50", "--detail", "--denoise 50 --detail 50"),
    ] {
        assert!(env.ok(&format!("edit {strong}"))["notes"].to_string().contains(better), "{strong}");
        assert!(!env.ok(&format!("edit {gentle}")).to_string().contains("TEXTURE_LOST"), "{gentle}");
    }
}
