//! Thresholds, and evening out the light on a page.

use image::{Rgb, RgbImage};

use super::{after, assert_near, levels_after};
use crate::harness::{TestEnv, codes, scene};

/// Lines of type and one solid block.
fn is_ink(x: u32, y: u32) -> bool {
    let block = (200..240).contains(&x) && (130..170).contains(&y);
    block || ((20..300).contains(&x) && (20..110).contains(&y) && y % 14 < 7 && x % 6 < 2)
}

fn is_stamp(x: u32, y: u32) -> bool {
    (120..160).contains(&x) && (130..170).contains(&y)
}

/// A page under a yellow lamp that falls to a third at the left, where paper is darker than ink at the right.
fn page() -> RgbImage {
    RgbImage::from_fn(320, 200, |x, y| {
        let print = if is_ink(x, y) {
            [0.35; 3]
        } else if is_stamp(x, y) {
            [0.9, 0.2, 0.2]
        } else {
            [1.0; 3]
        };
        let lamp = [240.0, 230.0, 200.0].map(|level| level * (0.33 + 0.67 * x as f32 / 320.0));
        Rgb([0, 1, 2].map(|c| (print[c] * lamp[c]).round() as u8))
    })
}

#[test]
fn a_fixed_threshold_divides_by_luma() {
    for (level, first_white) in [("50%", 128), ("20", 52), ("0%", 1)] {
        let wanted: Vec<u8> = (0..=255).map(|grey| if grey < first_white { 0 } else { 255 }).collect();
        assert_eq!(levels_after(&format!("--threshold {level}")), wanted, "{level}");
    }
    assert_eq!(after(&[[255, 0, 255], [0, 200, 0]], "--threshold 50%"), [[0; 3], [255; 3]]);
}

#[test]
fn an_automatic_threshold_falls_between_the_two_groups() {
    let greys = [10, 20, 25, 70, 80, 85].map(|level| [level; 3]);
    assert_eq!(after(&greys, "--threshold"), [0, 0, 0, 255, 255, 255].map(|level| [level; 3]));
    assert_eq!(after(&[[240; 3]], "--threshold auto"), [[255; 3]]);
}

#[test]
fn an_adaptive_threshold_finds_all_the_ink_under_uneven_light() {
    let result = TestEnv::new().apply(page(), "--threshold adaptive").to_rgb8();
    for (x, y, pixel) in result.enumerate_pixels() {
        assert_eq!(pixel.0, [if is_ink(x, y) || is_stamp(x, y) { 0 } else { 255 }; 3], "at {x},{y}");
    }
}

#[test]
fn even_light_whitens_paper_and_keeps_what_is_printed() {
    let result = TestEnv::new().apply(page(), "--even-light").to_rgb8();
    for (x, y, pixel) in result.enumerate_pixels() {
        match (is_ink(x, y), is_stamp(x, y)) {
            (true, _) => assert_near(pixel.0, [89; 3], 15),
            (_, true) => assert_near(pixel.0, [230, 51, 51], 25),
            _ => assert_near(pixel.0, [255; 3], 2),
        }
    }
}

#[test]
fn even_light_leaves_no_streaks_between_lines_of_a_large_page() {
    let ink = |x: u32, y: u32| y % 40 < 14 && x % 16 < 6;
    let page = RgbImage::from_fn(1300, 120, |x, y| Rgb([if ink(x, y) { 20 } else { 190 }; 3]));
    let result = TestEnv::new().apply(page, "--even-light").to_rgb8();
    assert!(result.enumerate_pixels().all(|(x, y, pixel)| ink(x, y) || pixel.0 == [255; 3]));
}

#[test]
fn even_light_warns_of_a_picture_that_is_no_page() {
    assert_eq!(codes(&TestEnv::with(page()).ok("edit --even-light"), "warnings"), [""; 0]);
    assert_eq!(codes(&TestEnv::with(scene(160, 120)).ok("edit --even-light"), "warnings"), ["NOT_A_PAGE"]);

    let mut page_in_scene = scene(700, 300);
    image::imageops::replace(&mut page_in_scene, &page(), 20, 90);
    let answer = TestEnv::with(page_in_scene).ok("edit --even-light --in 320x200+20+90");
    assert_eq!(codes(&answer, "warnings"), [""; 0]);
}
