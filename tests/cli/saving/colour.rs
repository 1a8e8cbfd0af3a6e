//! Profiles are embedded, or the pixels converted.

use image::{Rgb, RgbImage};
use moxcms::ColorProfile;

use super::{assert_near, env, seen, tags, writable};
use crate::harness::{TestEnv, codes};

const IN_P3: [[u8; 3]; 2] = [[201, 80, 61], [90, 160, 71]];
const IN_SRGB: [[u8; 3]; 2] = [[217, 69, 51], [61, 162, 56]];

/// An environment with a Display P3 picture of two halves open.
fn wide(halves: [[u8; 3]; 2], name: &str) -> Option<TestEnv> {
    let env = env()?;
    env.put("plain.png", RgbImage::from_fn(64, 32, |x, _| Rgb(halves[x as usize / 32])));
    env.write("p3.icc", ColorProfile::new_display_p3().encode().unwrap());
    env.shell_ok(&format!("convert plain.png -type TrueColor -define png:color-type=2 -quality 98 {name}"));
    env.shell_ok(&format!("exiftool -overwrite_original '-ICC_Profile<=p3.icc' {name} && image open {name}"));
    Some(env)
}

fn profile_of(env: &TestEnv, name: &str) -> Vec<u8> {
    env.shell_ok(&format!("exiftool -b -ICC_Profile {name} > found.icc"));
    env.read("found.icc")
}

#[track_caller]
fn assert_halves(env: &TestEnv, name: &str, wanted: [[u8; 3]; 2]) {
    let picture = seen(env, name, "");
    assert_near(&picture, 8, 8, wanted[0], 3);
    assert_near(&picture, picture.width() - 8, 8, wanted[1], 3);
}

#[test]
fn a_wide_gamut_photo_keeps_its_values_and_its_profile_even_when_stripped() {
    let Some(env) = wide(IN_P3, "photo.jpg") else { return };
    env.ok("edit --resize 48");
    for ending in writable(&["jpg", "png", "webp", "avif", "tif"]) {
        let name = format!("out.{ending}");
        env.ok(&format!("save -o {name} --metadata strip"));
        assert_eq!(profile_of(&env, &name), env.read("p3.icc"), "{name}");
        assert_halves(&env, &name, IN_P3);
    }
}

#[test]
fn it_is_converted_on_request_and_where_no_profile_can_go() {
    let Some(env) = wide(IN_P3, "photo.jpg") else { return };
    for (name, flags) in [
        ("a.jpg", "--profile srgb"),
        ("a.png", "--profile sRGB"),
        ("a.gif", ""),
        ("a.bmp", ""),
        ("a.ico", ""),
    ] {
        assert!(codes(&env.ok(&format!("save -o {name} {flags}")), "notes").contains(&"CONVERTED_TO_SRGB"));
        assert!(profile_of(&env, name).is_empty(), "{name}");
        assert_halves(&env, name, IN_SRGB);
    }
}

#[test]
fn colours_outside_srgb_stay_apart() {
    let Some(env) = wide([[255, 0, 0], [241, 0, 0]], "photo.png") else { return };
    env.shell_ok("image edit --rotate 180 && image save -o out.png");
    let saved = env.get("out.png").to_rgb8();
    assert_eq!((saved.get_pixel(8, 8).0, saved.get_pixel(56, 8).0), ([241, 0, 0], [255, 0, 0]));
    assert_eq!(profile_of(&env, "out.png"), env.read("p3.icc"));
}

#[test]
fn a_typed_background_is_srgb_in_a_wide_gamut_file() {
    let Some(env) = env() else { return };
    env.put("in.png", crate::harness::logo(32));
    env.write("p3.icc", ColorProfile::new_display_p3().encode().unwrap());
    env.shell_ok(
        "exiftool '-ICC_Profile<=p3.icc' in.png && image apply in.png -o out.png --background d94533",
    );
    assert_near(&env.get("out.png").to_rgba8(), 0, 0, IN_P3[0], 1);
}

#[test]
fn a_pngs_gamma_is_carried_into_a_png_and_applied_elsewhere() {
    let Some(env) = env() else { return };
    env.put("in.png", image::RgbImage::from_pixel(16, 16, image::Rgb([55; 3])));
    env.shell_ok("exiftool -q -PNG:Gamma=1.0 in.png");
    env.ok("apply in.png --resize 8 -o out.png");
    assert_eq!(
        (tags(&env, "out.png", "-Gamma -ProfileName").as_str(), env.get("out.png").to_rgb8()[(4, 4)][0]),
        ("1", 55)
    );
    env.ok("apply in.png --resize 8 -o out.jpg");
    assert_near(&seen(&env, "out.jpg", ""), 4, 4, [128; 3], 2);
    assert_eq!(tags(&env, "out.jpg", "-ICC_Profile:all"), "");
}
