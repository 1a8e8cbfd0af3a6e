//! Formats that the system's decoders read.

use image::{ColorType, GenericImageView};

use super::{CARD, assert_quarters, card, open, quarters};
use crate::dng::dng;
use crate::harness::{TestEnv, installed};

/// A 96x64 DNG, held sideways, of a grey card under light so green that only the camera's white
/// balance makes it grey again.
fn raw_file() -> Vec<u8> {
    dng([0.5, 1.0, 0.25], 6, |column| if column < 48 { 0.305 } else { 0.076 })
}

#[test]
fn a_raw_file_is_developed_at_16_bits_with_the_cameras_white_balance() {
    if !installed("dcraw_emu") {
        return;
    }
    let env = TestEnv::new();
    env.write("named-as.tif", raw_file());
    let (answer, picture) = open(&env, "named-as.tif");
    assert_eq!(
        (&answer["format"], picture.dimensions(), picture.color()),
        (&"raw".into(), (64, 96), ColorType::Rgb16)
    );
    let [red, green, blue, _] = quarters(&picture)[3];
    assert!(
        (60..200).contains(&green) && red.abs_diff(green) <= 2 && blue.abs_diff(green) <= 2,
        "{red} {green} {blue}"
    );
    env.ok("save -o out.tif");
    assert_eq!(env.ok("open out.tif")["format"], "tiff");
}

#[test]
fn without_libraw_the_error_says_how_to_get_it() {
    let mut env = TestEnv::new();
    env.write("a.dng", raw_file());
    assert!(env.fails("--root . open a.dng", 1)["message"].as_str().unwrap().contains("--root"));
    env.set("PATH", "");
    let error = env.fails("open a.dng", 1);
    assert_eq!(error["code"], "DECODER_MISSING");
    assert!(error["hint"].as_str().unwrap().to_lowercase().contains("install libraw"), "{error}");
}

#[test]
#[cfg(feature = "heic")]
fn full_colour_heic_goes_to_libheif() {
    if !installed("heif-enc") {
        return;
    }
    let mut env = TestEnv::new();
    env.put("card.png", card());
    env.shell_ok("heif-enc -q 90 -p chroma=422 card.png -o a.heic && cp a.heic b.heic");
    assert_quarters("a.heic", &open(&env, "a.heic").1, CARD, 4);
    env.set("PATH", "");
    assert!(env.fails("open b.heic", 1)["hint"].as_str().unwrap().to_lowercase().contains("install libheif"));
}
