//! Finding the pieces: overlaps in `join --scroll`, and prints and empty tiles in `split`.

use image::imageops::{crop_imm, replace};
use image::{GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::{TestEnv, codes, load, scene};

/// Lines of dark words on white, no two alike.
fn page(height: u32) -> RgbImage {
    RgbImage::from_fn(320, height, |x, y| {
        let is_word = y % 14 < 8 && fastrand::Rng::with_seed(u64::from(y / 14 * 100 + x / 16)).bool();
        Rgb([if is_word { 40 } else { 255 }; 3])
    })
}

/// `rows` of the page between a fixed header and footer.
fn window(page: &RgbImage, top: u32, rows: u32) -> RgbImage {
    let mut window =
        RgbImage::from_fn(320, rows + 50, |x, y| Rgb([20, (x / 2) as u8, if y < 30 { 90 } else { 200 }]));
    replace(&mut window, &*crop_imm(page, 0, top, 320, rows), 0, 30);
    window
}

#[test]
fn scrolling_shots_join_to_the_whole_page_with_its_bars_once() {
    let env = TestEnv::new();
    let page = page(700);
    for tops in [[0, 187, 400], [0, 200, 215], [0, 9, 21]] {
        for (number, top) in tops.into_iter().enumerate() {
            env.put(&format!("shot-{number}.png"), window(&page, top, 300));
            env.put_jpeg(&format!("shot-{number}.jpg"), &window(&page, top, 300));
        }
        let whole = window(&page, 0, tops[2] + 300);
        env.ok("join 'shot-*.png' --scroll -o page.png --confirm");
        assert!(env.get("page.png").into_rgb8() == whole, "{tops:?}");
        env.ok("join 'shot-*.jpg' --scroll -o page.png --confirm");
        assert_eq!(env.get("page.png").dimensions(), whole.dimensions(), "{tops:?}");
    }
}

#[test]
fn shots_that_do_not_overlap_are_refused() {
    let env = TestEnv::new();
    let page = page(700);
    env.put("top.png", window(&page, 0, 300));
    env.put("far.png", window(&page, 350, 300));
    env.put("narrow.png", scene(30, 1));
    for second in ["far.png", "top.png", "narrow.png"] {
        assert_eq!(
            env.fails(&format!("join top.png {second} --scroll -o page.png"), 1)["code"],
            "NO_OVERLAP"
        );
    }
    assert!(!env.path("page.png").exists());
}

#[test]
fn prints_on_a_flatbed_come_out_straight_with_no_lid() {
    let env = TestEnv::new();
    let prints = [([180.0, 130.0], 7_f32, [200, 40, 40]), ([440.0, 330.0], -12.0, [40, 40, 200])];
    let scan = RgbImage::from_fn(640, 480, |x, y| {
        let holds = |([across, down], degrees, _): &([f32; 2], f32, [u8; 3])| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let [x, y] = [x as f32 - across, y as f32 - down];
            (x * cos + y * sin).abs() < 120.0 && (y * cos - x * sin).abs() < 80.0
        };
        let is_dust = x % 97 == 50 && y % 89 == 50;
        Rgb(prints
            .into_iter()
            .find(holds)
            .map_or([if is_dust { 90 } else { 236 }; 3], |(_, _, colour)| colour))
    });
    env.put("scan.png", scan);
    let answer = env.ok("split scan.png --prints -o prints");
    let files = answer["files"].as_array().unwrap();
    assert_eq!(files.len(), 2);
    for (file, (_, _, colour)) in files.iter().zip(prints) {
        let print = load(file.as_str().unwrap().as_ref()).into_rgb8();
        assert!(
            print.width().abs_diff(236) <= 2 && print.height().abs_diff(156) <= 2,
            "{:?}",
            print.dimensions()
        );
        assert!(
            print
                .pixels()
                .all(|pixel| pixel[1].abs_diff(colour[1]) < 20 && pixel[0].abs_diff(colour[0]) < 20)
        );
    }
    let is_frame = |x: u32, y: u32| x < 4 || y < 4;
    let is_print = |x: u32, y: u32| x < 200 && y < 150;
    let is_corner =
        |x: u32, y: u32| (300..600).contains(&x) && (200..450).contains(&y) && (x < 340 || y < 240);
    let shade = |x, y| if is_frame(x, y) || is_print(x, y) || is_corner(x, y) { 30 } else { 236 };
    env.put("framed.png", RgbImage::from_fn(640, 480, |x, y| Rgb([shade(x, y); 3])));
    let answer = env.ok("split framed.png --prints -o framed");
    assert_eq!(
        (answer["files"].as_array().unwrap().len(), codes(&answer, "warnings")),
        (1, vec!["PRINTS_PASSED_OVER"])
    );
    env.put("lid.png", RgbImage::from_pixel(64, 64, Rgb([236; 3])));
    assert_eq!(env.fails("split lid.png --prints -o none", 1)["code"], "EMPTY_REGION");
}

#[test]
fn empty_tiles_can_be_left_out() {
    let env = TestEnv::new();
    let is_sprite = |x: u32, y: u32| x % 8 == 3 && y == 4 && x / 8 != 1;
    env.put(
        "sheet.png",
        RgbaImage::from_fn(24, 8, |x, y| Rgba([x as u8, 0, 0, 255 * u8::from(is_sprite(x, y))])),
    );
    let answer = env.ok("split sheet.png --cell 8x8 --skip-empty -o tiles");
    assert_eq!(answer["boxes"], serde_json::json!(["8x8+0+0", "8x8+16+0"]));
    env.fails("split sheet.png --cell 1x1 --skip-empty -o none", 1);
}

#[test]
fn the_background_is_the_ground_where_no_colour_is_named() {
    let env = TestEnv::with_fixtures();
    for command in ["join photos --margin 4", "new 8x8"] {
        env.ok(&format!("{command} --background magenta -o out.png --confirm"));
        assert_eq!(env.get("out.png").get_pixel(0, 0), Rgba([255, 0, 255, 255]), "{command}");
    }
}

#[test]
fn parts_within_the_gap_stay_together_and_take_no_ground() {
    let env = TestEnv::new();
    let is_ink = |x: u32, y: u32| (4..12).contains(&(x % 30)) && [4, 5, 10, 11, 12, 13].contains(&y);
    env.put(
        "sheet.png",
        RgbImage::from_fn(60, 20, |x, y| Rgb(if is_ink(x, y) { [0; 3] } else { [255, 0, 255] })),
    );
    assert_eq!(env.ok("split sheet.png --in shapes -o apart")["files"].as_array().unwrap().len(), 4);
    let answer = env.ok("split sheet.png --in shapes --gap 4 -o joined");
    assert_eq!(answer["boxes"], serde_json::json!(["8x10+4+4", "8x10+34+4"]));
    let sprite = env.get("joined/sheet-1.png");
    assert_eq!([0, 3, 9].map(|y| sprite.get_pixel(2, y)[3]), [255, 0, 255]);
}

#[test]
fn metadata_gives_an_animation_s_timing() {
    let env = TestEnv::with_fixtures();
    env.ok("animate photos --cover 20x20 --delay 120 -o loop.gif");
    let result = &env.ok("metadata loop.gif")["results"][0];
    let delays = vec![120; result["frames"].as_u64().unwrap() as usize];
    assert_eq!(result["timing"], serde_json::json!({"delays_ms": delays, "plays": 0}));
}
