//! `--color-key`.

use image::{Rgb, RgbImage};

use super::{BLUE, RED, WHITE, boxes, layouts};
use crate::harness::{TestEnv, codes, scene};

fn mix(ground: [u8; 3], ink: [u8; 3], share: f32) -> Rgb<u8> {
    Rgb(std::array::from_fn(|c| {
        (f32::from(ground[c]) * (1.0 - share) + f32::from(ink[c]) * share).round() as u8
    }))
}

fn from_middle(x: u32, y: u32) -> f32 {
    (x as f32 - 24.0).hypot(y as f32 - 24.0)
}

#[test]
fn whiskers_on_green_stay_and_the_edge_has_no_fringe() {
    let fur = [230, 130, 40];
    let cover = |x, y| ((12.0 - from_middle(x, y)) / 2.0).clamp(0.0, 1.0);
    let cat = RgbImage::from_fn(48, 48, |x, y| match (x, y) {
        (38..46, 24) => mix([0, 177, 64], WHITE, 0.4),
        _ => mix([0, 177, 64], fur, cover(x, y)),
    });
    let env = TestEnv::new();
    for picture in layouts(cat) {
        // A colour's name stands for the border's own shade of it.
        let got = env.apply(picture, "--color-key green").to_rgba8();
        let whisker = got[(42, 24)].0;
        assert!(
            whisker[3].abs_diff(102) < 15 && whisker[..3].iter().all(|&level| level > 235),
            "{whisker:?}"
        );
        for (x, y, pixel) in got.enumerate_pixels().filter(|&(x, _, _)| x < 38) {
            assert!((f32::from(pixel[3]) / 255.0 - cover(x, y)).abs() < 0.15, "{pixel:?} at {x},{y}");
            assert!(pixel[3] < 60 || (0..3).all(|c| pixel[c].abs_diff(fur[c]) < 30), "{pixel:?} at {x},{y}");
        }
    }
}

#[test]
fn white_inside_a_drawing_stays_and_its_outline_has_no_pale_rim() {
    let ink = |x, y| (2.0 - (from_middle(x, y) - 14.0).abs()).clamp(0.0, 1.0);
    let ring = RgbImage::from_fn(48, 48, |x, y| mix(WHITE, [0; 3], ink(x, y)));
    let got = TestEnv::new().apply(ring.clone(), "--color-key").to_rgba8();
    for (x, y, pixel) in got.enumerate_pixels() {
        if from_middle(x, y) < 14.0 {
            assert_eq!(pixel.0, [ring[(x, y)][0], ring[(x, y)][0], ring[(x, y)][0], 255], "at {x},{y}");
        } else {
            assert!(
                (f32::from(pixel[3]) / 255.0 - ink(x, y)).abs() < 0.04 && pixel[0] < 10,
                "{pixel:?} at {x},{y}"
            );
        }
    }
}

#[test]
fn a_colour_goes_everywhere_and_hard_edges_stay_exact() {
    let art = boxes(&[
        ([0, 0, 64, 48], [255, 0, 255]),
        ([10, 10, 30, 30], RED),
        ([20, 20, 5, 5], [255, 0, 255]),
        ([40, 10, 9, 9], BLUE),
    ]);
    let got = TestEnv::new().apply(art.clone(), "--color-key").to_rgba8();
    for (x, y, &Rgb([red, green, blue])) in art.enumerate_pixels() {
        assert_eq!(got[(x, y)].0, if green == 0 { [0; 4] } else { [red, green, blue, 255] }, "at {x},{y}");
    }
}

#[test]
fn a_picture_with_no_such_backdrop_gets_a_warning() {
    let env = TestEnv::with(scene(40, 30));
    assert!(codes(&env.ok("edit --color-key magenta"), "warnings").contains(&"NO_BACKDROP"));
    assert!(codes(&env.ok("edit --color-key"), "warnings").contains(&"NO_BACKDROP"));
}
