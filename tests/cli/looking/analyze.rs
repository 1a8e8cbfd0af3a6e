//! `analyze`.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use super::{blocks, number};
use crate::harness::{TestEnv, codes, logo};

fn run_fixes(env: &TestEnv, answer: &Value) {
    for finding in answer["findings"].as_array().unwrap() {
        env.shell_ok(finding["fix"].as_str().unwrap());
    }
}

#[test]
fn each_fault_is_named_and_gone_after_its_fix() {
    let faults = [
        ("--exposure -1.5", "UNDEREXPOSED"),
        ("--exposure 1.7", "OVEREXPOSED"),
        ("--contrast -50", "LOW_CONTRAST"),
        ("--white-balance 1,0.75,0.5", "COLOR_CAST"),
        ("--blur 2.5", "BLURRY"),
        ("--straighten 4", "TILTED"),
        ("--border 30", "EMPTY_BORDERS"),
    ];
    for (spoil, code) in faults {
        let env = TestEnv::with(TestEnv::new().apply(blocks(), spoil));
        let answer = env.ok("analyze");
        assert_eq!(codes(&answer, "findings"), [code], "{spoil}");
        run_fixes(&env, &answer);
        assert_eq!(env.ok("analyze")["findings"], json!([]), "after fixing {spoil}");
    }
}

#[test]
fn noise_backlight_and_crushed_shadows_are_named_and_fixed() {
    let mut random = fastrand::Rng::with_seed(1);
    let clean = blocks();
    let noisy = RgbImage::from_fn(360, 270, |x, y| {
        Rgb(clean[(x, y)].0.map(|level| level.saturating_add_signed(random.i8(-18..=18))))
    });
    let backlit = RgbImage::from_fn(360, 270, |x, y| {
        let subject = (100..260).contains(&x) && y > 70;
        Rgb(clean[(x, y)].0.map(|level| if subject { level / 4 } else { 185 + level / 4 }))
    });
    let crushed = RgbImage::from_fn(360, 270, |x, _| Rgb([(x.saturating_sub(80) * 250 / 280) as u8; 3]));
    for (picture, code) in [(noisy, "NOISY"), (backlit, "BACKLIT"), (crushed, "CLIPPED_SHADOWS")] {
        let env = TestEnv::with(picture);
        let answer = env.ok("analyze");
        assert_eq!(codes(&answer, "findings"), [code]);
        run_fixes(&env, &answer);
        assert!(!codes(&env.ok("analyze"), "findings").contains(&code), "{code} remains");
    }
}

#[test]
fn blank_corners_give_away_a_tilt() {
    let rings = |x: f32, y: f32| Rgb([(128.0 + 110.0 * (x.hypot(y) / 9.0).sin()) as u8; 3]);
    // The first is cut off by its canvas; the others fit within theirs.
    for (degrees, reach, blank) in
        [(2.0, [150.0, 100.0], 0), (-6.0, [140.5, 85.5], 255), (24.0, [140.0, 47.0], 0)]
    {
        let (sin, cos) = f32::to_radians(degrees).sin_cos();
        let turned = RgbImage::from_fn(300, 200, |x, y| {
            let (x, y) = (x as f32 - 149.5, y as f32 - 99.5);
            let (x, y) = (x * cos + y * sin, y * cos - x * sin);
            if x.abs() < reach[0] && y.abs() < reach[1] { rings(x, y) } else { Rgb([blank; 3]) }
        });
        let answer = TestEnv::with(turned).ok("analyze --verbose");
        assert!(codes(&answer, "findings").contains(&"TILTED"), "{degrees}: {answer:#}");
        assert!((number(&answer["tilt"]) - f64::from(degrees)).abs() < 0.3, "{answer:#}");
    }
}

#[test]
fn a_clipped_subject_is_overexposed_but_a_bright_window_is_not() {
    let env = TestEnv::new();
    let wall = blocks();
    let window = RgbImage::from_fn(360, 270, |x, y| {
        let glow = (1.0 - (x as f32 - 70.0).max(y as f32 - 90.0) / 25.0).clamp(0.0, 1.0);
        Rgb(wall[(x, y)].0.map(|level| level + (f32::from(255 - level) * glow) as u8))
    });
    let subject = env.apply(wall, "--exposure 1.3");
    for (picture, expected) in [(subject, vec!["OVEREXPOSED"]), (window.into(), vec![])] {
        assert_eq!(codes(&TestEnv::with(picture).ok("analyze"), "findings"), expected);
    }
}

#[test]
fn compression_hides_no_underexposure() {
    // Colour at half resolution flings single channels far past the picture's true white.
    let beads = RgbImage::from_fn(360, 270, |x, y| match x.checked_sub(120) {
        Some(along) => Rgb([(along * 250 / 239) as u8; 3]),
        None => Rgb(if x % 23 < 9 && y % 23 < 9 { [240, 150, 150] } else { [250; 3] }),
    });
    let env = TestEnv::with(beads);
    env.ok("edit --exposure -1");
    env.ok("save -o dark.jpg --quality 95 --chroma 420");
    assert!(codes(&env.ok("analyze dark.jpg"), "findings").contains(&"UNDEREXPOSED"));
}

#[test]
fn dark_clothes_against_a_grey_wall_are_not_backlit() {
    let wall = blocks();
    let portrait = RgbImage::from_fn(360, 270, |x, y| {
        let subject = (100..260).contains(&x) && y > 70;
        let collar = (170..190).contains(&x) && (72..90).contains(&y);
        let lit = |level: u8| if subject { level / 4 } else { 115 + level / 4 };
        Rgb(if collar { [248; 3] } else { wall[(x, y)].0.map(lit) })
    });
    assert!(!codes(&TestEnv::with(portrait).ok("analyze"), "findings").contains(&"BACKLIT"));
}

#[test]
fn good_dark_and_plain_pictures_have_no_findings() {
    let env = TestEnv::new();
    let night = env.apply(blocks(), "--gamma 0.35");
    for picture in
        [blocks().into(), night, logo(96).into(), RgbImage::new(1, 1).into(), RgbImage::new(300, 2).into()]
    {
        env.put("in.png", picture);
        assert_eq!(env.ok("analyze in.png --verbose")["findings"], json!([]));
    }
}

#[test]
fn the_fixes_for_a_file_add_up_and_restore_it() {
    let env = TestEnv::new();
    env.put("it's dark.png", env.apply(blocks(), "--exposure -2 --border 20"));
    env.put("good.png", blocks());
    let answer = env.ok("analyze \"it's dark.png\"");
    assert_eq!(codes(&answer, "findings"), ["UNDEREXPOSED", "EMPTY_BORDERS"]);
    run_fixes(&env, &answer);
    assert!(number(&env.ok("diff good.png \"it's dark-fixed-2.png\"")["psnr"]) > 30.0);
}

#[test]
fn parts_and_points_are_measured() {
    let red = |x, y| (30..60).contains(&x) && (20..40).contains(&y);
    let env =
        TestEnv::with(RgbImage::from_fn(90, 60, |x, y| Rgb(if red(x, y) { [200, 0, 0] } else { [255; 3] })));
    let answer = env.ok("analyze --verbose --at 45,30 --at 0,0");
    assert_eq!([&answer["points"][0]["color"], &answer["corners"]["bottom_right"]], ["#c80000", "#ffffff"]);
    assert_eq!(answer["content"]["box"], "30x20+30+20");
    assert_eq!(answer["brightness_map"][1], json!([100.0, 16.67, 100.0]));
    assert_eq!(answer["dominant_colors"][1], json!({ "color": "#c80000", "percent": 11.11 }));
    assert_eq!([&answer["channels"]["red"]["min"], &answer["percentiles"]["p50"]], [200, 255]);
    assert_eq!(env.ok("analyze --in 30x20+30+20")["stats"]["brightness"], 16.67);
    env.fails("analyze --at 90,0", 2);
    env.fails("analyze --in nowhere", 2);
}

fn small_print() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(2);
    let ink = |_, y: u32| Rgb([if y % 9 < 4 { 255 - (random.f32().powi(3) * 230.0) as u8 } else { 255 }; 3]);
    RgbImage::from_fn(240, 300, ink)
}

#[test]
fn paper_under_small_print_is_not_overexposed() {
    assert!(!codes(&TestEnv::with(small_print()).ok("analyze"), "findings").contains(&"OVEREXPOSED"));
}

#[test]
fn yellowed_paper_is_a_cast_and_its_fix_makes_it_white() {
    let env = TestEnv::with(TestEnv::new().apply(small_print(), "--white-balance 1.25,1,0.7"));
    let answer = env.ok("analyze");
    let cast = answer["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == "COLOR_CAST");
    env.shell_ok(cast.unwrap()["fix"].as_str().unwrap());
    assert!(env.current().to_rgb8()[(5, 6)].0.iter().all(|&level| level > 250));
}

#[test]
fn a_product_on_a_plain_backdrop_is_as_it_was_meant() {
    let wall = blocks();
    for backdrop in [255, 0] {
        let bottle = RgbImage::from_fn(270, 270, |x, y| {
            let reach = if y < 70 { 18 } else { 40 };
            let inside = x.abs_diff(135) < reach && (20..250).contains(&y);
            Rgb(if inside { wall[(x, y)].0.map(|level| level.clamp(25, 230)) } else { [backdrop; 3] })
        });
        assert_eq!(TestEnv::with(bottle).ok("analyze")["findings"], json!([]), "on {backdrop}");
    }
}

#[test]
fn a_region_gets_only_clear_findings_and_a_feathered_fix() {
    let wall = blocks();
    let env = TestEnv::with(RgbImage::from_fn(360, 270, |x, y| {
        Rgb(if y < 90 {
            [90 + y as u8, 135 + y as u8 / 2, 205]
        } else {
            wall[(x, y)].0.map(|level| level / 3)
        })
    }));
    assert_eq!(env.ok("analyze --in 360x90+0+0")["findings"], json!([]));
    let answer = env.ok("analyze --in 360x180+0+90");
    assert_eq!(codes(&answer, "findings"), ["UNDEREXPOSED"]);
    assert!(answer["findings"][0]["fix"].as_str().unwrap().contains("--feather 18"));
    run_fixes(&env, &answer);
}

#[test]
fn one_long_shoreline_among_hills_gives_the_tilt() {
    let env = TestEnv::new();
    let answer = env.ok(&format!("analyze --verbose '{}/docs/sample.jpg'", env!("CARGO_MANIFEST_DIR")));
    assert_eq!(codes(&answer, "findings"), ["UNDEREXPOSED", "TILTED"]);
    assert!((number(&answer["tilt"]) + 2.5).abs() < 0.1, "{answer:#}");
}

#[test]
fn a_cast_is_named_at_any_size_and_after_compression() {
    let env = TestEnv::new();
    env.put("cast.png", env.apply(blocks(), "--white-balance 0.6,0.85,1.05"));
    for (width, name) in [(360, "a.jpg"), (180, "b.jpg"), (180, "c.png")] {
        env.ok(&format!("apply cast.png --resize {width} -o {name}"));
        assert_eq!(codes(&env.ok(&format!("analyze {name}")), "findings"), ["COLOR_CAST"], "{name}");
    }
}

#[test]
fn shake_is_blur_though_the_edges_along_it_stay_sharp() {
    let wall = blocks();
    let shaken = RgbImage::from_fn(348, 270, |x, y| {
        Rgb([0, 1, 2].map(|c| ((x..x + 12).map(|x| u32::from(wall[(x, y)][c])).sum::<u32>() / 12) as u8))
    });
    assert_eq!(codes(&TestEnv::with(shaken).ok("analyze"), "findings"), ["BLURRY"]);
}

#[test]
fn fine_texture_that_fades_in_places_is_not_noise() {
    let mut random = fastrand::Rng::with_seed(5);
    let wall = blocks();
    let gravel = RgbImage::from_fn(360, 270, |x, y| {
        let grain = (random.f32() - 0.5) * (5.0 + x as f32 / 3.0);
        Rgb(wall[(x, y)].0.map(|level| (f32::from(level) + grain) as u8))
    });
    assert!(!codes(&TestEnv::with(gravel).ok("analyze"), "findings").contains(&"NOISY"));
}
