//! Denoising, local contrast, effects, hiding and healing.

use image::{DynamicImage, GenericImageView, ImageBuffer, Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::{TestEnv, codes, distance, logo, scene};

/// Left, top, width and height.
type Area = [u32; 4];

fn applied(picture: &RgbImage, operations: &str) -> RgbImage {
    TestEnv::new().apply(picture.clone(), operations).to_rgb8()
}

fn grey(width: u32, height: u32, level: impl Fn(u32, u32) -> u8) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| Rgb([level(x, y); 3]))
}

/// `picture` with even noise of up to `most` levels, different in each channel.
fn noisy(mut picture: RgbImage, most: i8) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(3);
    picture.iter_mut().for_each(|level| *level = level.saturating_add_signed(random.i8(-most..=most)));
    picture
}

/// The mean and standard deviation of `value` over an area.
fn measure(picture: &RgbImage, [x, y, width, height]: Area, value: fn([f64; 3]) -> f64) -> (f64, f64) {
    let values: Vec<f64> =
        picture.view(x, y, width, height).pixels().map(|(.., pixel)| value(pixel.0.map(f64::from))).collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt())
}

fn green(picture: &RgbImage, area: Area) -> (f64, f64) {
    measure(picture, area, |[_, green, _]| green)
}

fn mean_error(a: &RgbImage, b: &RgbImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn denoise_removes_luma_and_colour_noise_and_keeps_an_edge() {
    let before = noisy(grey(96, 64, |x, _| if x < 48 { 70 } else { 170 }), 20);
    let after = applied(&before, "--denoise");
    let plain = [4, 4, 36, 56];
    assert!(green(&after, plain).1 < green(&before, plain).1 / 3.0);
    let colour = |picture| measure(picture, plain, |[red, _, blue]| red - blue).1;
    assert!(colour(&after) < colour(&before) / 6.0);
    for (x, level) in [(47, 70.0), (48, 170.0)] {
        assert!((green(&after, [x, 0, 1, 64]).0 - level).abs() < 5.0, "column {x}");
    }
}

#[test]
fn denoise_keeps_fine_lines_in_a_clean_picture() {
    let page = grey(64, 64, |x, y| if x % 7 == 0 || y % 9 == 0 { 150 } else { 220 });
    assert!(distance(&applied(&page, "--denoise").into(), &page.into()) <= 1);
}

#[test]
fn denoise_shows_no_seam_between_tiles_or_strips() {
    // The pattern repeats, so the result has to, wherever the work is divided.
    let cell = noisy(grey(20, 20, |_, _| 128), 15);
    let after = applied(&RgbImage::from_fn(280, 280, |x, y| cell[(x % 20, y % 20)]), "--denoise 80");
    for (x, y) in (20..260).flat_map(|x| (20..260).map(move |y| (x, y))) {
        assert_eq!(after[(x, y)], after[(20 + x % 20, 20 + y % 20)], "at {x},{y}");
    }
}

#[test]
fn clarity_changes_texture_and_makes_no_halo() {
    let texture = grey(160, 80, |x, y| 118 + 20 * ((x / 3 + y / 3) % 2) as u8);
    let all = [0, 0, 160, 80];
    assert!(green(&applied(&texture, "--clarity 60"), all).1 > 14.0);
    assert!(green(&applied(&texture, "--clarity -60"), all).1 < 8.0);
    let edge = grey(160, 80, |x, _| if x < 80 { 60 } else { 190 });
    assert!(distance(&applied(&edge, "--clarity 100").into(), &edge.into()) <= 2);
}

#[test]
fn dehaze_brings_a_veiled_picture_nearer_the_clear_one() {
    let clear = scene(200, 150);
    let mut hazy = clear.clone();
    hazy.iter_mut().for_each(|level| *level = *level / 2 + 110);
    assert!(mean_error(&applied(&hazy, "--dehaze 70"), &clear) < mean_error(&hazy, &clear) * 0.7);
    assert!(mean_error(&applied(&clear, "--dehaze -80"), &hazy) < mean_error(&clear, &hazy) * 0.3);
}

#[test]
fn vignette_keeps_the_middle_and_the_hue() {
    let flat = RgbImage::from_pixel(120, 80, Rgb([200, 100, 50]));
    let after = applied(&flat, "--vignette 60");
    assert_eq!(after[(60, 40)], flat[(60, 40)]);
    for corner in [(0, 0), (119, 0), (0, 79), (119, 79)] {
        let [red, green, blue] = after[corner].0;
        assert!((90..102).contains(&red) && red.abs_diff(2 * green) <= 2 && red.abs_diff(4 * blue) <= 4);
    }
    assert!(applied(&flat, "--vignette -60")[(0, 0)][1] > 160);
    assert_eq!(applied(&flat, "--vignette 60 --at 0,0")[(0, 0)], flat[(0, 0)]);
}

#[test]
fn grain_is_colourless_even_and_repeatable() {
    let flat = grey(128, 128, |_, _| 128);
    let after = applied(&flat, "--grain 50");
    let (mean, deviation) = green(&after, [0, 0, 128, 128]);
    assert!((mean - 128.0).abs() < 0.6 && (9.0..11.5).contains(&deviation), "{mean} {deviation}");
    assert!(after.pixels().all(|pixel| pixel[0] == pixel[2]));
    assert_ne!(after, applied(&flat, "--grain 50 --seed 2"));
    let env = TestEnv::with(flat);
    env.ok("edit --grain 50");
    assert_eq!(env.current().to_rgb8(), after);
}

#[test]
fn pixelate_fills_blocks_from_the_regions_corner_with_their_means() {
    let before = scene(60, 50);
    let after = applied(&before, "--pixelate 8 --in 20x16+13+21");
    for block in [[13, 21, 8, 8], [21, 29, 8, 8], [29, 21, 4, 8]] {
        assert_eq!(green(&after, block).1, 0.0);
        assert!((green(&after, block).0 - green(&before, block).0).abs() <= 0.5);
    }
    assert_eq!((after[(12, 21)], after[(33, 21)]), (before[(12, 21)], before[(33, 21)]));
}

#[test]
fn a_redacted_file_does_not_depend_on_the_secret() {
    let env = TestEnv::new();
    env.put(
        "soft.png",
        grey(40, 30, |x, y| if (5..25).contains(&x) && (5..20).contains(&y) { 60 } else { 0 }),
    );
    for operations in [
        "--redact 20x15+5+5",
        "--redact --in 20x15+5+5",
        "--redact --in 20x15+5+5 --feather 6",
        "--redact mask:soft.png",
        "--redact --in mask:soft.png",
    ] {
        let [first, second] = [[255, 0, 0, 255], [9, 200, 90, 40]].map(|secret| {
            let hidden = |x, y| (5..25).contains(&x) && (5..20).contains(&y);
            let picture = RgbaImage::from_fn(40, 30, |x, y| {
                Rgba(if hidden(x, y) { secret } else { [99, 99, 99, 200] })
            });
            let after = env.apply(picture, operations).to_rgba8();
            assert_eq!(
                (after[(5, 5)].0, after[(39, 29)].0),
                ([0, 0, 0, 255], [99, 99, 99, 200]),
                "{operations}"
            );
            env.read("out.png")
        });
        assert!(first == second, "{operations}");
    }
}

#[test]
fn redact_says_that_the_original_stays_and_refuses_to_be_faint() {
    let env = TestEnv::with(scene(40, 30));
    assert!(codes(&env.ok("edit --redact 9x9+0+0"), "notes").contains(&"ORIGINAL_KEPT"));
    for operations in
        ["", "9x9+0+0 --strength 99", "9x9+0+0 --color 00000080", "9x9+0+0 --in 5x5+0+0", "9x9+90+0"]
    {
        env.fails(&format!("edit --redact {operations}"), 2);
    }
}

#[test]
fn heal_restores_shading_and_texture_and_touches_nothing_else() {
    let clean = noisy(grey(120, 100, |x, y| 60 + x as u8 + y as u8 / 4), 10);
    let mut flawed = clean.clone();
    (53..67).for_each(|x| (43..57).for_each(|y| flawed[(x, y)] = Rgb([255, 0, 0])));
    for spot in ["60,50,11", "18x18+51+41", "--in ellipse:24x24+48+38"] {
        let after = applied(&flawed, &format!("--heal {spot}"));
        let middle = [53, 43, 14, 14];
        assert!((green(&after, middle).0 - green(&clean, middle).0).abs() < 4.0, "{spot}");
        let speckle = |picture| measure(picture, middle, |[red, green, _]| red - green).1;
        assert!((0.7..1.3).contains(&(speckle(&after) / speckle(&clean))), "{spot}");
        let outside = |&(x, y, _): &(u32, u32, _)| x.abs_diff(60) > 12 || y.abs_diff(50) > 12;
        assert!(
            after.enumerate_pixels().filter(outside).all(|(x, y, pixel)| *pixel == clean[(x, y)]),
            "{spot}"
        );
    }
}

#[test]
fn heal_carries_an_edge_through_and_treats_each_speck_apart() {
    let clean = grey(120, 80, |_, y| if y < 40 { 200 } else { 60 });
    let mut flawed = clean.clone();
    for (left, top) in [(20, 36), (80, 10), (0, 72)] {
        (left..left + 8).for_each(|x| (top..top + 8).for_each(|y| flawed[(x, y)] = Rgb([255, 0, 0])));
    }
    assert!(distance(&applied(&flawed, "--heal --in color:red").into(), &clean.into()) <= 2);
}

#[test]
fn hidden_colour_never_shows() {
    let mut other = logo(64);
    other.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [255, 0, 255, 0]);
    let env = TestEnv::new();
    for operations in ["--clarity 100", "--dehaze 100", "--denoise 100", "--pixelate 9", "--heal 8,32,6"] {
        let [a, b] = [logo(64), other.clone()].map(|picture| env.apply(picture, operations).to_rgba8());
        assert!(a.pixels().zip(b.pixels()).all(|(a, b)| a == b || a[3] == 0 && b[3] == 0), "{operations}");
    }
}

#[test]
fn sixteen_bits_and_alpha_survive() {
    let ramp = ImageBuffer::from_fn(400, 8, |x, _| Rgba([30_000 + x as u16, 30_000, 20_000, 40_001]));
    for operations in
        ["--clarity", "--dehaze", "--denoise", "--vignette", "--grain", "--pixelate 2", "--heal 9,4,2"]
    {
        let DynamicImage::ImageRgba16(after) = TestEnv::new().apply(ramp.clone(), operations) else {
            panic!("{operations} changed the layout");
        };
        let levels: std::collections::HashSet<u16> = after.pixels().map(|pixel| pixel[0]).collect();
        assert!(levels.len() >= 200 && after.pixels().all(|pixel| pixel[3] == 40_001), "{operations}");
    }
}

#[test]
fn a_fraction_is_pointed_to_its_percentage() {
    let error = TestEnv::with(scene(8, 8)).fails("edit --dehaze 0.4", 2);
    assert!(error["hint"].as_str().unwrap().ends_with("image edit --dehaze 40"), "{error}");
}

#[test]
fn a_blurred_background_takes_no_colour_from_the_subject() {
    if !crate::ai::has_models() {
        return;
    }
    let from_centre = |x: u32, y: u32| (x as f32 - 160.0).hypot(y as f32 - 120.0);
    let ball = RgbImage::from_fn(320, 240, |x, y| {
        Rgb(if from_centre(x, y) < 70.0 { [240, 30, 30] } else { [90, 160 + (x % 2 * 20) as u8, 110] })
    });
    for (x, y, pixel) in applied(&ball, "--blur 8 --in background").enumerate_pixels() {
        match from_centre(x, y) {
            ..60.0 => assert_eq!(pixel.0, [240, 30, 30], "at {x},{y}"),
            74.0..100.0 => assert!(pixel[0] < 96 && pixel[1].abs_diff(170) < 6, "{pixel:?} at {x},{y}"),
            _ => {}
        }
    }
}

#[test]
fn a_redacted_colour_must_be_there_at_first_but_may_leave_a_replay() {
    let env = TestEnv::with(RgbImage::from_fn(8, 8, |x, _| Rgb([255 * u8::from(x < 4), 0, 0])));
    assert_eq!(env.fails("edit --redact color:blue", 2)["code"], "INVALID_VALUE");
    env.ok("edit --contrast 1");
    env.ok("edit --redact color:red");
    assert!(codes(&env.ok("revise 1 --grayscale"), "warnings").contains(&"NOTHING_HIDDEN"));
}
