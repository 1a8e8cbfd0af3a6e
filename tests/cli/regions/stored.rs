//! Regions in sessions and recipes.

use image::{GrayImage, Luma};
use serde_json::Value;

use super::art::{HEIGHT, WIDTH, diagram};
use crate::harness::TestEnv;

const STEP: &str = "--invert --in mask:left.png --minus not:mask:top.png --or wand:36,21 --grow 2 --hard";

fn with_masks() -> TestEnv {
    let env = TestEnv::with(diagram());
    env.put("left.png", GrayImage::from_fn(WIDTH, HEIGHT, |x, _| Luma([if x < 20 { 255 } else { 0 }])));
    env.put("top.png", GrayImage::from_fn(WIDTH, HEIGHT, |_, y| Luma([if y < 10 { 255 } else { 0 }])));
    env
}

fn format_of(env: &TestEnv, file: &str) -> Value {
    serde_json::from_slice::<Value>(&env.read(file)).unwrap()["format"].clone()
}

#[test]
fn each_term_is_stored_so_that_replays_and_recipes_need_none_of_its_files() {
    let env = with_masks();
    let expected = env.apply(diagram(), STEP).to_rgb8();
    env.ok("edit --brightness 5");
    assert_eq!(env.ok(&format!("edit {STEP}"))["operations"], STEP);
    for name in ["left.png", "top.png"] {
        std::fs::remove_file(env.path(name)).unwrap();
    }
    env.ok("revise 1 --drop");
    assert_eq!(env.current().to_rgb8(), expected);
    env.ok("recipe -o look.json");
    assert_eq!(format_of(&env, "look.json"), 2);
    assert_eq!(env.apply(diagram(), "--recipe look.json").to_rgb8(), expected);
}

#[test]
fn a_recipe_that_uses_nothing_new_stays_in_format_1() {
    let env = with_masks();
    env.ok("edit --blur 2 --text hi --size 9 --in not:mask:left.png --feather 3");
    env.ok("recipe -o look.json");
    assert_eq!(format_of(&env, "look.json"), 1);
}

#[test]
fn a_session_is_in_format_2_only_while_it_holds_a_step_that_needs_it() {
    let env = with_masks();
    let record = env.session_file("session.json");
    let format = || format_of(&env, record.to_str().unwrap());
    env.ok("edit --blur 2 --text hi --size 9 --in not:mask:left.png --feather 3");
    assert_eq!(format(), 1);
    env.ok("edit --invert --in 9x9 --grow 1");
    env.ok("undo");
    assert_eq!(format(), 2);
    env.ok("edit --invert");
    assert_eq!(format(), 1);
}

#[test]
fn several_steps_happen_together_or_not_at_all_and_one_undo_takes_them_back() {
    let env = TestEnv::with(diagram());
    let steps = "--resize 30 --then --invert --in gradient:bottom --then --blur 1 --in 9x9";
    env.fails(&format!("edit {steps} --then --invert --in wand:45,5"), 2);
    assert_eq!(env.ok("show")["step"], 0);
    assert_eq!(env.ok(&format!("edit {steps}"))["step"], 3);
    assert_eq!(env.current().to_rgb8(), env.apply(diagram(), steps).to_rgb8());
    assert_eq!(env.ok("undo")["step"], 0);
    for line in ["edit --invert --then", "edit --then --invert", "revise 1 --invert --then --invert"] {
        env.fails(line, 2);
    }
}
