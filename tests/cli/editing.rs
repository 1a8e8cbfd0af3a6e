//! The edit loop: its pixels, its stats and what it says.

use image::{DynamicImage, ImageBuffer, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::Value;

use crate::harness::{TestEnv, codes, distance, installed, logo, native, scene};

fn every_level() -> RgbImage {
    RgbImage::from_fn(256, 3, |x, y| Rgb([x as u8, (x * 7 + y * 90) as u8, (255 - x) as u8]))
}

fn mapped(picture: &RgbImage, map: impl Fn([f64; 3]) -> [f64; 3]) -> DynamicImage {
    let pixel = |x, y| {
        Rgb(map(picture.get_pixel(x, y).0.map(f64::from)).map(|level| level.round().clamp(0.0, 255.0) as u8))
    };
    RgbImage::from_fn(picture.width(), picture.height(), pixel).into()
}

/// The stats as the manual defines them, in plain floating point.
fn true_stats(picture: &DynamicImage) -> [(&'static str, f64); 6] {
    let pixels: Vec<[f64; 4]> =
        picture.to_rgba16().pixels().map(|pixel| pixel.0.map(|sample| f64::from(sample) / 257.0)).collect();
    let mean = |value: &dyn Fn(&[f64; 4]) -> f64| {
        pixels.iter().map(|p| value(p) * p[3]).sum::<f64>() / pixels.iter().map(|p| p[3]).sum::<f64>()
    };
    let luma = |p: &[f64; 4]| 0.2126 * p[0] + 0.7152 * p[1] + 0.0722 * p[2];
    let most = |p: &[f64; 4]| p[0].max(p[1]).max(p[2]);
    let average = mean(&luma);
    [
        ("brightness", average / 2.55),
        ("contrast", mean(&|p| (luma(p) - average).powi(2)).sqrt()),
        ("saturation", mean(&|p| most(p) - p[0].min(p[1]).min(p[2])) / 2.55),
        ("clipped_shadows", mean(&|p| f64::from(luma(p) <= 2.0 + 1e-9)) * 100.0),
        ("clipped_highlights", mean(&|p| f64::from(luma(p) >= 253.0 - 1e-9)) * 100.0),
        ("clipped_channels", mean(&|p| f64::from(most(p) == 255.0)) * 100.0),
    ]
}

#[track_caller]
fn assert_stats(stats: &Value, picture: &DynamicImage) {
    for (name, wanted) in true_stats(picture) {
        assert!((stats[name].as_f64().unwrap() - wanted).abs() < 0.02, "{name} should be {wanted}: {stats}");
    }
}

#[test]
fn stats_agree_with_their_definition_in_every_layout() {
    let faded = RgbaImage::from_fn(131, 67, |x, y| {
        Rgba([(x * 2) as u8, (y * 4) as u8, 255 - x as u8, (x + y) as u8])
    });
    let deep = ImageBuffer::from_fn(70, 33, |x, y| {
        Rgba([x as u16 * 900, y as u16 * 2000, 65_535, 400 * (x + y) as u16])
    });
    for picture in [
        DynamicImage::from(scene(203, 131)),
        faded.into(),
        deep.into(),
        DynamicImage::from(scene(90, 60)).to_rgb16().into(),
    ] {
        let env = TestEnv::with(picture.clone());
        let answer = env.ok("edit --contrast 70");
        assert_stats(&answer["before"], &picture);
        assert_stats(&answer["stats"], &env.current());
    }
}

#[test]
fn the_sliders_are_the_css_filters() {
    let env = TestEnv::new();
    let picture = every_level();
    for amount in [-100, -35, 20, 100] {
        let factor = 1.0 + f64::from(amount) / 100.0;
        let saturate = |p: [f64; 3]| {
            p.map(|level| (0.213 * p[0] + 0.715 * p[1] + 0.072 * p[2]) * (1.0 - factor) + level * factor)
        };
        let filters: [(&str, DynamicImage); 3] = [
            ("brightness", mapped(&picture, |p| p.map(|level| level * factor))),
            ("contrast", mapped(&picture, |p| p.map(|level| (level - 127.5) * factor + 127.5))),
            ("saturation", mapped(&picture, saturate)),
        ];
        for (name, wanted) in filters {
            assert!(
                distance(&env.apply(picture.clone(), &format!("--{name} {amount}")), &wanted) <= 1,
                "--{name} {amount}"
            );
        }
    }
}

#[test]
fn one_stop_doubles_the_light() {
    // sRGB 128 is 0.2159 of full light, and twice that is level 175.6.
    assert_eq!(
        TestEnv::new().apply(RgbImage::from_pixel(2, 2, Rgb([128; 3])), "--exposure 1").to_rgb8()[(0, 0)],
        Rgb([176; 3])
    );
}

#[test]
fn tone_curves_and_blur_agree_with_imagemagick() {
    if !installed("convert") {
        return;
    }
    let env = TestEnv::new();
    let pairs = [
        ("--sigmoidal 5,50%", "-sigmoidal-contrast 5,50%"),
        ("--sigmoidal 12,20%", "-sigmoidal-contrast 12,20%"),
        ("--levels 10%,90%", "-level 10%,90%"),
        ("--levels 3%,70%,1.8", "-level 3%,70%,1.8"),
        ("--blur 2", "-blur 10x2"),
        ("--blur 7", "-blur 30x7"),
        ("--blur 20", "-blur 90x20"),
    ];
    for (ours, theirs) in pairs {
        let got = env.apply(if ours.contains("blur") { scene(120, 90) } else { every_level() }, ours);
        env.shell_ok(&format!("/usr/bin/convert in.png {theirs} -depth 16 PNG48:theirs.png"));
        assert!(distance(&got, &env.get("theirs.png")) <= 1, "{ours}");
    }
}

#[test]
fn a_colour_run_is_rounded_once_even_across_commands() {
    let env = TestEnv::with(scene(90, 60));
    for line in ["edit --exposure 2", "edit --exposure -2"] {
        env.ok(line);
    }
    assert_eq!(env.current(), DynamicImage::from(scene(90, 60)));
    // A run may begin in the middle of a step, and a flip ends one.
    for line in ["reset", "edit --flip h --brightness 100", "edit --brightness -50", "edit --flip h"] {
        env.ok(line);
    }
    assert_eq!(env.current(), DynamicImage::from(scene(90, 60)));
    for line in ["edit --exposure 2 --flip h", "edit --flip h --exposure -2"] {
        env.ok(line);
    }
    assert!(distance(&env.current(), &scene(90, 60).into()) > 50);
}

#[test]
fn resize_rounds_to_nearest_and_keeps_at_least_one_pixel() {
    let env = TestEnv::new();
    for (size, wanted) in
        [("32", (32, 23)), ("x7", (10, 7)), ("20x20", (20, 14)), ("50%", (25, 18)), ("0.1%", (1, 1))]
    {
        let resized = env.apply(scene(49, 35), &format!("--resize {size}"));
        assert_eq!((resized.width(), resized.height()), wanted, "{size}");
    }
}

#[test]
fn hidden_colour_never_bleeds() {
    let env = TestEnv::new();
    for operation in ["--resize 17", "--resize 90", "--blur 3", "--blur 15", "--sharpen 3"] {
        let result = env.apply(logo(40), operation).to_rgba8();
        let strays = result
            .pixels()
            .filter(|pixel| pixel[3] >= 32 && (0..3).any(|c| pixel[c].abs_diff([20, 70, 200][c]) > 3));
        assert_eq!(strays.count(), 0, "{operation}");
    }
}

#[test]
fn sharpening_steepens_an_edge_the_same_at_either_depth() {
    let env = TestEnv::new();
    let edge = RgbImage::from_fn(40, 9, |x, _| Rgb(if x < 20 { [90, 80, 70] } else { [170, 160, 150] }));
    let sharp = env.apply(edge.clone(), "--sharpen");
    // A sigma of 1 puts 30% of its weight across the edge, which is 24 of these 80 levels.
    assert_eq!([19, 20, 5].map(|x| sharp.to_rgb8()[(x, 4)].0), [[66, 56, 46], [194, 184, 174], [90, 80, 70]]);
    assert!(distance(&sharp, &env.apply(DynamicImage::from(edge).to_rgb16(), "--sharpen")) <= 1);
}

#[test]
fn an_edit_reads_like_this() {
    let env = TestEnv::with(RgbImage::from_fn(2048, 10, |x, _| Rgb([(x / 10) as u8; 3])));
    let text = env.text("edit --brightness 30").replace(env.home().to_str().unwrap(), "<data>");
    let expected = "\
✓ Step 1 on photo: --brightness 30
Output: <data>/sessions/photo/current.png (full size)
Preview: <data>/sessions/photo/preview.jpg (look at this; multiply its coordinates by 2)
Stats:
  size: 2048x10
  brightness: 52% (was 40%)
  contrast: 77 (was 59)
  saturation: 0% (was 0%)
  clipped: 1.0% black, 4.8% white
⚠ 4.8% of the picture is now pure white (was 0%). Fix: image revise 1 --brightness 15
Next: image undo · image save -o photo-edited.png
";
    assert_eq!(text, native(expected));
}

#[test]
fn a_talkative_edit_stays_under_700_characters() {
    let env = TestEnv::with(scene(160, 120));
    let text = env.text(
        "edit -rotate 5 --straighten 2 --cover 100x50 --auto --text Hello --redact 9x9+0+0 --resize 90x90",
    );
    assert!(text.chars().count() < 700 && text.contains("size: 90x45 (was 160x120)"), "{text}");
}

#[test]
fn the_fix_for_clipping_removes_it() {
    for (edit, code) in [
        ("--exposure 2", "CLIPPED_HIGHLIGHTS"),
        ("--levels 40%,100%", "CLIPPED_SHADOWS"),
        ("--crop 1:1 --brightness 90", "CLIPPED_HIGHLIGHTS"),
    ] {
        let env = TestEnv::with(scene(160, 120));
        let answer = env.ok(&format!("edit {edit}"));
        assert!(codes(&answer, "warnings").contains(&code), "{answer:#}");
        assert!(codes(&env.ok("show"), "warnings").contains(&code));
        env.shell_ok(answer["warnings"][0]["fix"].as_str().unwrap());
        assert_eq!(codes(&env.ok("show"), "warnings"), [""; 0], "{edit}");
    }
}

#[test]
fn neutral_values_add_no_step_and_useless_ones_are_flagged() {
    let env = TestEnv::with(RgbImage::from_pixel(8, 6, Rgb([90; 3])));
    for neutral in [
        "--brightness 0 --exposure 0",
        "--resize 8",
        "--crop 4:3",
        "--rotate 360",
        "--levels 0%,100%",
        "--blur 3 --strength 0",
    ] {
        let answer = env.ok(&format!("edit {neutral}"));
        assert_eq!(
            (answer["step"].as_u64(), codes(&answer, "warnings")),
            (Some(0), vec!["NO_CHANGE"]),
            "{neutral}"
        );
    }
    let answer = env.ok("edit --saturation 50");
    assert_eq!((answer["step"].as_u64(), codes(&answer, "warnings")), (Some(1), vec!["NO_CHANGE"]));
    assert_eq!(codes(&env.ok("edit --resize 32"), "warnings"), ["ENLARGED"]);
}

#[test]
fn frames_are_valid_at_any_width_and_previews_are_small() {
    // One row of this spans three deflate blocks.
    let wide =
        ImageBuffer::from_fn(17_000, 2, |x, y| Rgba([x as u16, (x * 3) as u16, y as u16, 65_535 - x as u16]));
    let env = TestEnv::with(wide.clone());
    let answer = env.ok("edit --flip v");
    assert_eq!(env.current(), DynamicImage::from(wide).flipv());
    let preview =
        libjpeg_turbo_rs::decompress(&std::fs::read(env.session_file("preview.jpg")).unwrap()).unwrap();
    assert_eq!((preview.width, answer["preview_scale"].as_f64()), (1000, Some(17.0)));
    if installed("pngcheck") {
        env.shell_ok("pngcheck \"$IMAGE_HOME\"/sessions/photo/*.png");
    }
}

#[test]
fn a_region_changes_nothing_outside_it_and_reports_itself() {
    let env = TestEnv::with(scene(80, 60));
    let answer = env.ok("edit --in 20x10+5+40 --brightness 40 --blur 2 --feather 3");
    assert_eq!(answer["region"]["box"], "20x10+5+40");
    assert!(
        answer["region"]["stats"]["brightness"].as_f64() > answer["region"]["before"]["brightness"].as_f64()
    );
    let (before, after) = (scene(80, 60), env.current().to_rgb8());
    assert!(
        after
            .enumerate_pixels()
            .all(|(x, y, pixel)| ((5..25).contains(&x) && (40..50).contains(&y)) || *pixel == before[(x, y)])
    );
    let half = env.apply(RgbImage::from_pixel(2, 2, Rgb([100; 3])), "--brightness 100 --strength 50");
    assert_eq!(half.to_rgb8()[(0, 0)], Rgb([150; 3]));
}

#[test]
fn a_feathered_prompt_stays_inside_a_region_that_is_no_shape() {
    let picture = RgbImage::from_fn(60, 40, |x, _| Rgb([if x < 30 { 20 } else { 200 }; 3]));
    let mut env = TestEnv::with(picture.clone());
    let _service = crate::ai::Mock::obliging().serve(&mut env);
    env.ok("edit --prompt 'add stars' --in shadows --feather 8");
    let edited = env.current().into_rgb8();
    assert!(edited.enumerate_pixels().all(|(x, y, pixel)| x < 30 || *pixel == picture[(x, y)]));
    assert!(edited[(5, 20)][0] > 200 && edited[(29, 20)][0] < 60);
}

#[test]
fn raw_may_not_change_the_size_under_a_region_that_later_operations_read() {
    if !installed("convert") {
        return;
    }
    let env = TestEnv::with(scene(20, 20));
    for step in ["'-resize 50%' --pixelate 2", "'-resize 300%' --threshold"] {
        assert_eq!(env.fails(&format!("edit --raw {step} --in 100%x100%"), 2)["code"], "USAGE");
    }
}
