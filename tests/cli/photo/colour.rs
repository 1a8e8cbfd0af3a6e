//! `--hsl --band`, `--match` between unlike scenes, and white balance in kelvins.

use image::{Rgb, RgbImage};

use super::hue;
use crate::harness::{TestEnv, codes, distance, scene};

#[test]
fn a_fitted_band_moves_all_of_a_shirt_and_none_of_the_skin() {
    let picture = RgbImage::from_fn(60, 20, |x, y| {
        Rgb(if y < 14 { [220, 120, 150 + (x * 2 / 3) as u8] } else { [215, 165, 140] })
    });
    let env = TestEnv::with(picture.clone());
    let shifts = || {
        let result = env.current().to_rgb8();
        (0..60).map(|x| (hue(picture[(x, 0)]) - hue(result[(x, 0)])).rem_euclid(360.0)).collect::<Vec<_>>()
    };
    assert!(codes(&env.ok("edit --hsl magenta:hue=-110"), "notes").contains(&"BAND_TOO_NARROW"));
    assert!(shifts()[0] < 40.0);
    env.ok("undo");
    let answer = env.ok("edit --hsl magenta:hue=-110 --band auto");
    assert!(shifts().iter().all(|shift| (shift - 110.0).abs() < 4.0), "{:?}", shifts());
    assert_eq!(env.current().to_rgb8()[(5, 18)], picture[(5, 18)]);
    assert_eq!(distance(&env.current(), &env.apply(picture, answer["resolved"].as_str().unwrap())), 0);
    for band in ["20", "40,10", "a,b", "0,999"] {
        env.fails(&format!("edit --hsl red:hue=5 --band {band}"), 2);
    }
}

/// Three bands of colour, darker to the left.
fn shaded(bands: [[f32; 3]; 3]) -> RgbImage {
    let shade = |x: u32| 0.7 + x as f32 / 160.0;
    RgbImage::from_fn(48, 48, |x, y| Rgb(bands[y as usize / 16].map(|level| (level * shade(x)) as u8)))
}

#[test]
fn a_match_to_a_paler_scene_does_not_bleach_skin() {
    let portrait = shaded([[20.0, 90.0, 60.0], [205.0, 160.0, 135.0], [50.0, 35.0, 30.0]]);
    let env = TestEnv::new();
    env.put("hills.png", shaded([[190.0, 205.0, 230.0], [150.0, 150.0, 160.0], [110.0, 130.0, 70.0]]));
    let matched = env.apply(portrait.clone(), "--match hills.png").to_rgb8();
    let saturation =
        |picture: &RgbImage| 1.0 - f32::from(picture[(24, 24)][2]) / f32::from(picture[(24, 24)][0]);
    assert!(saturation(&matched) > saturation(&portrait) - 0.055, "{:?}", matched[(24, 24)]);
}

#[test]
fn a_match_to_an_unlike_scene_leaves_the_sky_blue() {
    let landscape = shaded([[150.0, 185.0, 230.0], [120.0, 130.0, 140.0], [80.0, 110.0, 50.0]]);
    let env = TestEnv::with(landscape.clone());
    env.put("portrait.png", shaded([[20.0, 110.0, 70.0], [235.0, 150.0, 190.0], [60.0, 35.0, 30.0]]));
    let answer = env.ok("edit --match portrait.png");
    assert!(codes(&answer, "notes").contains(&"MATCH_EASED"), "{answer:#}");
    let sky = env.current().to_rgb8()[(24, 8)];
    assert!((hue(sky) - hue(landscape[(24, 8)])).abs() < 25.0, "{sky:?}");

    env.ok("recipe -o new.json");
    assert_eq!(distance(&env.current(), &env.apply(landscape.clone(), "--recipe new.json")), 0);
    env.write("old.json", r#"{"format": 1, "steps": ["--match portrait.png"]}"#);
    let full = env.apply(landscape.clone(), "--match portrait.png --full");
    assert!(distance(&env.current(), &full) > 30);
    assert_eq!(distance(&env.apply(landscape, "--recipe old.json"), &full), 0);
}

#[test]
fn kelvins_balance_for_the_light_that_is_named() {
    // Illuminant A, 2856 K, on a grey card as a camera set to 6500 K shows it: linear 1.845, 0.826, 0.233.
    let card = RgbImage::from_pixel(4, 4, Rgb([196, 136, 75]));
    let [red, green, blue] =
        TestEnv::new().apply(card, "--white-balance 2856K --as-shot 6500K").to_rgb8()[(0, 0)].0;
    assert!(red.abs_diff(green) <= 5 && blue.abs_diff(green) <= 5, "{red} {green} {blue}");

    let env = TestEnv::with(scene(32, 24));
    assert!(codes(&env.ok("edit --white-balance 7000k"), "notes").contains(&"BALANCE_ASSUMED"));
    env.ok("edit --white-balance 5500 --as-shot 7000");
    assert!(distance(&env.current(), &scene(32, 24).into()) <= 2);
    env.fails("edit --white-balance 500K", 2);
    env.fails("edit --white-balance auto --as-shot 3200K", 2);
    assert!(
        env.fails("edit --temperature 3200", 2)["hint"].as_str().unwrap().ends_with("--white-balance 3200K")
    );
}

#[test]
fn a_fitted_band_stays_near_its_colour_where_no_trough_ends_it() {
    let yellow_green_to_orange = |x: u32, _| Rgb([(100 + x).min(200) as u8, (300 - x).min(200) as u8, 40]);
    let picture = RgbImage::from_fn(200, 4, yellow_green_to_orange);
    let result = TestEnv::new().apply(picture.clone(), "--hsl green:hue=-50 --band auto").into_rgb8();
    assert_ne!(result[(0, 0)], picture[(0, 0)]);
    assert_eq!(result[(190, 0)], picture[(190, 0)]);
}
