//! Profiles and code points.

use std::fs::File;

use image::{GrayImage, ImageEncoder, Luma};
use moxcms::ColorProfile;

use super::{CARD, CONVERT, assert_quarters, card, open, open_fixture, quarters, with_card};
use crate::harness::{TestEnv, codes};

fn tagged(picture: image::DynamicImage, profile: Vec<u8>) -> TestEnv {
    let env = TestEnv::new();
    let mut encoder = image::codecs::png::PngEncoder::new(File::create(env.path("a.png")).unwrap());
    encoder.set_icc_profile(profile).unwrap();
    picture.write_with_encoder(encoder).unwrap();
    env
}

#[test]
fn a_grey_profile_becomes_srgb_with_a_note() {
    let linear = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    let (answer, picture) = open(&tagged(GrayImage::from_pixel(8, 8, Luma([128])).into(), linear), "a.png");
    assert_eq!(codes(&answer, "notes"), ["CONVERTED_TO_SRGB"]);
    assert_quarters("half the light", &picture, [[188; 3]; 4], 1);
}

#[test]
fn a_damaged_profile_is_ignored_with_a_warning() {
    let (answer, picture) = open(&tagged(card().into(), vec![7; 300]), "a.png");
    assert_eq!(codes(&answer, "warnings"), ["PROFILE_IGNORED"]);
    assert_quarters("a.png", &picture, CARD, 0);
}

#[test]
fn gamma_is_ignored_and_lab_is_converted() {
    let Some(env) = with_card() else { return };
    env.shell_ok(&format!("{CONVERT} card.png -set gamma 1.0 a.png"));
    // L*a*b* 54.3, 80.8, 69.9 is sRGB's red under D50.
    env.shell_ok(&format!("{CONVERT} -size 8x8 'xc:rgb(54.29%,81.56%,77.3%)' -set colorspace lab b.tif"));
    assert!(env.read("a.png").windows(4).any(|name| name == b"gAMA"));
    assert_quarters("a.png", &open(&env, "a.png").1, CARD, 0);
    assert_quarters("b.tif", &open(&env, "b.tif").1, [[255, 0, 0]; 4], 2);
}

#[test]
#[cfg(feature = "avif")]
fn display_p3_code_points_become_a_profile() {
    let env = TestEnv::new();
    env.write("a.avif", super::fixture("p3.avif"));
    assert_quarters("stored values", &open(&env, "a.avif").1, CARD, 3);
    env.ok("save -o out.png --profile srgb");
    let [red, green, ..] = quarters(&env.get("out.png"))[0];
    assert!(red.abs_diff(218) <= 3 && green.abs_diff(42) <= 5, "{red}, {green}");
}

#[test]
#[cfg(feature = "avif")]
fn hdr_is_brought_into_range_without_clipping() {
    let (answer, picture) = open_fixture("hdr.avif", "");
    assert_eq!(codes(&answer, "notes"), ["CONVERTED_TO_SRGB"]);
    let [red, green, ..] = quarters(&picture);
    assert!((240..255).contains(&red[0]) && red[1] < 60 && green[1] > 200, "{red:?} {green:?}");
}
