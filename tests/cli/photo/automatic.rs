//! Fixes that do no harm.

use image::{Rgb, RgbImage};

use super::{hue, spread};
use crate::harness::{TestEnv, codes, distance, scene};

#[test]
fn darkening_a_clipped_sky_keeps_its_hues_and_its_sun() {
    let colours = [[190, 205, 255], [215, 240, 255], [255, 235, 170], [128; 3], [255; 3]];
    let sky = RgbImage::from_fn(5, 1, |x, _| Rgb(colours[x as usize]));
    let result = TestEnv::new().apply(sky.clone(), "--exposure -1.1 --keep-white").to_rgb8();
    for x in 0..3 {
        assert!((hue(result[(x, 0)]) - hue(sky[(x, 0)])).abs() < 2.0, "{:?}", result[(x, 0)]);
    }
    assert_eq!([result[(3, 0)].0, result[(4, 0)].0], [[89; 3], [235; 3]]);
}

#[test]
fn balancing_leaves_a_clipped_highlight_white() {
    let picture = RgbImage::from_fn(2, 1, |x, _| Rgb([[255; 3], [200, 160, 130]][x as usize]));
    let [plain, kept] = ["", "--keep-white"].map(|setting| {
        TestEnv::new().apply(picture.clone(), &format!("--white-balance 0.8,1,1.4 {setting}")).to_rgb8()
    });
    assert_eq!([plain[(0, 0)].0, kept[(0, 0)].0], [[231, 255, 255], [255; 3]]);
    assert_eq!(plain[(1, 0)], kept[(1, 0)]);
}

#[test]
fn the_crop_for_flat_art_keeps_its_palest_shape() {
    let art = RgbImage::from_fn(200, 200, |x, y| match (x, y) {
        (80..110, 80..120) if (x + y) > 170 && x + 40 > y => Rgb([20, 60, 160]),
        (110..130, 90..100) => Rgb([248, 248, 250]),
        _ => Rgb([255; 3]),
    });
    assert_eq!(TestEnv::with(art).ok("analyze")["findings"][0]["operations"], "--crop 50x40+80+80");
}

#[test]
fn noise_that_demosaicing_has_smeared_is_found() {
    let mut random = fastrand::Rng::with_seed(1);
    let mosaic =
        RgbImage::from_fn(96, 96, |x, _| Rgb([0; 3].map(|_: u8| 10 + 2 * x as u8 + random.u8(..40))));
    let smeared = image::imageops::resize(&mosaic, 192, 192, image::imageops::Triangle);
    let answer = TestEnv::with(smeared).ok("analyze");
    assert!(codes(&answer, "findings").contains(&"NOISY"), "{answer:#}");
}

#[test]
fn variations_lean_each_way_and_their_commands_run() {
    let env = TestEnv::with(RgbImage::from_pixel(16, 12, Rgb([120; 3])));
    let answer = env.ok("try --variations");
    type Test = fn([u8; 3]) -> bool;
    let leans: [(&str, Test); 6] = [
        ("warmer", |[red, _, blue]| red > blue + 8),
        ("cooler", |[red, _, blue]| blue > red + 8),
        ("greener", |[red, green, _]| green > red + 4),
        ("more magenta", |[red, green, _]| red > green + 4),
        ("lighter", |[red, ..]| red > 130),
        ("darker", |[red, ..]| red < 110),
    ];
    for (index, (name, leans)) in leans.into_iter().enumerate() {
        assert_eq!(answer["candidates"][index]["name"], name);
        env.shell_ok(answer["candidates"][index]["command"].as_str().unwrap());
        assert!(leans(env.current().to_rgb8()[(0, 0)].0), "{name}");
        env.ok("undo");
    }
    env.fails("try", 2);
}

#[test]
fn a_pink_shirt_does_not_get_skin_turned_yellow() {
    let mut random = fastrand::Rng::with_seed(4);
    let portrait = RgbImage::from_fn(90, 120, |x, y| {
        let colour = match (x, y) {
            (25..65, 15..65) => [215.0, 170.0, 155.0],
            (_, 75..) => [235.0, 135.0, 190.0],
            _ => [20.0, 85.0, 65.0],
        };
        let shade = 0.75 + 0.25 * (x as f32 / 7.0).sin().abs() + 0.05 * random.f32();
        Rgb(colour.map(|level: f32| (level * shade) as u8))
    });
    let skin = TestEnv::new().apply(portrait.clone(), "--auto").to_rgb8()[(45, 40)];
    assert!((hue(skin) - hue(portrait[(45, 40)])).abs() < 6.0, "{skin:?}");
}

#[test]
fn a_landscape_with_no_grey_in_it_keeps_its_colours() {
    let env = TestEnv::new();
    for width in [128, 320, 640] {
        let good = scene(width, width / 4 * 3);
        assert!(distance(&env.apply(good.clone(), "--white-balance auto"), &good.clone().into()) <= 3);
        let answer = TestEnv::with(env.apply(good, "--exposure -2")).ok("analyze");
        assert_eq!(codes(&answer, "findings"), ["UNDEREXPOSED"]);
        assert!(!codes(&answer, "notes").contains(&"POSSIBLE_CAST"), "{answer:#}");
    }
}

#[test]
fn a_sunset_keeps_its_colour_and_its_silhouette() {
    let sunset = RgbImage::from_fn(360, 240, |x, y| {
        let skyline = 170.0 + 9.0 * (x as f32 / 31.0).sin() + 4.0 * (x as f32 / 7.0).cos();
        let low = y as f32 / 170.0;
        let glow = (-(x as f32 - 220.0).hypot(y as f32 - 140.0) / 40.0).exp();
        let sky = [170.0 + 80.0 * low, 110.0 + 50.0 * low, 90.0 - 50.0 * low];
        Rgb(if y as f32 > skyline { [3, 1, 1] } else { sky.map(|level| (level + 230.0 * glow) as u8) })
    });
    assert!(distance(&TestEnv::new().apply(sunset.clone(), "--auto"), &sunset.into()) <= 1);
}

#[test]
fn restoring_contrast_keeps_a_dark_picture_dark() {
    let env = TestEnv::new();
    let good = env.apply(scene(160, 120), "--exposure -0.4");
    let restored = env.apply(env.apply(good.clone(), "--contrast -50"), "--auto");
    let [good, restored] = [good, restored].map(|picture| spread(&picture.to_rgb8(), [0, 0, 160, 120]));
    assert!((good[0] - restored[0]).abs() < 6.0 && restored[1] > 0.95 * good[1], "{good:?} {restored:?}");
}

#[test]
fn a_screenshot_in_a_tinted_theme_is_left_alone() {
    let shot = RgbImage::from_fn(400, 300, |x, y| {
        let is_letter = y % 14 < 8 && x % 7 < 2 && x < 300;
        let ink = (y / 14 * 4) as u8;
        Rgb(if is_letter { [40 + ink; 3] } else { [240, 220, 180] })
    });
    let env = TestEnv::with(shot.clone());
    assert!(!env.ok("analyze")["findings"].to_string().contains("COLOR_CAST"));
    env.ok("edit --auto");
    assert_eq!(env.current().into_rgb8(), shot);

    env.ok("edit --contrast -60");
    assert!(env.ok("analyze")["findings"].to_string().contains("LOW_CONTRAST"), "a faded scan is mended");
}

#[test]
fn a_sprite_s_slope_is_no_tilt() {
    let ramp = |x: u32, y: u32| image::Rgba(if y * 12 > 400 + x { [90, 60, 30, 255] } else { [0; 4] });
    let answer = TestEnv::with(image::RgbaImage::from_fn(96, 72, ramp)).ok("analyze");
    assert!(!answer["findings"].to_string().contains("TILTED"), "{answer}");
}
