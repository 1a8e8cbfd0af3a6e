//! `check` and `diff`.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;

use super::{blocks, number, output};
use crate::harness::{Studio, codes};

#[test]
fn rules_become_an_exit_status() {
    let studio = Studio::with(RgbImage::from_pixel(80, 60, Rgb([128; 3])));
    studio
        .ok("check 'brightness>=50.2' brightness=50 brightness=50..60 width=..80 size=80x60 'height != 61'");
    studio.ok("check --file photo.png format=PNG format!=jpg 'bytes<0.2MB' bytes=10..");
    for rule in ["'width>80'", "'height<60'", "brightness=50.0", "size=60x80", "--file photo.png bytes=..10B"]
    {
        let (status, answer) = studio.json(&format!("check contrast=0 {rule}"));
        assert_eq!(
            (status, &answer["results"][0]["ok"], &answer["results"][1]["ok"]),
            (4, &json!(true), &json!(false))
        );
    }
    for rule in
        ["", "brightness", "brigtness=5", "width=9..1", "width=..", "width=nan", "'format>png'", "bytes=5"]
    {
        studio.fails(&format!("check {rule}"), 2);
    }
}

#[test]
fn a_broken_rule_comes_with_the_edit_that_meets_it() {
    let (studio, rules) = (Studio::with(blocks()), "check 'brightness>=60' contrast=30..40");
    let error = studio.fails(rules, 4);
    studio.shell_ok(error["hint"].as_str().unwrap().split_once(": ").unwrap().1);
    studio.ok(rules);
}

#[test]
fn diff_counts_and_places_the_changes() {
    let studio = Studio::new();
    let patched = |x, y| (10..30).contains(&x) && (60..70).contains(&y);
    studio.put("a.png", RgbImage::from_pixel(100, 100, Rgb([100; 3])));
    studio.put("b.png", RgbImage::from_fn(100, 100, |x, y| Rgb([if patched(x, y) { 110 } else { 100 }; 3])));
    let answer = studio.ok("diff a.png b.png");
    assert_eq!(
        (&answer["changed_percent"], &answer["changed_box"]["box"]),
        (&json!(2.0), &json!("20x10+10+60"))
    );
    // The mean squared error is 2.
    assert_eq!(answer["psnr"], 45.12);
    assert!((0.97..0.999).contains(&number(&answer["ssim"])));
    let map = output(&answer);
    assert!(map[(20, 65)][0] > 200 && map[(80, 20)][0] < 60);
    assert_eq!(studio.ok("diff a.png b.png --tolerance 10")["changed_pixels"], 0);
}

#[test]
fn diff_takes_steps_and_ignores_hidden_colour() {
    let studio = Studio::with(blocks());
    studio.ok("edit --invert --in 40x30+5+7");
    assert_eq!(studio.ok("diff 0 1")["changed_box"]["box"], "40x30+5+7");
    assert_eq!(studio.ok("diff photo.png 0")["identical"], true);
    studio.fails("diff 0 9", 2);
    studio.ok("edit --resize 50%");
    assert_eq!(codes(&studio.ok("diff"), "warnings"), ["SIZE_MISMATCH"]);
    studio.ok("edit --crop 1:1");
    assert_eq!(studio.fails("diff", 1)["code"], "SIZE_MISMATCH");
    studio.put("a.png", RgbaImage::from_pixel(3, 3, Rgba([9, 9, 9, 0])));
    studio.put("b.png", RgbaImage::new(3, 3));
    assert_eq!(studio.ok("diff a.png b.png")["identical"], true);
}

#[test]
fn closing_the_session_removes_a_heat_map_of_two_files() {
    let studio = Studio::with(blocks());
    studio.ok("edit --redact 20x20+0+0");
    studio.ok("save -o safe.png");
    let map = std::path::PathBuf::from(studio.ok("diff safe.png photo.png")["output"].as_str().unwrap());
    assert!(map.exists());
    studio.ok("close");
    assert!(!map.exists());
    studio.ok("diff safe.png photo.png");
}

#[test]
fn a_resolution_is_confirmed_when_saved_and_can_be_checked() {
    let studio = Studio::with(blocks());
    for name in ["print.png", "print.jpg"] {
        let said = studio.text(&format!("save -o {name} --dpi 300"));
        assert!(said.contains("300 dpi, prints at 1.2x0.9 in or 3x2.3 cm"), "{said}");
        studio.ok(&format!("check --file {name} dpi=300 'dpi>=300'"));
        studio.fails(&format!("check --file {name} dpi=72"), 4);
    }
    studio.fails("check --file photo.png dpi=300", 4);
    studio.fails("check dpi=300", 2);
}
