//! Operations on colour.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, Rgb, RgbImage};

use super::{after, assert_near, lab, level, levels_after, light, row, warm_hue};
use crate::harness::{TestEnv, codes, distance, scene};

fn lit(colour: [u8; 3], lamp: [f64; 3]) -> [u8; 3] {
    std::array::from_fn(|c| level(light(colour[c]) * lamp[c]))
}

fn under(picture: &RgbImage, lamp: [f64; 3]) -> RgbImage {
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| Rgb(lit(picture[(x, y)].0, lamp)))
}

fn chroma(colour: [u8; 3]) -> f64 {
    f64::from(colour.iter().max().unwrap() - colour.iter().min().unwrap())
}

#[test]
fn temperature_and_tint_colour_grey_and_keep_its_lightness() {
    // In Lab, a runs towards magenta and b towards yellow.
    for (operation, axis, sign) in [
        ("--temperature 60", 2, 1.0),
        ("--temperature -60", 2, -1.0),
        ("--tint 60", 1, 1.0),
        ("--tint -60", 1, -1.0),
    ] {
        let got = lab(after(&[[128; 3]], operation)[0]);
        assert!(got[axis] * sign > 6.0 && (got[0] - lab([128; 3])[0]).abs() < 0.3, "{operation}: {got:?}");
    }
}

#[test]
fn white_balance_gains_act_on_linear_light() {
    assert_near(
        after(&[[100, 150, 200]], "--white-balance 1.5,1,0.6")[0],
        lit([100, 150, 200], [1.5, 1.0, 0.6]),
        0,
    );
}

#[test]
fn a_named_spot_becomes_grey_and_the_reported_gains_repeat_it() {
    let picture = row(&[[200, 30, 30], [170, 150, 110], [0; 3], [255, 240, 200]]);
    let env = TestEnv::with(picture.clone());
    let answer = env.ok("edit --white-balance 1,0");
    let grey = level(0.2126 * light(170) + 0.7152 * light(150) + 0.0722 * light(110));
    assert_near(env.current().to_rgb8()[(1, 0)].0, [grey; 3], 0);
    let gains = answer["notes"][0]["message"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(codes(&answer, "notes"), ["RESOLVED"]);
    assert_eq!(distance(&env.apply(picture, &format!("--white-balance {gains}")), &env.current()), 0);

    env.ok("undo");
    assert!(env.fails("edit --white-balance 2,0", 2)["message"].as_str().unwrap().contains("too dark"));
    assert!(env.fails("edit --white-balance 4,0", 2)["message"].as_str().unwrap().contains("4x1"));
    assert!(codes(&env.ok("edit --white-balance 3,0"), "warnings").contains(&"BLOWN_SPOT"));
}

#[test]
fn auto_white_balance_finds_the_lamp_and_not_the_lawn() {
    let mut random = fastrand::Rng::with_seed(3);
    let things: Vec<[u8; 3]> = (0..96)
        .map(|at| if at % 4 == 0 { [random.u8(90..210); 3] } else { [(); 3].map(|()| random.u8(40..200)) })
        .collect();
    let mut picture = RgbImage::from_fn(96, 160, |x, y| {
        Rgb(*things.get((y / 8 * 12 + x / 8) as usize).unwrap_or(&[70, 130, 50]))
    });
    picture.put_pixel(0, 0, Rgb([150; 3]));
    for lamp in [[1.0; 3], [1.25, 1.0, 0.6], [0.7, 1.0, 1.3]] {
        let grey = TestEnv::new().apply(under(&picture, lamp), "--white-balance auto").to_rgb8()[(0, 0)].0;
        assert!(chroma(grey) <= 5.0, "{lamp:?} left {grey:?}");
    }
}

#[test]
fn vibrance_favours_muted_colours_and_spares_skin() {
    let colours = [[130, 150, 180], [20, 90, 230], [180, 150, 130], [128; 3]];
    let got = after(&colours, "--vibrance 60");
    let [muted, vivid, skin] = [0, 1, 2].map(|at| chroma(got[at]) / chroma(colours[at]));
    assert!(muted > 1.4 && vivid < 1.1 && skin > 1.1 && skin < muted - 0.15, "{muted} {vivid} {skin}");
    assert!((warm_hue(got[2]) - warm_hue(colours[2])).abs() < 1.5);
    assert_eq!(got[3], [128; 3]);
}

#[test]
fn hue_turns_the_wheel() {
    let colours = [[255, 0, 0], [200, 120, 40], [77; 3]];
    assert_eq!(after(&colours, "--hue 120"), [[0, 255, 0], [40, 200, 120], [77; 3]]);
    assert_eq!(after(&colours, "--hue -60deg"), [[255, 0, 255], [200, 40, 120], [77; 3]]);
}

#[test]
fn hsl_changes_one_colour_alone() {
    let colours = [[100, 150, 220], [200, 40, 40], [70, 130, 50], [128; 3]];
    // The sky's luma is 144.
    assert_eq!(after(&colours, "--hsl blue:saturation=-100"), [[144; 3], colours[1], colours[2], colours[3]]);
    assert_eq!(after(&colours, "--hsl Reds:120,0,0"), [colours[0], [40, 200, 40], colours[2], colours[3]]);
    let darker = after(&colours, "--hsl green:l=-50");
    assert!(darker[2][1] < 115 && darker[3] == colours[3], "{darker:?}");
}

#[test]
fn grayscale_sepia_and_invert_give_known_values() {
    let colours = [[255, 0, 0], [0, 255, 0], [10, 100, 200]];
    assert_eq!(after(&colours, "--greyscale"), [[54; 3], [182; 3], [88; 3]]);
    assert_eq!(after(&colours, "--invert"), [[0, 255, 255], [255, 0, 255], [245, 155, 55]]);
    assert!(after(&colours, "--sepia").iter().all(|&[red, green, blue]| red > green && green > blue));
    assert_eq!(levels_after("--sepia --grayscale"), (0..=255).collect::<Vec<u8>>());
}

#[test]
fn match_reaches_the_reference_and_replays_without_it() {
    let mean = |picture: &RgbImage| {
        [0, 1, 2].map(|c| {
            picture.pixels().map(|pixel| lab(pixel.0)[c]).sum::<f64>() / picture.pixels().len() as f64
        })
    };
    let reference = under(&scene(90, 70), [0.7, 0.5, 0.3]);
    let env = TestEnv::with(scene(120, 80));
    env.put("reference.png", reference.clone());
    env.ok("edit --match photo.png");
    assert!(distance(&env.current(), &scene(120, 80).into()) <= 1);

    env.ok("undo");
    env.ok("edit --match reference.png");
    let matched = env.current();
    let got = mean(&matched.to_rgb8());
    let wanted = mean(&reference);
    assert!((0..3).all(|c| (got[c] - wanted[c]).abs() < 1.0), "{got:?} is not {wanted:?}");

    std::fs::remove_file(env.path("reference.png")).unwrap();
    env.ok("edit --exposure 1 --exposure -1");
    assert!(distance(&env.current(), &matched) <= 1);
    assert_eq!(env.fails("edit --match reference.png", 1)["code"], "FILE_NOT_FOUND");
}

#[test]
fn auto_white_balance_does_not_take_a_face_for_grey() {
    let mut random = fastrand::Rng::with_seed(4);
    let portrait = RgbImage::from_fn(60, 60, |x, y| {
        let colour = match (x, y) {
            (25..35, 10..24) => [215.0, 175.0, 160.0],
            (_, 42..) => [225.0, 125.0, 175.0],
            _ => [20.0, 95.0, 65.0],
        };
        let shade = 0.9 + 0.1 * random.f32();
        Rgb(colour.map(|level: f32| (level * shade) as u8))
    });
    let skin = TestEnv::new().apply(portrait, "--white-balance auto").to_rgb8()[(30, 17)].0;
    assert!(skin[0] > skin[1] + 20 && skin[0] > skin[2] + 20, "{skin:?}");
}

#[test]
fn grey_takes_the_same_colour_in_a_wide_gamut_picture() {
    let env = TestEnv::with_fixtures();
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    encoder.write_image(&[128; 3], 1, 1, ExtendedColorType::Rgb8).unwrap();
    env.write("wide.png", file);
    env.put("plain.png", row(&[[128; 3]]));
    for operation in ["--temperature 100", "--tint -100", "--sepia", "--match reference.jpg"] {
        let [wide, plain] = ["wide", "plain"].map(|name| {
            env.ok(&format!("open {name}.png --fresh --confirm"));
            env.ok(&format!("edit {operation}"))["stats"]["saturation"].as_f64().unwrap()
        });
        assert!(plain > 5.0 && (wide - plain).abs() < 1.0, "{operation}: {wide} and {plain}");
    }
}

#[test]
fn auto_white_balance_chooses_the_gains_that_analyze_suggests() {
    let greys = image::DynamicImage::from(scene(120, 80)).grayscale().to_rgb8();
    let env = TestEnv::with(under(&greys, [0.55, 0.8, 1.0]));
    let findings = env.ok("analyze")["findings"].clone();
    let cast = findings.as_array().unwrap().iter().find(|finding| finding["code"] == "COLOR_CAST").unwrap();
    let red_to_blue = |call: &serde_json::Value| {
        let gains = call.as_str().unwrap().rsplit(' ').next().unwrap().split(',');
        let gains: Vec<f64> = gains.map(|gain| gain.parse().unwrap()).collect();
        gains[0] / gains[2]
    };
    let chosen = red_to_blue(&env.ok("edit --white-balance auto")["resolved"]);
    assert!(
        chosen > 1.3 && (chosen / red_to_blue(&cast["operations"]) - 1.0).abs() < 0.03,
        "{chosen}, {cast}"
    );
}

#[test]
fn match_copies_a_warm_faded_look_and_says_how_near_it_came() {
    let env = TestEnv::with(scene(120, 80));
    let mut faded = scene(120, 80);
    for pixel in faded.pixels_mut() {
        pixel.0 = [(0, 45.0, 0.75), (1, 40.0, 0.68), (2, 42.0, 0.5)]
            .map(|(c, lift, gain)| (lift + gain * f32::from(pixel[c])) as u8);
    }
    env.put("faded.png", faded.clone());
    let answer = env.ok("edit --match faded.png");
    assert!(distance(&env.current(), &faded.into()) <= 4);
    let words = answer["notes"][0]["message"].as_str().unwrap().split([' ', ')']);
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    assert!(matches!(numbers[..], [after, before] if after < 1.0 && before > 8.0), "{numbers:?}");
}

#[test]
fn match_keeps_skin_from_turning_green_unless_the_scenes_are_alike() {
    let shaded = |left: [f32; 3], right: [f32; 3]| {
        RgbImage::from_fn(40, 40, |x, y| {
            Rgb(if x < 16 { left } else { right }.map(|level| (level * (0.6 + y as f32 / 100.0)) as u8))
        })
    };
    let portrait = shaded([225.0, 175.0, 150.0], [70.0, 70.0, 80.0]);
    let env = TestEnv::with(portrait.clone());
    let redness_of_skin = || lab(env.current().to_rgb8()[(8, 20)].0)[1];

    let mut meadow = shaded([190.0, 200.0, 150.0], [50.0, 90.0, 40.0]);
    image::imageops::replace(&mut meadow, &RgbImage::from_pixel(24, 16, Rgb([60, 80, 140])), 16, 0);
    env.put("meadow.png", meadow);
    assert!(codes(&env.ok("edit --match meadow.png"), "notes").contains(&"SKIN_SPARED"));
    assert!(redness_of_skin() > 8.0, "{}", redness_of_skin());

    env.ok("undo");
    env.put("cast.png", under(&portrait, [0.55, 1.0, 0.7]));
    assert!(!codes(&env.ok("edit --match cast.png"), "notes").contains(&"SKIN_SPARED"));
    assert!(redness_of_skin() < 0.0, "{}", redness_of_skin());
}
