//! Animations, pages and icon sizes.

use image::GenericImageView;
use serde_json::Value;

use super::{CARD, CONVERT, assert_quarters, fixture, is_built, open, open_fixture, with_card};
use crate::harness::{TestEnv, codes};

const ANIMATIONS: [&str; 4] = ["animated.gif", "animated.webp", "animated.avif", "animated.jxl"];
const MIRRORED: [[u8; 3]; 4] = [CARD[1], CARD[0], CARD[3], CARD[2]];

fn mentions(answer: &Value, words: &str) -> bool {
    answer["notes"].to_string().contains(words)
}

#[test]
fn an_animation_counts_its_frames_and_gives_any_as_a_still() {
    for name in ANIMATIONS.into_iter().filter(|name| is_built(name)) {
        let (answer, first) = open_fixture(name, "");
        assert!(mentions(&answer, "3 frames") && mentions(&answer, "--frame N"), "{name}: {answer}");
        assert_quarters(name, &first, CARD, 4);
        let (answer, second) = open_fixture(name, "--frame 2");
        assert!(!codes(&answer, "notes").contains(&"ANIMATION"));
        assert_quarters(name, &second, MIRRORED, 4);
    }
}

#[test]
fn every_kind_of_animation_keeps_its_timing() {
    let Some(env) = with_card() else { return };
    for name in ANIMATIONS.into_iter().filter(|name| is_built(name)) {
        env.write(name, fixture(name));
        env.ok(&format!("apply {name} --resize 16 -o out.gif --confirm"));
        assert_eq!(env.shell_ok(&format!("{CONVERT} out.gif -format '%T ' info:")), "10 20 30 ", "{name}");
    }
}

#[test]
fn apng_patches_are_blended_and_disposed_of() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(3, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[200, 0, 0, 255, 200, 0, 0, 255]).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_blend_op(png::BlendOp::Over).unwrap();
    writer.set_dispose_op(png::DisposeOp::Previous).unwrap();
    writer.write_image_data(&[0, 0, 200, 128]).unwrap();
    writer.set_frame_position(1, 0).unwrap();
    writer.write_image_data(&[0, 200, 0, 255]).unwrap();
    writer.finish().unwrap();
    let env = TestEnv::new();
    env.write("a.png", file);
    assert_eq!(open(&env, "a.png --frame 2").1.as_bytes(), [100, 0, 100, 200, 0, 0]);
    assert_eq!(open(&env, "a.png --frame 3").1.as_bytes(), [200, 0, 0, 0, 200, 0]);
}

#[test]
fn pages_are_counted_and_a_missing_one_is_a_wrong_value() {
    let Some(env) = with_card() else { return };
    env.shell_ok(&format!("{CONVERT} card.png '(' card.png -flop -scale 50% ')' a.tif"));
    assert!(mentions(&open(&env, "a.tif").0, "2 pages"));
    let (_, second) = open(&env, "a.tif --frame 2");
    assert_eq!(second.dimensions(), (32, 24));
    assert_quarters("page 2", &second, MIRRORED, 0);
    assert!(env.fails("open a.tif --frame 3", 2)["hint"].as_str().unwrap().contains("--frame 2"));
    assert_eq!(env.fails("open card.png --frame 2", 2)["code"], "INVALID_VALUE");
}

#[test]
fn an_icon_lists_its_sizes_and_a_heic_its_pictures() {
    assert!(mentions(&open_fixture("alpha-sizes.ico", "").0, "64x48, 16x12"));
    assert_eq!(open_fixture("alpha-sizes.ico", "--frame 2").1.dimensions(), (16, 12));
    if is_built("pages.heic") {
        assert_eq!(open_fixture("pages.heic", "--frame 2").1.dimensions(), (128, 128));
    }
}
