//! `animate`, and `split --frames`.

use image::{GenericImageView, Rgb, RgbImage};

use super::gif::{crossing, frames};
use crate::harness::{TestEnv, codes, load, scene};

fn with_frames(frames: impl IntoIterator<Item = impl Into<image::DynamicImage>>) -> TestEnv {
    let env = TestEnv::new();
    std::fs::create_dir(env.path("in")).unwrap();
    (1..).zip(frames).for_each(|(number, frame)| env.put(&format!("in/frame_{number}.png"), frame));
    env
}

#[test]
fn frames_come_back_in_order_from_every_format() {
    let env = with_frames((1..=11).map(|number| RgbImage::from_pixel(6, 4, Rgb([number * 20, 0, 0]))));
    for name in ["out.gif", "out.webp --lossless", "out.png"] {
        let answer = env.ok(&format!("animate in -o {name}"));
        assert_eq!([&answer["frames"], &answer["milliseconds"]], [11, 1100]);
        let split =
            env.ok(&format!("split '{}' --frames -o frames --confirm", answer["path"].as_str().unwrap()));
        let reds = split["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|path| load(path.as_str().unwrap().as_ref()).get_pixel(1, 1)[0]);
        assert!(reds.eq((1..=11).map(|number| number * 20)), "{name}");
    }
}

#[test]
fn times_and_plays_follow_the_rules_of_browsers() {
    let env = with_frames((0..4).map(|number| RgbImage::from_pixel(6, 4, Rgb([number * 60, 0, 0]))));
    let delays = |flags: &str| {
        env.shell_ok(&format!(
            "image animate {flags} -o out.gif --confirm >/dev/null && identify -format '%T ' out.gif"
        ))
    };
    assert_eq!(delays("in"), "10 10 10 10 ");
    assert_eq!(delays("in --delay 0"), "2 2 2 2 ");
    assert_eq!(delays("in --delay 33.3"), "3 4 3 3 ");
    assert_eq!(delays("in --delay 500,50 --hold 2s --loop 3"), "50 5 5 200 ");
    // The file counts the repeats after the first play.
    assert!(env.read("out.gif").windows(15).any(|bytes| bytes == b"NETSCAPE2.0\x03\x01\x02\x00"));
    env.shell_ok("cp out.gif old.gif");
    assert_eq!(delays("old.gif in/frame_1.png --loop 1"), "50 5 5 200 10 ");
    assert!(!env.read("out.gif").windows(8).any(|bytes| bytes == b"NETSCAPE"));
}

#[test]
fn measuring_operations_suit_all_frames() {
    let frame = |number: u32| {
        RgbImage::from_fn(40, 20, |x, y| Rgb([if x / 5 == number && y / 5 == 1 { 0 } else { 255 }; 3]))
    };
    let env = with_frames((1..=4).map(frame));
    env.ok("animate in --trim -o out.gif");
    for frame in frames(&env, "out.gif") {
        assert_eq!((frame.dimensions(), frame.pixels().filter(|pixel| pixel[0] == 0).count()), ((20, 5), 25));
    }
}

#[test]
fn pictures_of_other_shapes_are_fitted_inside_the_first() {
    let env = with_frames([scene(40, 20), scene(20, 40)]);
    assert!(codes(&env.ok("animate in -o out.gif"), "notes").contains(&"FITTED_INSIDE"));
    let second = &frames(&env, "out.gif")[1];
    assert_eq!([second[(2, 10)][3], second[(20, 10)][3]], [0, 255]);
    assert!(!codes(&env.ok("animate in --cover 16x16 -o same.gif"), "notes").contains(&"FITTED_INSIDE"));
}

#[test]
fn a_cap_is_met_by_colours_then_size_then_frames() {
    let wide = crossing(1, 3).remove(0);
    let env = with_frames((0..8).map(|number| wide.crop_imm(number * 7, 0, 64, 64)));
    let full = env.ok("animate in -o full.gif")["bytes"].as_u64().unwrap();
    let mut given_up = Vec::new();
    for percent in [85, 19, 8] {
        let cap = full * percent / 100;
        let answer = env.ok(&format!("animate in --max-bytes {cap}B -o out.gif --confirm"));
        assert!(env.read("out.gif").len() as u64 <= cap);
        let note =
            answer["notes"].as_array().unwrap().iter().find(|note| note["code"] == "REDUCED_TO_FIT").unwrap();
        given_up
            .push(["colours", "size", "frames"].map(|word| note["message"].as_str().unwrap().contains(word)));
        let times = env.shell_ok("identify -format '%T ' out.gif");
        assert_eq!(times.split_whitespace().map(|time| time.parse::<u32>().unwrap()).sum::<u32>(), 80);
    }
    assert_eq!(given_up, [[true, false, false], [true, true, false], [true, true, true]]);
    assert_eq!(env.fails("animate in --max-bytes 100B -o tiny.gif", 1)["code"], "MAX_BYTES_EXCEEDED");
}
