//! `--remove`, and `--heal` from a chosen place.

use image::{DynamicImage, Rgb, RgbImage};

use super::{BLUE, RED, WHITE, assert_same_outside, boxes, contains, layouts};
use crate::harness::{TestEnv, codes, distance, scene};

fn horizon(x: u32) -> f32 {
    30.0 + 0.1 * x as f32
}

/// A smooth sky over a rough sea, with a tilted horizon.
fn beach() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(3);
    RgbImage::from_fn(112, 88, |x, y| {
        let sea = (y as f32 - horizon(x) + 0.5).clamp(0.0, 1.0);
        let wave = 30.0 * random.f32() * sea;
        let sky = [150.0 + y as f32, 190.0 + 0.5 * y as f32 + random.f32(), 235.0];
        Rgb(std::array::from_fn(|c| (sky[c] * (1.0 - sea) + [30.0, 80.0, 120.0][c] * sea + wave) as u8))
    })
}

#[test]
fn a_horizon_runs_straight_through_and_the_sea_keeps_its_texture() {
    let env = TestEnv::new();
    let hole = [42, 18, 28, 50];
    let truth = beach();
    let spoilt =
        RgbImage::from_fn(112, 88, |x, y| if contains(hole, x, y) { Rgb(RED) } else { truth[(x, y)] });
    for picture in layouts(spoilt).into_iter().skip(2) {
        let got = env.apply(picture.clone(), "--remove --in 28x50+42+18");
        assert_same_outside(&picture, &got, hole);
        let got = got.to_rgb8();
        for x in 42..70 {
            let first_of_sea = (0..88).find(|&y| got[(x, y)][2] < 185).unwrap();
            assert!(
                (first_of_sea as f32 - horizon(x)).abs() <= 1.6,
                "column {x} has the horizon at {first_of_sea}"
            );
        }
        let detail = |picture: &RgbImage| -> f32 {
            let places = (42..69).flat_map(|x| (44..68).map(move |y| (x, y)));
            places.map(|(x, y)| f32::from(picture[(x, y)][1].abs_diff(picture[(x + 1, y)][1]))).sum()
        };
        let ratio = detail(&got) / detail(&truth);
        assert!((0.75..1.3).contains(&ratio), "{ratio} times the detail");
    }
}

#[test]
fn flat_art_is_rebuilt_exactly() {
    let env = TestEnv::new();
    let grounds = [
        vec![],
        vec![([0, 24, 64, 24], BLUE)],
        vec![([0, 16, 64, 14], BLUE)],
        vec![([31, 0, 1, 48], [0; 3])],
        vec![([0, 18, 64, 9], BLUE), ([27, 0, 1, 48], [0; 3]), ([0, 21, 64, 1], [0; 3])],
        vec![([4, 22, 28, 24], BLUE)],
    ];
    for ground in grounds {
        let art = boxes(&[ground.clone(), vec![([22, 13, 20, 20], RED)]].concat());
        let got = env.apply(art, "--remove --in wand:30,20 --hard");
        assert_eq!(distance(&got, &boxes(&ground).into()), 0, "{ground:?}");
    }
}

#[test]
fn the_soft_rim_goes_too_unless_it_is_asked_to_stay() {
    let disc = RgbImage::from_fn(64, 64, |x, y| {
        let cover = ((16.0 - (x as f32 - 32.0).hypot(y as f32 - 32.0)) / 3.0).clamp(0.0, 1.0);
        Rgb([(255.0 * (1.0 - cover)) as u8; 3])
    });
    let env = TestEnv::with(disc.clone());
    let blank = DynamicImage::from(RgbImage::from_pixel(64, 64, Rgb(WHITE)));
    assert!(codes(&env.ok("edit --remove --in ellipse:27x27+19+19"), "notes").contains(&"RIM_REMOVED"));
    assert_eq!(distance(&env.current(), &blank), 0);
    assert!(distance(&env.apply(disc, "--remove --rim 0 --in ellipse:27x27+19+19"), &blank) > 50);
}

#[test]
fn the_halo_of_a_sharpened_edge_goes_too() {
    let sharpened =
        boxes(&[([0, 0, 64, 48], [180; 3]), ([18, 10, 24, 24], [215; 3]), ([20, 12, 20, 20], [30; 3])]);
    let got = TestEnv::new().apply(sharpened, "--remove --in 20x20+20+12").to_rgb8();
    assert!([(19, 22), (18, 22), (30, 33)].iter().all(|&at| got[at].0 == [180; 3]));
}

#[test]
fn it_needs_a_region_with_something_around_it() {
    let env = TestEnv::with(scene(24, 18));
    env.fails("edit --remove", 2);
    env.fails("edit --remove --in 100%x100%", 2);
    // A region typed as its value is read as --in.
    assert_eq!(env.ok("edit --remove 4x4+2+2")["step"], 1);
    env.ok("revise 1 --remove --in 5x5+2+2");
    assert_ne!(distance(&env.current(), &scene(24, 18).into()), 0);
    env.ok("revise 1 --remove");
    assert_eq!(distance(&env.current(), &scene(24, 18).into()), 0);
}

#[test]
fn heal_takes_its_texture_from_the_given_point() {
    let env = TestEnv::new();
    let art = boxes(&[([8, 8, 4, 4], RED), ([49, 39, 3, 3], BLUE)]);
    let got = env.apply(art, "--heal 10,10,6 --from 50,40");
    assert_eq!(distance(&got, &boxes(&[([9, 9, 3, 3], BLUE), ([49, 39, 3, 3], BLUE)]).into()), 0);
    env.fails("apply in.png --heal 10,10,6 --from 500,40 -o other.png", 2);
    env.fails("apply in.png --heal 10,10,6 --from 10,10 -o other.png", 2);
    let error = env.fails("apply in.png --heal ellipse:8x8+6+6 -o other.png", 2);
    assert!(error["hint"].as_str().unwrap().contains("--heal --in ellipse:8x8+6+6"), "{error}");
}
