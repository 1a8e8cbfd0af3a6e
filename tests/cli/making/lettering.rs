//! The modern font, and emoji in colour.

use std::path::Path;

use image::{DynamicImage, GenericImageView, Rgb, RgbImage};

use crate::geometry::bounds;
use crate::harness::{TestEnv, codes, skipped};

fn page() -> RgbImage {
    RgbImage::from_pixel(300, 150, Rgb([255; 3]))
}

fn coloured_pixels(picture: &DynamicImage) -> usize {
    picture.pixels().filter(|(.., pixel)| pixel[0].abs_diff(pixel[2]) > 60).count()
}

#[test]
fn the_modern_font_is_built_in_with_a_bold_face() {
    let env = TestEnv::new();
    let written = |font: &str| env.apply(page(), &format!("--root . --text H --size 100 {font}"));
    let regular = written("--font modern");
    // Geist's capitals are 710 of 1,000 units high.
    assert!(bounds(&regular, |pixel| pixel != [255; 4])[3].abs_diff(71) <= 1);
    assert_eq!(regular, written("--font Geist"));
    assert_ne!(regular, written(""));
    let ink = |picture: &DynamicImage| picture.pixels().filter(|(.., pixel)| pixel[0] < 128).count();
    assert!(ink(&written("--font modern --bold")) * 10 > ink(&regular) * 14);
}

#[test]
fn emoji_are_in_colour_and_replay_from_the_session() {
    if !Path::new("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf").exists() {
        return skipped("Noto Color Emoji is not installed");
    }
    let env = TestEnv::with(page());
    let answer = env.ok("edit --text '😀' --size 80");
    assert_eq!(codes(&answer, "warnings"), [""; 0]);
    let drawn = env.current();
    assert!(coloured_pixels(&drawn) > 3000);
    std::fs::remove_file(env.session_file("current.png")).unwrap();
    env.ok("show");
    assert_eq!(env.current(), drawn);

    let width = |text: &str| {
        bounds(&env.apply(page(), &format!("--text '{text}' --size 40")), |pixel| pixel != [255; 4])[2]
    };
    // Each of these is one glyph.
    for sequence in ["👩\u{200d}🚀", "👍🏽", "🇧🇷", "1\u{fe0f}\u{20e3}"] {
        assert!((30..52).contains(&width(sequence)), "{sequence}");
    }
    assert!(coloured_pixels(&env.apply(page(), "--text '❤\u{fe0f}' --size 40")) > 500);
    assert_eq!(coloured_pixels(&env.apply(page(), "--text '🚀' --opacity 1%")), 0);
    assert_eq!(coloured_pixels(&env.apply(page(), "--text '# 12 © ❤' --size 40")), 0);
}
