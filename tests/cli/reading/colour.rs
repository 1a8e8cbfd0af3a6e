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
fn lab_is_converted() {
    let Some(env) = with_card() else { return };
    // L*a*b* 54.3, 80.8, 69.9 is sRGB's red under D50.
    env.shell_ok(&format!("{CONVERT} -size 8x8 'xc:rgb(54.29%,81.56%,77.3%)' -set colorspace lab b.tif"));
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

/// A PNG of one colour, with these chunks after its header.
fn png_with(colour: [u8; 3], chunks: &[(&str, &[u8])]) -> TestEnv {
    let env = TestEnv::new();
    env.put("a.png", image::RgbImage::from_pixel(16, 16, colour.into()));
    let mut file = env.read("a.png");
    for (name, data) in chunks {
        let body = [name.as_bytes(), data].concat();
        let chunk =
            [&(data.len() as u32).to_be_bytes()[..], &body, &crc32fast::hash(&body).to_be_bytes()].concat();
        file.splice(33..33, chunk);
    }
    env.write("a.png", file);
    env
}

#[track_caller]
fn assert_shown_as(env: &TestEnv, name: &str, wanted: [u8; 3], tolerance: u8) {
    env.ok(&format!("apply {name} --profile srgb -o shown.png --confirm"));
    assert_quarters(name, &env.get("shown.png"), [wanted; 4], tolerance);
}

fn numbers(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

#[test]
fn png_gamma_and_chromaticities_describe_the_stored_values() {
    let linear = numbers(&[100_000]);
    let env = png_with([55; 3], &[("gAMA", &linear)]);
    assert_quarters("stored values", &open(&env, "a.png").1, [[55; 3]; 4], 0);
    assert_shown_as(&env, "a.png", [128; 3], 1);

    let adobe = numbers(&[31_270, 32_900, 64_000, 33_000, 21_000, 71_000, 15_000, 6_000]);
    let env = png_with([60, 170, 70], &[("gAMA", &numbers(&[45_471])), ("cHRM", &adobe)]);
    assert_shown_as(&env, "a.png", [0, 172, 59], 2);
}

#[test]
fn png_chunks_that_mean_srgb_or_nothing_change_nothing() {
    let srgb = numbers(&[31_270, 32_900, 64_000, 33_000, 30_000, 60_000, 15_000, 6_000]);
    let cases: [&[(&str, &[u8])]; 4] = [
        &[("gAMA", &numbers(&[45_455])), ("cHRM", &srgb)],
        &[("gAMA", &numbers(&[100_000])), ("sRGB", &[0])],
        &[("gAMA", &[0; 4]), ("cHRM", &[0; 32])],
        &[("cHRM", &numbers(&[30_000; 8]))],
    ];
    for chunks in cases {
        assert_shown_as(&png_with([20, 55, 200], chunks), "a.png", [20, 55, 200], 0);
    }
}

#[test]
fn png_code_points_outrank_a_profile_and_may_be_narrow() {
    let mut profile = flate2::write::ZlibEncoder::new(b"sRGB\0\0".to_vec(), flate2::Compression::fast());
    std::io::Write::write_all(&mut profile, &ColorProfile::new_srgb().encode().unwrap()).unwrap();
    let env = png_with([200, 50, 50], &[("iCCP", &profile.finish().unwrap()), ("cICP", &[12, 13, 0, 1])]);
    assert_shown_as(&env, "a.png", [218, 24, 40], 2);
    assert_shown_as(&png_with([16, 126, 235], &[("cICP", &[1, 13, 0, 0])]), "a.png", [0, 128, 255], 0);
}

#[test]
fn a_camera_marks_adobe_rgb_in_exif_and_every_save_keeps_it() {
    if !crate::harness::installed("exiftool") {
        return;
    }
    let env = TestEnv::new();
    env.put_jpeg("a.jpg", &image::RgbImage::from_pixel(16, 16, [60, 170, 70].into()));
    env.shell_ok("exiftool -n -ColorSpace=65535 -InteropIndex=R03 a.jpg");
    assert_eq!(codes(&open(&env, "a.jpg").0, "notes"), ["PROFILE_ASSUMED"]);
    for saving in ["-o copy.jpg", "--rotate 90 --metadata strip -o turned.jpg", "--resize 8 -o small.png"] {
        env.ok(&format!("apply a.jpg {saving}"));
        assert_shown_as(&env, saving.rsplit(' ').next().unwrap(), [0, 172, 59], 4);
    }
    env.shell_ok("exiftool -n -ColorSpace=1 a.jpg");
    assert_shown_as(&env, "a.jpg", [60, 170, 70], 2);
}

#[test]
fn a_session_that_names_no_reader_decodes_as_the_first_release_did() {
    let env = png_with([200, 50, 50], &[("cICP", &[1, 13, 0, 0])]);
    env.put("ground.png", card());
    env.ok("open ground.png --session photo");
    env.ok("edit --overlay a.png --size cover");
    assert_quarters("today", &env.current(), [[214, 40, 40]; 4], 0);
    super::as_first_release(&env);
    assert_quarters("replayed", &env.current(), [[200, 50, 50]; 4], 0);
}
