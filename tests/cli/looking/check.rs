//! `check` and `diff`.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;

use super::{blocks, number, output};
use crate::harness::{TestEnv, codes};

#[test]
fn rules_become_an_exit_status() {
    let env = TestEnv::with(RgbImage::from_pixel(80, 60, Rgb([128; 3])));
    env.ok("check 'brightness>=50.2' brightness=50 brightness=50..60 width=..80 size=80x60 'height != 61'");
    env.ok("check --file photo.png format=PNG format!=jpg 'bytes<0.2MB' bytes=10..");
    for rule in ["'width>80'", "'height<60'", "brightness=50.0", "size=60x80", "--file photo.png bytes=..10B"]
    {
        let (status, answer) = env.json(&format!("check contrast=0 {rule}"));
        assert_eq!(
            (status, &answer["results"][0]["ok"], &answer["results"][1]["ok"]),
            (4, &json!(true), &json!(false))
        );
    }
    for rule in
        ["", "brightness", "brigtness=5", "width=9..1", "width=..", "width=nan", "'format>png'", "bytes=5"]
    {
        env.fails(&format!("check {rule}"), 2);
    }
}

#[test]
fn a_broken_rule_comes_with_the_edit_that_meets_it() {
    let env = TestEnv::with(blocks());
    let rules = "check 'brightness>=60' contrast=30..40";
    let error = env.fails(rules, 4);
    env.shell_ok(error["hint"].as_str().unwrap().split_once(": ").unwrap().1);
    env.ok(rules);
}

#[test]
fn diff_counts_and_places_the_changes() {
    let env = TestEnv::new();
    let patched = |x, y| (10..30).contains(&x) && (60..70).contains(&y);
    env.put("a.png", RgbImage::from_pixel(100, 100, Rgb([100; 3])));
    env.put("b.png", RgbImage::from_fn(100, 100, |x, y| Rgb([if patched(x, y) { 110 } else { 100 }; 3])));
    let answer = env.ok("diff a.png b.png");
    assert_eq!(
        (&answer["changed_percent"], &answer["changed_box"]["box"]),
        (&json!(2.0), &json!("20x10+10+60"))
    );
    // The mean squared error is 2.
    assert_eq!(answer["psnr"], 45.12);
    assert!((0.97..0.999).contains(&number(&answer["ssim"])));
    let map = output(&answer);
    assert!(map[(20, 65)][0] > 200 && map[(80, 20)][0] < 60);
    assert_eq!(env.ok("diff a.png b.png --tolerance 10")["changed_pixels"], 0);
}

#[test]
fn diff_takes_steps_and_ignores_hidden_colour() {
    let env = TestEnv::with(blocks());
    env.ok("edit --invert --in 40x30+5+7");
    assert_eq!(env.ok("diff 0 1")["changed_box"]["box"], "40x30+5+7");
    assert_eq!(env.ok("diff photo.png 0")["identical"], true);
    env.fails("diff 0 9", 2);
    env.ok("edit --resize 50%");
    assert_eq!(codes(&env.ok("diff"), "warnings"), ["SIZE_MISMATCH"]);
    env.ok("edit --crop 1:1");
    assert_eq!(env.fails("diff", 1)["code"], "SIZE_MISMATCH");
    env.put("a.png", RgbaImage::from_pixel(3, 3, Rgba([9, 9, 9, 0])));
    env.put("b.png", RgbaImage::new(3, 3));
    assert_eq!(env.ok("diff a.png b.png")["identical"], true);
}

#[test]
fn closing_the_session_removes_a_heat_map_of_two_files() {
    let env = TestEnv::with(blocks());
    env.ok("edit --redact 20x20+0+0");
    env.ok("save -o safe.png");
    let map = std::path::PathBuf::from(env.ok("diff safe.png photo.png")["output"].as_str().unwrap());
    assert!(map.exists());
    env.ok("close");
    assert!(!map.exists());
    env.ok("diff safe.png photo.png");
}

#[test]
fn a_resolution_is_confirmed_when_saved_and_can_be_checked() {
    let env = TestEnv::with(blocks());
    for name in ["print.png", "print.jpg"] {
        let said = env.text(&format!("save -o {name} --dpi 300"));
        assert!(said.contains("300 dpi, prints at 1.2x0.9 in or 3x2.3 cm"), "{said}");
        env.ok(&format!("check --file {name} dpi=300 'dpi>=300'"));
        env.fails(&format!("check --file {name} dpi=72"), 4);
    }
    env.fails("check --file photo.png dpi=300", 4);
    env.fails("check dpi=300", 2);
}
