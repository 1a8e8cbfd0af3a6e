//! Geometry operations, against properties worked out here.

use image::{DynamicImage, GenericImageView, ImageBuffer, Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::{TestEnv, codes, distance, logo, scene, skipped};

const RED: [u8; 3] = [200, 0, 0];

/// A white picture with a red box at left, top, width and height.
fn marked(width: u32, height: u32, [left, top, wide, high]: [u32; 4]) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        Rgb(if (left..left + wide).contains(&x) && (top..top + high).contains(&y) { RED } else { [255; 3] })
    })
}

/// Left, top, width and height of the pixels that pass `test`.
#[track_caller]
pub fn bounds(picture: &DynamicImage, test: impl Fn([u8; 4]) -> bool) -> [u32; 4] {
    let (xs, ys): (Vec<u32>, Vec<u32>) =
        picture.pixels().filter(|(.., pixel)| test(pixel.0)).map(|(x, y, _)| (x, y)).unzip();
    let span = |all: &[u32]| (*all.iter().min().expect("no such pixel"), all.iter().max().unwrap() + 1);
    let ((left, right), (top, bottom)) = (span(&xs), span(&ys));
    [left, top, right - left, bottom - top]
}

fn red_box(picture: &DynamicImage) -> [u32; 4] {
    bounds(picture, |[_, green, _, alpha]| green < 128 && alpha > 128)
}

/// Red gives a pixel's column and green its row, in steps of 200, so each tells where it came from.
fn ramps(width: u32, height: u32) -> ImageBuffer<Rgb<u16>, Vec<u16>> {
    ImageBuffer::from_fn(width, height, |x, y| Rgb([x as u16 * 200 + 100, y as u16 * 200 + 100, 12_345]))
}

#[track_caller]
fn assert_came_from(picture: &DynamicImage, (x, y): (u32, u32), expected: (f64, f64)) {
    let [red, green, blue, _] = picture.to_rgba16().get_pixel(x, y).0;
    let from = (f64::from(red) / 200.0, f64::from(green) / 200.0);
    assert!((from.0 - expected.0).hypot(from.1 - expected.1) < 0.02, "{from:?} is not {expected:?}");
    assert_eq!(blue, 12_345);
}

#[test]
fn rotating_turns_clockwise_about_the_centre_in_sixteen_bits() {
    let turned = TestEnv::new().apply(ramps(200, 100), "--rotate 30");
    assert_eq!(turned.dimensions(), (224, 187));
    // A point to the right of the centre was, before a clockwise turn, higher up.
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    assert_came_from(&turned, (152, 93), (100.0 + 40.5 * cos, 50.0 - 40.5 * sin));
    let area: f64 = turned.pixels().map(|(.., pixel)| f64::from(pixel[3]) / 255.0).sum();
    assert!((area - 20_000.0).abs() < 10.0, "{area}");
}

#[test]
fn rotating_says_the_direction_and_what_fills_the_corners() {
    let env = TestEnv::with(scene(60, 40));
    assert!(env.text("edit --rotate -90").contains("90° anticlockwise"));
    let answer = env.text("edit --rotate 2.5 --color red");
    assert!(
        answer.contains("2.5° clockwise") && answer.contains("43x62") && answer.contains("#ff0000"),
        "{answer}"
    );
    assert_eq!(env.current().get_pixel(0, 0).0, [255, 0, 0, 255]);
}

#[test]
fn the_colour_under_clear_pixels_never_shows() {
    let env = TestEnv::new();
    let warps = ["--rotate 17", "--straighten -8", "--perspective '5,2 60,8 58,60 1,55'"];
    for operation in warps.into_iter().chain(["--cover 50x20", "--round circle"]) {
        for (x, y, pixel) in env.apply(logo(64), operation).pixels().filter(|(.., pixel)| pixel[3] > 32) {
            assert!(pixel[1].abs_diff(70) <= 8, "{operation} gives {pixel:?} at {x},{y}");
        }
    }
}

#[test]
fn straightening_keeps_the_largest_box_with_no_empty_corner() {
    let level = TestEnv::new().apply(ramps(300, 200), "--straighten 5");
    let (sin, cos) = 5_f64.to_radians().sin_cos();
    let factor = 200.0 / (300.0 * sin + 200.0 * cos);
    assert_eq!(level.dimensions(), ((300.0 * factor) as u32, (200.0 * factor) as u32));
    assert!(!level.color().has_alpha());
    let (x, y) = (0.5 - f64::from(level.width()) / 2.0, 0.5 - f64::from(level.height()) / 2.0);
    assert_came_from(&level, (0, 0), (150.0 + x * cos + y * sin, 100.0 - x * sin + y * cos));
}

#[test]
fn straightening_by_itself_levels_tilted_lines() {
    let slope = 3_f32.to_radians().tan();
    let lines = RgbImage::from_fn(400, 300, |x, y| {
        Rgb([(128.0 + 400.0 * ((y as f32 - x as f32 * slope) / 5.0).sin()) as u8; 3])
    });
    let env = TestEnv::new();
    let level = env.apply(lines, "--straighten auto").to_luma8();
    let drift =
        (0..level.height()).map(|y| level.get_pixel(20, y)[0].abs_diff(level.get_pixel(340, y)[0])).max();
    assert!(drift < Some(80), "{drift:?}");
    env.put("plain.png", RgbImage::new(50, 50));
    assert_eq!(
        codes(&env.ok("apply plain.png --straighten auto -o same.png"), "warnings"),
        ["NO_TILT_FOUND"]
    );
}

#[test]
fn perspective_puts_the_crossing_of_the_diagonals_in_the_centre() {
    let env = TestEnv::new();
    let flat = env.apply(ramps(200, 150), "--perspective '70,20 130,20 190,110 10,110' --size 201x121");
    // The diagonals of a trapezium divide its height in the ratio of its parallel sides.
    assert_came_from(&flat, (100, 60), (100.0, 20.0 + 90.0 * 60.0 / 240.0));
    let reading_order =
        env.apply(ramps(200, 150), "--perspective 70,20,130,20,10,110,190,110 --size 201x121");
    assert_eq!(flat, reading_order);
    let upright = env.apply(scene(80, 60), "--perspective '10,5 50,5 50,35 10,35'");
    assert_eq!(upright, DynamicImage::from(scene(80, 60)).crop_imm(10, 5, 40, 30));
    env.fails("apply in.png --perspective '0,0 10,10 20,20 0,30' -o bad.png", 2);
}

#[test]
fn fit_only_shrinks_and_cover_and_stretch_are_exact() {
    let env = TestEnv::new();
    for (operation, size) in [
        ("--fit 50x50", (50, 25)),
        ("--fit 500", (200, 100)),
        ("--fit x10", (20, 10)),
        ("--cover 33x77", (33, 77)),
        ("--cover 1x1", (1, 1)),
        ("--stretch 30x90", (30, 90)),
    ] {
        assert_eq!(env.apply(scene(200, 100), operation).dimensions(), size, "{operation}");
    }
    assert_eq!(env.apply(scene(1, 4000), "--cover 400x300").dimensions(), (400, 300));
}

#[test]
fn crops_and_covers_keep_what_they_are_pointed_at() {
    let env = TestEnv::new();
    let picture = marked(300, 100, [220, 40, 20, 20]);
    for (operation, expected) in [
        ("--crop 1:1 --at right", [20, 40, 20, 20]),
        ("--crop 90x70 --at bottom-right", [10, 10, 20, 20]),
        ("--crop 40x40 --at 230,50", [10, 10, 20, 20]),
        ("--crop 1:1 --at 100%,0", [20, 40, 20, 20]),
        ("--cover 50x50 --at east", [10, 20, 10, 10]),
        ("--cover 50x50 --at 230,50", [20, 20, 10, 10]),
    ] {
        assert_eq!(red_box(&env.apply(picture.clone(), operation)), expected, "{operation}");
    }
    for operation in ["--crop 1:1 --at content", "--cover 100x100 --at content"] {
        let [left, _, width, _] = red_box(&env.apply(picture.clone(), operation));
        assert!(left.abs_diff(40) <= 4 && width == 20, "{operation} puts it at {left}");
    }
    env.fails("apply in.png --crop 1:1 --at 400,10 -o bad.png", 2);
    env.fails("apply in.png --crop 10x10+0+0 --at top -o bad.png", 2);
}

#[test]
fn trimming_finds_the_content_within_a_tolerance() {
    let env = TestEnv::new();
    let mut picture = marked(100, 80, [30, 20, 25, 10]);
    picture.put_pixel(90, 70, Rgb([251; 3]));
    assert_eq!(env.apply(picture.clone(), "--trim").dimensions(), (25, 10));
    assert_eq!(env.apply(picture.clone(), "--trim 0").dimensions(), (61, 51));
    assert_eq!(red_box(&env.apply(picture, "--trim --margin 25")), [25, 20, 25, 10]);
    assert_eq!(env.apply(RgbaImage::new(9, 7), "--trim").dimensions(), (9, 7));
}

#[test]
fn padding_and_borders_surround_the_unchanged_picture() {
    let env = TestEnv::new();
    let picture = DynamicImage::from(ramps(40, 20));
    for (operation, size, (left, top), corner) in [
        ("--pad 5", (50, 30), (5, 5), [255; 4]),
        ("--pad 1,2,3,50%", (52, 24), (10, 1), [255; 4]),
        ("--pad 1:1 --color transparent", (40, 40), (0, 10), [0; 4]),
        ("--pad 61x31 --at bottom-right --color red", (61, 31), (21, 11), [255, 0, 0, 255]),
        ("--pad 60x30 --at 7,3", (60, 30), (7, 3), [255; 4]),
        ("--border 3x1", (46, 22), (3, 1), [0, 0, 0, 255]),
    ] {
        let padded = env.apply(picture.clone(), operation);
        assert_eq!((padded.dimensions(), padded.get_pixel(0, 0).0), (size, corner), "{operation}");
        assert_eq!(padded.crop_imm(left, top, 40, 20).to_rgba16(), picture.to_rgba16(), "{operation}");
    }
    assert_eq!(env.apply(logo(20), "--pad 2").get_pixel(0, 0)[3], 0);
}

#[test]
fn a_canvas_that_is_too_small_or_too_large_is_refused() {
    let env = TestEnv::with(scene(80, 60));
    for operation in
        ["--pad 900000", "--border 1000000%", "--stretch 900000x900000", "--cover 1e12x5", "--pad 1000000:1"]
    {
        assert_eq!(env.fails(&format!("edit {operation}"), 1)["code"], "LIMIT_EXCEEDED", "{operation}");
    }
    let error = env.fails("edit --pad 50x50 --color red", 2);
    env.shell_ok(error["hint"].as_str().unwrap().split_once(": ").unwrap().1);
    assert_eq!(env.current().dimensions(), (50, 50));
}

#[test]
fn rounding_removes_the_area_that_geometry_predicts() {
    let env = TestEnv::new();
    for (operation, size, radius) in [
        ("--round 20", (101, 60), 20.0),
        ("--round 999", (101, 60), 30.0),
        ("--round circle", (60, 60), 30.0),
    ] {
        let round = env.apply(scene(101, 60), operation);
        let removed: f64 = round.pixels().map(|(.., pixel)| 1.0 - f64::from(pixel[3]) / 255.0).sum();
        assert_eq!((round.dimensions(), round.get_pixel(0, 0).0), (size, [0; 4]), "{operation}");
        assert!(
            (removed - (4.0 - std::f64::consts::PI) * radius * radius).abs() < 3.0,
            "{operation}: {removed}"
        );
    }
}

#[test]
fn a_shadow_falls_behind_the_shape_and_grows_the_canvas_only_if_it_must() {
    let env = TestEnv::new();
    let block = RgbaImage::from_fn(100, 100, |x, y| {
        Rgba([200, 0, 0, if x.min(y) >= 30 && x.max(y) < 70 { 255 } else { 0 }])
    });
    let cast = env.apply(block, "--drop-shadow 2 --offset 15,0 --opacity 50 --color blue");
    assert_eq!((cast.dimensions(), cast.get_pixel(69, 50).0), ((100, 100), [200, 0, 0, 255]));
    assert!(matches!(cast.get_pixel(75, 50).0, [0, 0, 255, 127 | 128]));
    assert_eq!(bounds(&cast, |[_, _, blue, alpha]| blue > 0 && alpha >= 64), [70, 30, 15, 40]);

    let card = env.apply(scene(40, 30), "--drop-shadow 4 --offset 0,2");
    assert_eq!(card.dimensions(), (64, 54));
    assert_eq!(distance(&card.crop_imm(12, 10, 40, 30), &scene(40, 30).into()), 0);
}

#[test]
fn flattening_mixes_by_alpha() {
    let env = TestEnv::new();
    let half = RgbaImage::from_pixel(2, 2, Rgba([0, 100, 200, 51]));
    assert_eq!(env.apply(half.clone(), "--flatten").get_pixel(0, 0).0, [204, 224, 244, 255]);
    assert_eq!(env.apply(half, "--flatten black").get_pixel(0, 0).0, [0, 20, 40, 255]);
    env.fails("apply in.png --flatten transparent -o bad.png", 2);
}

#[test]
fn with_no_face_in_the_picture_a_crop_on_faces_says_so() {
    if std::env::var_os("IMAGE_MODELS").is_none() {
        return skipped("IMAGE_MODELS is not set");
    }
    let env = TestEnv::with(marked(300, 100, [220, 40, 20, 20]));
    assert_eq!(env.fails("edit --crop faces", 1)["code"], "NO_FACES");
    assert_eq!(codes(&env.ok("edit --crop 1:1 --at faces"), "warnings"), ["NO_FACES"]);
    assert_eq!(red_box(&env.current())[2], 20);
}

#[test]
fn pixels_do_not_depend_on_which_rows_are_read() {
    let env = TestEnv::new();
    env.put("logo.png", logo(20));
    for operation in [
        "--rotate 33",
        "--pad 15",
        "--round 25",
        "--drop-shadow 3",
        "--text Ag --size 40 --outline 2",
        "--overlay logo.png --tile --margin 3",
        "--arrow 2,2,50,45",
    ] {
        let whole = env.apply(scene(60, 50), operation);
        let band = env.apply(scene(60, 50), &format!("{operation} --crop 100%x27+0+13"));
        assert_eq!(band.to_rgba8(), whole.crop_imm(0, 13, whole.width(), 27).to_rgba8(), "{operation}");
    }
}

#[test]
fn a_crop_that_comes_with_another_operation_is_measured() {
    let env = TestEnv::with(scene(100, 50));
    assert!(env.text("edit --cover 20x20").contains("Cropped off 50% of the picture, from its width"));
    assert_eq!(codes(&env.ok("edit --cover 10x10"), "notes"), [""; 0]);
    // The largest level square in a square turned by 45 degrees is half of it.
    let said = env.text("edit --straighten 45");
    assert!(said.contains("cropped off 51%") && said.contains("--rotate 45 --color white"), "{said}");
}

#[test]
fn a_width_and_a_height_are_one_box_however_they_are_typed() {
    for words in ["--width 20 --height 30", "--height 30 --width 20", "--width=20 --height=30"] {
        let resized = TestEnv::new().apply(scene(80, 40), words);
        assert_eq!((resized.width(), resized.height()), (20, 10), "{words}");
    }
}
