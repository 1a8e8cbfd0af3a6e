//! `locate`, and what an edit says that it took.

use image::imageops::{FilterType, resize};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::art::{BLUE, diagram, within};
use crate::harness::TestEnv;

fn column(parts: &Value, field: &str) -> Value {
    parts.as_array().unwrap().iter().map(|part| part[field].clone()).collect()
}

/// Two discs that touch and one that stands alone, anti-aliased.
fn discs() -> RgbImage {
    let colour = |x: u32, y: u32| {
        let is_in =
            |left: f64, top: f64, radius: f64| (f64::from(x) - left).hypot(f64::from(y) - top) < radius;
        match () {
            () if is_in(100.0, 100.0, 80.0) => Rgb([220, 30, 30]),
            () if is_in(200.0, 130.0, 70.0) => Rgb([20, 60, 200]),
            () if is_in(380.0, 160.0, 50.0) => Rgb([30, 160, 60]),
            () => Rgb([255; 3]),
        }
    };
    resize(&RgbImage::from_fn(480, 240, colour), 120, 60, FilterType::Triangle)
}

#[test]
fn flat_art_is_described_exactly() {
    let env = TestEnv::with(diagram());
    for line in ["locate", "locate --in shapes", "locate photo.png --in shapes --hard"] {
        let parts = &env.ok(line)["parts"];
        assert_eq!(column(parts, "number"), json!([1, 2, 3, 4]), "{line}");
        assert_eq!(column(parts, "box"), json!(["10x8+30+2", "12x12+4+5", "6x6+16+5", "20x16+35+20"]));
        assert_eq!(column(parts, "area"), json!([80, 144, 36, 128]));
        assert_eq!(column(parts, "color"), json!(["#dc1e1e", "#143cc8", "#1ea03c", "#143cc8"]));
        assert_eq!(parts[0]["center"], json!([35.0, 6.0]));
    }
    assert_eq!(env.ok("show")["step"], 0);
}

#[test]
fn soft_edges_make_no_shapes_of_their_own_and_a_jpeg_keeps_its_shapes_apart() {
    let env = TestEnv::new();
    env.put("discs.png", discs());
    env.put_jpeg("discs.jpg", &discs());
    let parts = &env.ok("locate discs.png --in shapes")["parts"];
    assert_eq!(column(parts, "color"), json!(["#dc1e1e", "#143cc8", "#1ea03c"]));
    assert!(
        (parts[2]["area"].as_f64().unwrap() - 12.5 * 12.5 * std::f64::consts::PI).abs() < 4.0,
        "{parts:#}"
    );
    let areas = column(&env.ok("locate discs.jpg --in shapes")["parts"], "area");
    assert_eq!(
        areas.as_array().unwrap().iter().filter(|area| area.as_u64() > Some(300)).count(),
        3,
        "{areas}"
    );
}

#[test]
fn the_flags_after_in_keep_their_order_in_every_command() {
    let env = TestEnv::with(diagram());
    let region = "--in 9x9+0+0 --grow 1 --or 5x5+20+20 --hard --grow 2 --pick 2";
    assert_eq!(column(&env.ok(&format!("locate {region}"))["parts"], "box"), json!(["9x9+18+18"]));
    for command in ["analyze", "view", "edit --invert"] {
        assert_eq!(env.ok(&format!("{command} {region}"))["region"]["box"], "9x9+18+18", "{command}");
    }
    env.ok(&format!("check width=9 {region}"));
    assert!(env.fails("locate --in 9x9 --in 5x5", 2)["hint"].as_str().unwrap().contains("--minus"));
    env.fails("locate --grow 2", 2);
}

#[test]
fn the_mask_is_written_for_use_as_a_region_and_replaces_nothing_unasked() {
    let env = TestEnv::with(diagram());
    env.ok("locate --in shapes --pick 2 --mask blue.png");
    assert!(
        env.get("blue.png")
            .to_luma8()
            .enumerate_pixels()
            .all(|(x, y, weight)| weight[0] == if within(x, y, BLUE) { 255 } else { 0 })
    );
    assert_eq!(env.ok("locate --in mask:blue.png")["parts"][0]["area"], 144);
    env.fails("locate --in shapes --mask photo.png", 3);
}

#[test]
fn finding_nothing_is_no_error() {
    let env = TestEnv::with(diagram());
    for region in ["color:yellow,0", "sky", "9x9 --minus 20x20"] {
        assert_eq!(env.ok(&format!("locate --in {region}"))["parts"], json!([]), "{region}");
    }
    env.fails("locate --in shapes --pick 9", 2);
}

#[test]
fn an_edit_lists_its_parts_and_outlines_them_in_a_colour_that_shows() {
    for ground in [[255, 0, 255], [0, 255, 255], [255, 255, 255]] {
        let is_square = |x, y| within(x, y, [40, 40, 30, 30]) || within(x, y, [20, 20, 100, 50]);
        let env = TestEnv::with(RgbImage::from_fn(140, 100, |x, y| {
            Rgb(if is_square(x, y) { [90; 3] } else { ground })
        }));
        let region = &env.ok("edit --brightness 10 --in shapes")["region"];
        assert_eq!(region["part_count"], 2);
        assert_eq!(column(&region["parts"], "box"), json!(["40x40+30+30", "20x20+100+50"]));
        env.ok(&format!("apply {} -o outlined.png", region["preview"]));
        let outlined = env.get("outlined.png").to_rgb8();
        let change =
            |x| (0..3).map(|channel| outlined[(x, 60)][channel].abs_diff(ground[channel])).max().unwrap();
        assert!(change(29) > 150 && change(10) < 20, "{ground:?}");
        let text = env.text("edit --brightness 10 --in shapes");
        assert!(
            text.contains("2 parts (40x40+30+30, 20x20+100+50)") && text.contains("Outlined in"),
            "{text}"
        );
    }
}

#[test]
fn each_of_several_steps_tells_what_it_took() {
    let env = TestEnv::with(diagram());
    let steps = "--invert --in shapes --pick 1 --then --flip h --then --invert --in 9x9+0+0";
    let answer = env.ok(&format!("edit {steps}"));
    assert_eq!(answer["region"]["box"], "9x9+0+0");
    assert_eq!(answer["earlier_regions"][0]["box"], "10x8+30+2");
    // The flip has moved what the first step took.
    assert_eq!(answer["earlier_regions"][0]["preview"], Value::Null);
    let applied = env.ok(&format!("apply photo.png {steps} -o out.png"));
    assert_eq!(column(&applied["regions"], "box"), json!(["10x8+30+2", "9x9+0+0"]));
}
