//! The regions `text`, `text:` and `pattern:`.

use super::{draw, put_screenshots, sides, text};
use crate::ai::has_models;
use crate::harness::{TestEnv, codes, distance, scene};

#[test]
fn words_and_patterns_select_just_what_they_match() {
    if !has_models() {
        return;
    }
    let env = TestEnv::new();
    put_screenshots(&env);
    for (region, left) in [("'text:jane DOE,'", "jane@example.com"), (r"'pattern:\$\d+'", "INV-2041 is due:")]
    {
        env.ok(&format!("apply screenshot.png --redact --color white --in {region} -o out.png --confirm"));
        let answer = env.ok("ocr out.png");
        assert!(
            answer["text"].as_str().unwrap().lines().any(|line| line == left),
            "{region}: {}",
            answer["text"]
        );
    }
    env.ok("open screenshot.png");
    let [columns, rows] = sides(&env.ok("view --zoom text:Cancel")["shown"]["box"]);
    assert!(columns.contains(&122) && !columns.contains(&50) && rows.contains(&135) && !rows.contains(&90));
    let error = env.fails("edit --redact --in text:Canc", 1);
    assert!(error["code"] == "EMPTY_REGION" && error["hint"].to_string().contains("pattern:"), "{error:#}");
}

#[test]
fn boxes_arrows_and_crops_need_no_coordinates() {
    if !has_models() {
        return;
    }
    let env = TestEnv::new();
    put_screenshots(&env);
    for (mark, reach) in [("--box", 15), ("--arrow", 120)] {
        env.ok(&format!("apply screenshot.png {mark} text:Save -o marked.png --confirm"));
        let [columns, rows] = sides(&env.ok("diff screenshot.png marked.png")["changed_box"]["box"]);
        assert!(columns.start < 65 && columns.end < 55 + reach, "{mark}: {columns:?}");
        assert!(rows.end > 118 && rows.start + reach > 128, "{mark}: {rows:?}");
    }
    env.ok("apply screenshot.png --crop text:Cancel -o word.png");
    assert_eq!(env.ok("ocr word.png")["text"], "Cancel");
}

#[test]
fn removing_a_date_stamp_touches_little_but_its_strokes() {
    if !has_models() {
        return;
    }
    let env = TestEnv::new();
    let clean = scene(240, 120);
    env.put("clean.png", clean.clone());
    env.ok("apply clean.png --text '2019 07 14' --size 26 --color orange --at 40,85 -o stamped.png");
    env.ok("apply stamped.png --remove --in text -o mended.png");
    let change = env.ok("diff stamped.png mended.png");
    let [columns, rows] = sides(&change["changed_box"]["box"]);
    let share = change["changed_pixels"].as_f64().unwrap() / (columns.len() * rows.len()) as f64;
    assert!((0.2..0.7).contains(&share), "{share}");
    let mended = env.get("mended.png").to_rgb8();
    let is_orange = |pixel: &image::Rgb<u8>| pixel[0] > 170 && pixel[1] > 110 && pixel[2] < 50;
    assert!(!mended.pixels().any(is_orange));
    // The dark door of the house reaches into the box of the first word.
    assert_eq!(mended[(60, 80)], clean[(60, 80)]);
}

#[test]
fn a_replay_needs_no_model() {
    if !has_models() {
        return;
    }
    let mut env = TestEnv::new();
    draw(&env, "photo.png", [200, 70], &(text(10, 24, "Save or cancel") + &text(10, 54, "Then save")));
    env.ok("open photo.png");
    assert!(codes(&env.ok("edit --invert --in text:save"), "notes").contains(&"SEVERAL_FOUND"));
    let edited = env.current();
    env.ok("undo");
    env.ok("clean");
    env.set("IMAGE_MODELS", "");
    env.set("HF_HUB_OFFLINE", 1);
    env.ok("redo");
    assert_eq!(distance(&edited, &env.current()), 0);
}

#[test]
fn a_bad_pattern_or_kind_is_explained_before_anything_is_read() {
    let mut env = TestEnv::with(scene(48, 32));
    env.set("IMAGE_MODELS", "");
    env.set("HF_HUB_OFFLINE", 1);
    for (region, words) in [
        ("'pattern:(a'", "unclosed group"),
        ("'pattern:(?<=a)b'", "look-around"),
        ("'pattern:((a{100}){100}){100}'", "repeats too much"),
        ("pattern:", "1 to 1000"),
        ("'text: '", "1 to 1000"),
        ("sensitive:email,name", "iban"),
    ] {
        let error = env.fails(&format!("edit --redact --in {region}"), 2);
        assert!(error["message"].to_string().contains(words), "{error:#}");
    }
}

#[test]
fn a_pattern_that_would_make_a_backtracking_engine_hang_is_answered() {
    if !has_models() {
        return;
    }
    let env = TestEnv::new();
    draw(&env, "photo.png", [400, 40], &text(10, 24, &"ab".repeat(20)));
    let error = env.fails("apply photo.png --redact --in 'pattern:((a|b)+)+c$' -o out.png", 1);
    assert_eq!(error["code"], "EMPTY_REGION");
}
