//! `new`, `join` and `split`.

use image::{DynamicImage, GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::Value;

use crate::geometry::bounds;
use crate::harness::{TestEnv, codes, load, logo, scene};

fn boxes(answer: &Value) -> Vec<&str> {
    answer["cells"].as_array().unwrap().iter().map(|cell| cell["box"].as_str().unwrap()).collect()
}

fn pieces(answer: &Value) -> Vec<DynamicImage> {
    answer["files"].as_array().unwrap().iter().map(|path| load(path.as_str().unwrap().as_ref())).collect()
}

#[test]
fn a_colour_before_the_first_operation_is_the_canvas() {
    let env = TestEnv::new();
    env.ok("new 90x60 --color navy --text H --size 50 --color yellow -o card.png");
    let card = env.get("card.png").into_rgb8();
    assert_eq!((card.dimensions(), card[(0, 0)]), ((90, 60), Rgb([0, 0, 128])));
    assert!(card.pixels().any(|pixel| *pixel == Rgb([255, 255, 0])));
    env.ok("new 90x60 --color navy --then --text H --size 50 --color yellow -o same.png");
    assert_eq!(env.read("same.png"), env.read("card.png"));
    env.ok("new 4x4 -o white.png");
    assert_eq!(env.get("white.png").get_pixel(2, 2), Rgba([255; 4]));
    assert_eq!(env.ok("new 4x4 --color transparent -o clear.png")["stats"]["transparency"], 100.0);
}

#[test]
fn without_an_output_a_session_opens_with_the_steps_in_it() {
    let env = TestEnv::new();
    env.fails("new 40x20 --crop 10x10+900+900", 2);
    assert!(!env.home().join("sessions/canvas").exists());
    let answer = env.ok("new 40x20 --color red --resize 20");
    assert_eq!((&answer["session"], &answer["stats"]["width"]), (&"canvas".into(), &20.into()));
    assert_eq!(env.ok("undo")["stats"]["width"], 40);
    assert_eq!(env.ok("new 40x20 --color red")["session"], "canvas-2");
    env.put("a.png", scene(30, 20));
    assert_eq!(boxes(&env.ok("join a.png a.png")), ["30x20+0+0", "30x20+30+0"]);
    assert_eq!(env.ok("save -o both.png")["width"], 60);
}

#[test]
fn splitting_a_join_gives_the_same_pixels_in_numeric_order() {
    let env = TestEnv::new();
    std::fs::create_dir(env.path("in")).unwrap();
    let sprite = |number: u32| {
        RgbaImage::from_fn(9, 7, |x, y| Rgba([number as u8 * 20, x as u8 * 9, 77, 1 + (x * y * 5) as u8]))
    };
    (1..=12).for_each(|number| env.put(&format!("in/walk_{number}.png"), sprite(number)));
    let joined = env.ok("join in --columns 4 --gap 2 --margin 3 -o sheet.png");
    assert_eq!(boxes(&joined)[5], "9x7+14+12");
    for cut in ["--grid 4x3", "--cell 9x7"] {
        let pieces = pieces(&env.ok(&format!("split sheet.png {cut} --gap 2 --margin 3 -o out --confirm")));
        assert_eq!(
            pieces.into_iter().map(DynamicImage::into_rgba8).collect::<Vec<_>>(),
            Vec::from_iter((1..=12).map(sprite))
        );
    }
    // A grid that does not divide evenly loses no pixel.
    let uneven = pieces(&env.ok("split sheet.png --grid 5x1 -o uneven"));
    assert_eq!(uneven.iter().map(DynamicImage::width).sum::<u32>(), 48);
}

#[test]
fn cells_scale_crop_and_label_mixed_pictures() {
    let env = TestEnv::new();
    env.put("wide.png", RgbImage::from_pixel(200, 100, Rgb([255, 0, 0])));
    env.put_jpeg("tall.jpg", &RgbImage::from_pixel(100, 400, Rgb([0, 0, 255])));
    let join = |flags: &str| env.ok(&format!("join wide.png tall.jpg {flags} -o out.png --confirm"));
    assert_eq!(boxes(&join("")), ["200x100+0+150", "100x400+200+0"]);
    assert_eq!(boxes(&join("--cell x40")), ["80x40+0+0", "10x40+80+0"]);
    assert_eq!(boxes(&join("--cell 80x80 --fill-cells --columns 1")), ["80x80+0+0", "80x80+0+80"]);
    assert_eq!(boxes(&join("--cell 80x80 --color black --label '{name}'")), ["80x40+0+20", "20x80+110+0"]);
    let labelled = env.get("out.png");
    for left in [0, 80] {
        let [x, _, width, _] = bounds(&labelled.crop_imm(left, 80, 80, 20), |pixel| pixel[1] > 128);
        assert!((x + width / 2).abs_diff(40) <= 2, "{x} {width}");
    }
    assert_eq!(join("--cell x40 --resize 45")["height"], 20);
}

#[test]
fn pictures_are_set_upright_and_in_one_colour_space() {
    let env = TestEnv::new();
    env.put_jpeg("turned.jpg", &scene(48, 32));
    env.put_jpeg("adobe.jpg", &RgbImage::from_pixel(32, 48, Rgb([60, 170, 70])));
    env.shell_ok("exiftool -q -n -Orientation=6 turned.jpg && exiftool -q -n -ColorSpace=65535 -InteropIndex=R03 adobe.jpg");
    let answer = env.ok("join turned.jpg adobe.jpg -o out.png");
    assert_eq!(boxes(&answer), ["32x48+0+0", "32x48+32+0"]);
    assert!(codes(&answer, "notes").contains(&"CONVERTED_TO_SRGB"));
    assert!(env.get("out.png").get_pixel(48, 24)[0] < 12);
}

#[test]
fn each_asset_is_lifted_off_a_sheet_whole() {
    let env = TestEnv::new();
    let colour = |x: u32, y: u32| match (x, y) {
        (5..15, 5..25) => [200, 0, 0],
        (15..25, 15..25) => [0, 0, 200],
        (40..50, 8..20) => [0, 150, 0],
        _ => [255; 3],
    };
    env.put("sheet.png", RgbImage::from_fn(60, 30, |x, y| Rgb(colour(x, y))));
    let answer = env.ok("split sheet.png --in shapes -o out");
    assert_eq!(answer["boxes"], serde_json::json!(["20x20+5+5", "10x12+40+8"]));
    let asset = &pieces(&answer)[0];
    assert_eq!([asset.get_pixel(15, 15), asset.get_pixel(15, 2)], [Rgba([0, 0, 200, 255]), Rgba([0; 4])]);

    env.put("logo.png", logo(40));
    let lifted = pieces(&env.ok("split logo.png --in shapes --resize 10 -o small"));
    assert_eq!(lifted.iter().map(DynamicImage::dimensions).collect::<Vec<_>>(), [(10, 10)]);
}

#[test]
fn a_label_may_begin_like_a_flag() {
    let env = TestEnv::with_fixtures();
    env.ok("join photos --label '--blur 2' -o spaced.png");
    env.ok("join photos '--label=--blur 2' -o attached.png");
    assert_eq!(env.read("spaced.png"), env.read("attached.png"));
}
