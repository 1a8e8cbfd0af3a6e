//! The modern font, and emoji in colour.

use std::path::Path;

use image::{DynamicImage, GenericImageView, Rgb, RgbImage};
use skrifa::{FontRef, MetadataProvider};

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
    if cfg!(windows) || !Path::new("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf").exists() {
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

/// Geist with a COLR table in place of its first two: H is red, and E runs from red up to blue.
fn layered_font() -> Vec<u8> {
    let mut font = include_bytes!("../../../assets/fonts/Geist-Bold.ttf").to_vec();
    let characters = FontRef::new(&font).unwrap().charmap();
    let [h, e] = ['H', 'E'].map(|letter| characters.map(letter).unwrap().to_u32() as u16);
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>();
    let header = words(&[1, 1, 0, 34, 0, 40, 1, 0, 44, 0, 0, 0, 0, 0, 0, 0, 0]);
    let layers = words(&[h, 0, 1, h, 0]);
    let glyph_paint = words(&[0, 1, e, 0, 10, 10 << 8, 6, e]);
    let gradient =
        [words(&[4 << 8, 16, 0, 0, 0, 710, 710, 0]), vec![0], words(&[2, 0, 0, 0x4000, 0x4000, 1, 0x4000])];
    let colr = [header, layers, glyph_paint, gradient.concat()].concat();
    let cpal = [words(&[0, 2, 1, 2, 0, 14, 0]), vec![0, 0, 255, 255, 255, 0, 0, 255]].concat();
    for (entry, (tag, table)) in [(b"COLR", colr), (b"CPAL", cpal)].into_iter().enumerate() {
        let place = [0, font.len() as u32, table.len() as u32].map(u32::to_be_bytes);
        font[12 + 16 * entry..][..16].copy_from_slice(&[tag, place.as_flattened()].concat());
        font.extend(table);
    }
    font
}

#[test]
fn layers_and_gradients_of_a_colr_font_are_drawn() {
    let env = TestEnv::new();
    env.write("layers.ttf", layered_font());
    let written = |letter: char| env.apply(page(), &format!("--text {letter} --font layers.ttf --size 100"));
    let stem = |picture: &DynamicImage, down: u32| {
        let [left, top, ..] = bounds(picture, |pixel| pixel != [255; 4]);
        picture.get_pixel(left + 5, top + down).0
    };
    assert_eq!(stem(&written('H'), 30), [255, 0, 0, 255]);
    let graded = written('E');
    assert!(stem(&graded, 4)[2] > 220 && stem(&graded, 66)[0] > 220);
    assert_eq!(stem(&written('L'), 30), [0, 0, 0, 255]);
}
