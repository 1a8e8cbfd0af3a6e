//! Tone and colour operations. Expected values come from published formulas, worked here in `f64`.

mod colours;
mod lut;
mod scans;
mod tones;

use image::{Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::TestEnv;

/// A row of `colours` after `operations`.
#[track_caller]
fn after(colours: &[[u8; 3]], operations: &str) -> Vec<[u8; 3]> {
    TestEnv::new().apply(row(colours), operations).to_rgb8().pixels().map(|pixel| pixel.0).collect()
}

fn row(colours: &[[u8; 3]]) -> RgbImage {
    RgbImage::from_fn(colours.len() as u32, 1, |x, _| Rgb(colours[x as usize]))
}

/// What each of the 256 greys becomes.
#[track_caller]
fn greys_after(operations: &str) -> Vec<[u8; 3]> {
    after(&(0..=255).map(|level| [level; 3]).collect::<Vec<_>>(), operations)
}

/// The same for operations that must keep grey grey.
#[track_caller]
fn levels_after(operations: &str) -> Vec<u8> {
    let greys = greys_after(operations);
    assert!(greys.iter().all(|&[red, green, blue]| red == green && green == blue), "{operations} tints grey");
    greys.iter().map(|grey| grey[0]).collect()
}

#[track_caller]
fn assert_near(got: [u8; 3], wanted: [u8; 3], levels: u8) {
    assert!((0..3).all(|c| got[c].abs_diff(wanted[c]) <= levels), "{got:?} is not {wanted:?}");
}

fn light(level: u8) -> f64 {
    let value = f64::from(level) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn level(light: f64) -> u8 {
    let value = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (value * 255.0).round() as u8
}

/// CIELAB under D65.
fn lab(colour: [u8; 3]) -> [f64; 3] {
    let [r, g, b] = colour.map(light);
    let xyz = [
        (0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505,
        0.2126 * r + 0.7152 * g + 0.0722 * b,
        (0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.089,
    ];
    let [x, y, z] = xyz.map(|t| if t > 0.008_856 { t.cbrt() } else { 7.787 * t + 16.0 / 116.0 });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

/// HSL's hue in degrees, of a colour whose red is its strongest channel.
fn warm_hue(colour: [u8; 3]) -> f64 {
    let [red, green, blue] = colour.map(f64::from);
    60.0 * (green - blue) / (red - green.min(blue))
}

#[test]
fn measuring_operations_ignore_what_is_hidden_and_keep_alpha() {
    let picture = |hidden: [u8; 3]| {
        RgbaImage::from_fn(48, 32, |x, y| {
            let [red, green, blue] = if x < 20 { hidden } else { [150 + y as u8 * 2, 90 + x as u8, 80] };
            Rgba([red, green, blue, if x < 20 { 0 } else { 255 - y as u8 }])
        })
    };
    let env = TestEnv::with_fixtures();
    for operation in [
        "--white-balance auto",
        "--threshold auto",
        "--threshold adaptive",
        "--even-light",
        "--match reference.jpg",
    ] {
        let [first, second] =
            [[0, 255, 0], [255; 3]].map(|hidden| env.apply(picture(hidden), operation).to_rgba8());
        for ((first, second), source) in first.pixels().zip(second.pixels()).zip(picture([0; 3]).pixels()) {
            assert_eq!(first[3], source[3], "{operation}");
            assert!(source[3] == 0 || first == second, "{operation}: {first:?} and {second:?}");
        }
    }
}

#[test]
fn sixteen_bit_steps_survive() {
    let ramp = image::ImageBuffer::from_fn(64, 1, |x, _| Rgb([30_000 + 8 * x as u16, 24_000, 20_000]));
    let env = TestEnv::with_fixtures();
    let operations = "--shadows 40|--highlights -40|--whites 20|--gamma 1.2|--curves contrast|--lab-levels 5%,95%|\
                      --temperature 20|--vibrance 30|--hue 5|--hsl red:s=20|--lut look.cube";
    for operation in operations.split('|') {
        let reds: Vec<u16> =
            env.apply(ramp.clone(), operation).to_rgb16().pixels().map(|pixel| pixel[0]).collect();
        assert!(
            reds.windows(2).all(|pair| (pair[0] + 1..pair[0] + 20).contains(&pair[1])),
            "{operation}: {reds:?}"
        );
    }
}

#[test]
fn neutral_values_add_no_step() {
    let env = TestEnv::with(row(&[[90, 120, 200]]));
    let neutral = "--shadows 0 --highlights 0 --gamma 1 --curves 0,0,128,128 --lab-levels 0%,100% --tint 0 \
                   --white-balance 1,1,1 --hue 360 --hsl red:0,0,0 --sepia 0";
    assert_eq!(env.ok(&format!("edit {neutral}"))["step"], 0);
}

#[test]
fn mistyped_values_are_refused_with_a_command_that_works() {
    let env = TestEnv::with(row(&[[90, 120, 200]]));
    for (typed, suggested) in [
        ("--curves '25,20 red:50,60'", "--curves '25%,20% red:50%,60%'"),
        ("--curves 10%,20%,30%", "--curves"),
        ("--curves '50%,40% 50%,60%'", "--curves"),
        ("--curves 128,300", "--curves"),
        ("--curves wavy", "--curves"),
        ("--threshold 128", "--threshold 50.2%"),
        ("--threshold 0.4", "--threshold 40%"),
        ("--threshold 50% --size 20", "--threshold adaptive --size 20"),
        ("--temperature 5500K", "--white-balance 5500K"),
        ("--sepia 0.8", "--sepia 80"),
        ("--hsl brown:s=10", "--hsl blue:"),
        ("--hsl blue:30", "--hsl blue:"),
        ("--hsl blue:s=101", "--hsl blue:"),
        ("--white-balance 1,0,1", "--white-balance auto"),
        ("--gamma 0", "--gamma 1.2"),
    ] {
        let error = env.fails(&format!("edit {typed}"), 2);
        let hint = error["hint"].as_str().unwrap().lines().next().unwrap();
        assert!(hint.contains(suggested), "{typed}: {hint}");
        env.shell_ok(&hint[hint.find("image edit").unwrap()..]);
    }
}
