//! `--auto` and `--target`.

use image::{Rgb, RgbImage};

use super::{blocks, number};
use crate::harness::{TestEnv, codes, distance, scene};

#[test]
fn targets_are_reached_within_a_point_without_clipping() {
    let env = TestEnv::with(scene(160, 120));
    let goals: [&[(&str, f64)]; 6] = [
        &[("brightness", 70.0)],
        &[("brightness", 20.0)],
        &[("contrast", 15.0)],
        &[("saturation", 8.0)],
        &[("brightness", 45.0), ("contrast", 65.0)],
        &[("brightness", 55.0), ("contrast", 35.0), ("saturation", 40.0)],
    ];
    for goal in goals {
        let typed: Vec<String> = goal.iter().map(|(stat, value)| format!("{stat}={value}")).collect();
        let answer = env.ok(&format!("edit --target {}", typed.join(",")));
        for (stat, value) in goal {
            assert!((number(&answer["stats"][stat]) - value).abs() < 1.0, "{answer:#}");
        }
        assert!(number(&answer["stats"]["clipped_highlights"]) < 1.0, "{answer:#}");
        env.ok("undo");
    }
}

#[test]
fn a_richer_target_fills_no_more_channels() {
    let env = TestEnv::with(scene(160, 120));
    let before = env.ok("show")["stats"].clone();
    let wanted = number(&before["saturation"]).round() + 6.0;
    let after = env.ok(&format!("edit --target saturation={wanted}"))["stats"].clone();
    assert!((number(&after["saturation"]) - wanted).abs() < 1.0, "{after:#}");
    assert!(number(&after["clipped_channels"]) < number(&before["clipped_channels"]) + 0.5, "{after:#}");
}

#[test]
fn a_target_holds_after_clipping_and_within_a_region() {
    let env = TestEnv::with(scene(160, 120));
    env.ok("edit --exposure 2");
    assert!((number(&env.ok("edit --target brightness=50")["stats"]["brightness"]) - 50.0).abs() < 1.0);
    let answer = env.ok("edit --target brightness=30 --in 80x60+0+60");
    assert!((number(&answer["region"]["stats"]["brightness"]) - 30.0).abs() < 1.0, "{answer:#}");
}

#[test]
fn a_target_out_of_reach_says_so() {
    let env = TestEnv::with(RgbImage::from_pixel(40, 30, Rgb([100; 3])));
    let answer = env.ok("edit --target brightness=60,saturation=30");
    assert!(codes(&answer, "warnings").contains(&"TARGET_OUT_OF_REACH"));
    assert!((number(&answer["stats"]["brightness"]) - 60.0).abs() < 1.0);
    for value in ["brightness=101", "hue=3", "55", "contrast=4,contrast=5"] {
        env.fails(&format!("edit --target {value}"), 2);
    }
}

#[test]
fn auto_prints_ordinary_operations_that_give_the_same_pixels() {
    let dark = TestEnv::new().apply(blocks(), "--exposure -2");
    let env = TestEnv::with(dark.clone());
    let chosen = env.ok("edit --auto")["resolved"].as_str().unwrap().to_string();
    assert!(chosen.starts_with("--exposure "), "{chosen}");
    assert_eq!(distance(&env.current(), &env.apply(dark, &chosen)), 0);
    assert!(distance(&env.current(), &blocks().into()) < 12);
}
