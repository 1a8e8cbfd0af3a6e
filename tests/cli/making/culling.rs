//! `analyze` on many pictures.

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use serde_json::Value;

use crate::harness::{TestEnv, codes, scene};

fn name(path: &Value) -> &str {
    path.as_str().unwrap().rsplit(std::path::is_separator).next().unwrap()
}

#[test]
fn copies_and_bursts_are_grouped_with_the_best_first() {
    let env = TestEnv::new();
    std::fs::create_dir(env.path("shoot")).unwrap();
    let wide = scene(330, 240);
    let frame = |left: u32| imageops::crop_imm(&wide, left, 0, 320, 240).to_image();
    env.put_jpeg("shoot/1-soft.jpg", &imageops::blur(&frame(9), 2.5));
    env.put_jpeg("shoot/2-small.jpg", &imageops::resize(&frame(0), 160, 120, FilterType::Lanczos3));
    env.put_jpeg("shoot/3-best.jpg", &frame(0));
    env.put_jpeg("shoot/4-other.jpg", &imageops::rotate180(&frame(0)));
    let mut dark = frame(4);
    dark.iter_mut().for_each(|level| *level /= 4);
    env.put_jpeg("shoot/5-dark.jpg", &dark);
    let answer = env.ok("analyze shoot");
    let groups: Vec<Vec<&str>> = answer["duplicates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| group.as_array().unwrap().iter().map(name).collect())
        .collect();
    assert_eq!((groups.len(), groups[0].len(), groups[0][0]), (1, 4, "3-best.jpg"), "{groups:?}");
    assert!(!groups[0].contains(&"4-other.jpg"));
    let keepers: Vec<&str> = answer["keepers"].as_array().unwrap().iter().map(name).collect();
    assert_eq!(keepers, ["3-best.jpg", "4-other.jpg"]);
    let results = answer["results"].as_array().unwrap();
    assert!(
        codes(&results[0], "findings").contains(&"BLURRY")
            && !codes(&results[2], "findings").contains(&"BLURRY")
    );
    assert!(results[0]["sharpness"].as_f64().unwrap() * 2.0 < results[2]["sharpness"].as_f64().unwrap());
}

#[test]
fn the_text_stays_short_and_a_bad_file_is_named() {
    let env = TestEnv::new();
    for number in 0..40_u8 {
        env.put(&format!("{number}.png"), RgbImage::from_pixel(8, 8, Rgb([number / 2 * 12; 3])));
    }
    let text = env.text("analyze .");
    assert!(text.lines().count() < 16 && text.contains("20 groups"), "{text}");
    env.write("bad.png", "no picture");
    let (status, answer) = env.json("analyze 1.png bad.png");
    assert_eq!((status, &answer["results"][1]["error"]["code"]), (1, &"UNREADABLE_IMAGE".into()));
    env.fails("analyze 1.png 2.png --at 1,1", 2);
}
