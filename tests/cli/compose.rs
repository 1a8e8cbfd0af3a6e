//! Text, overlays and annotations, against properties worked out here.

use std::fs;

use image::{DynamicImage, GenericImageView, ImageBuffer, Rgb, RgbImage, Rgba, RgbaImage};

use crate::geometry::bounds;
use crate::harness::{TestEnv, codes, distance, logo, scene};

fn plain(width: u32, height: u32, level: u8) -> RgbImage {
    RgbImage::from_pixel(width, height, Rgb([level; 3]))
}

/// The box round everything that is not white.
#[track_caller]
fn ink(picture: &DynamicImage) -> [u32; 4] {
    bounds(picture, |pixel| pixel != [255; 4])
}

fn written(words: &str) -> DynamicImage {
    TestEnv::new().apply(plain(300, 200, 255), &format!("--text {words}"))
}

#[test]
fn text_has_its_size_and_says_where_it_landed() {
    let env = TestEnv::with(plain(300, 200, 255));
    let answer = env.text("edit --text H --size 100 --at 20,10");
    let [left, top, width, height] = ink(&env.current());
    // The capitals of DejaVu Sans are 1493 of 2048 units high.
    assert!(height.abs_diff(73) <= 1 && (20..35).contains(&left) && (10..40).contains(&top));
    assert!(
        answer.contains(&format!("fits: 1 line of size 100 at {width}x{height}+{left}+{top}")),
        "{answer}"
    );
}

#[test]
fn text_wraps_and_aligns() {
    let [_, _, width, height] = ink(&written("'one two three four five' --size 20 --width 100"));
    assert!(width <= 100 && height > 50, "{width}x{height}");
    let [left, top, width, height] = ink(&written("HH --at bottom-right --margin 20 --size 20"));
    assert!((275..=280).contains(&(left + width)) && (170..=180).contains(&(top + height)));
    let second_line = |align| {
        ink(&written(&format!(r"'HHHHHHHHH\nH' --size 20 --align {align}")).crop_imm(0, 100, 300, 100))[0]
    };
    assert!(
        second_line("left") + 50 < second_line("center") && second_line("center") + 50 < second_line("right")
    );
    let [left, top, width, height] = ink(&written("'fills a box of its own' --at 120x80+150+100"));
    assert!(left >= 150 && top >= 100 && left + width <= 270 && top + height <= 180 && width > 90);
}

#[test]
fn text_that_overflows_gets_a_size_that_fits() {
    let env = TestEnv::with(plain(200, 80, 255));
    let words = "'A headline that is far too long'";
    let answer = env.ok(&format!("edit --text {words} --size 60"));
    assert_eq!(codes(&answer, "warnings"), ["TEXT_OVERFLOWS"]);
    let size =
        answer["warnings"][0]["message"].as_str().unwrap().rsplit(' ').next().unwrap().trim_end_matches('.');
    let answer = env.ok(&format!("revise 1 --text {words} --size {size}"));
    assert!(
        codes(&answer, "warnings").is_empty() && codes(&answer, "notes").contains(&"TEXT_FITS"),
        "{answer}"
    );
    env.fails("edit --text lost --at 900,900", 2);
    env.fails("edit --text ' '", 2);
    assert_eq!(env.fails(&format!("edit --text {}", "x".repeat(10_001)), 1)["code"], "LIMIT_EXCEEDED");
}

#[test]
fn text_is_shaped_and_ordered_by_its_script() {
    let at = |words: &str| written(&format!("'{words}' --size 40"));
    assert_eq!(at("e\u{301}"), at("é"));
    // Hebrew reads from the right: it equals the reversed letters forced from left to right.
    assert_eq!(at("ab אבג"), at("ab \u{202d}גבא\u{202c}"));
    // Arabic letters join: these are the same word in its initial, medial and final forms.
    assert_eq!(at("بيت"), at("\u{fe91}\u{fef4}\u{fe96}"));
    let answer = TestEnv::with(plain(99, 50, 255)).ok("edit --text 'a\u{10fffd}'");
    assert_eq!(codes(&answer, "warnings"), ["MISSING_GLYPHS"]);
}

#[test]
fn text_is_legible_on_any_ground() {
    let env = TestEnv::new();
    let stripes = RgbImage::from_fn(300, 200, |x, _| Rgb([if x / 20 % 2 == 0 { 10 } else { 245 }; 3]));
    let has = |picture: &DynamicImage, level: u8| {
        picture.pixels().any(|(.., pixel)| pixel.0 == [level, level, level, 255])
    };
    for (ground, black, white) in
        [(plain(300, 200, 245), true, false), (plain(300, 200, 10), false, true), (stripes, true, true)]
    {
        let picture = env.apply(ground, "--text Hello --size 60");
        assert_eq!((has(&picture, 0), has(&picture, 255)), (black, white));
    }
    let faint = TestEnv::with(plain(200, 80, 250)).ok("edit --text Hello --color white");
    assert_eq!(codes(&faint, "warnings"), ["LOW_CONTRAST"]);
}

#[test]
fn translucent_text_hides_its_outline_and_has_no_fringe() {
    let env = TestEnv::new();
    let picture = env.apply(
        RgbaImage::new(120, 120),
        "--text I --size 100 --color red --outline 8 --outline-color blue --opacity 50",
    );
    assert!(matches!(picture.get_pixel(60, 60).0, [255, 0, 0, 127 | 128]));
    assert!(matches!(picture.get_pixel(69, 60).0, [0, 0, 255, 127 | 128]));
    let bare = env.apply(RgbaImage::new(120, 120), "--text S --size 100 --color ff8000");
    assert!(bare.pixels().all(|(.., pixel)| pixel[3] == 0 || pixel.0[..3] == [255, 128, 0]));
}

#[test]
fn fonts_and_overlays_replay_after_their_files_are_gone() {
    let env = TestEnv::with(scene(200, 150));
    env.write("own.ttf", dejavu::serif::italic());
    env.put("logo.png", logo(40));
    env.ok("edit --brightness 5");
    env.ok("edit --text Kept --font own.ttf --size 40 --color white --overlay logo.png --at top-left");
    let before = env.current();
    for name in ["own.ttf", "logo.png"] {
        fs::remove_file(env.path(name)).unwrap();
    }
    env.ok("revise 1 --brightness 6");
    assert!((1..=4).contains(&distance(&before, &env.current())));
    env.write("bad.ttf", "not a font");
    assert_eq!(env.fails("edit --text a --font bad.ttf", 1)["code"], "UNREADABLE_FONT");
    assert_eq!(env.fails("edit --overlay bad.ttf", 1)["code"], "UNREADABLE_IMAGE");
    env.fails("edit --text a --font 'No Such Family'", 2);
}

#[test]
fn overlays_are_placed_sized_and_tiled() {
    let env = TestEnv::new();
    env.put("mark.png", plain(20, 10, 0));
    let laid = |settings: &str| env.apply(plain(200, 100, 255), &format!("--overlay mark.png {settings}"));
    for (settings, expected) in [
        ("", [90, 45, 20, 10]),
        ("--at 7,9", [7, 9, 20, 10]),
        ("--at -5,-5", [0, 0, 15, 5]),
        ("--at bottom-right --margin 5% --size 20%", [155, 75, 40, 20]),
        ("--at top --width 10", [95, 0, 10, 5]),
        ("--at left --angle 90", [0, 40, 10, 20]),
        ("--size cover", [0, 0, 200, 100]),
    ] {
        assert_eq!(ink(&laid(settings)), expected, "{settings}");
    }
    for (x, y, pixel) in laid("--tile --margin 5").pixels() {
        assert_eq!(pixel[0] == 0, x % 25 >= 5 && y % 15 >= 5, "{x},{y}");
    }
    env.fails("apply in.png --overlay mark.png --at 500,0 -o bad.png", 2);
}

#[test]
fn overlays_mix_by_opacity_and_mode_in_sixteen_bits() {
    let env = TestEnv::new();
    let under = 20_001.0 / 65_535.0;
    let over = 0.8;
    env.put("mark.png", plain(2, 2, 204));
    for (settings, expected) in [
        ("--opacity 25", under + (over - under) / 4.0),
        ("--opacity 0.25", under + (over - under) / 4.0),
        ("--blend multiply", under * over),
        ("--blend screen", 1.0 - (1.0 - under) * (1.0 - over)),
        ("--blend overlay", 2.0 * under * over),
        ("--blend soft-light", under + 0.6 * (f64::sqrt(under) - under)),
        ("--blend color-burn", 1.0 - (1.0 - under) / over),
        ("--blend difference --opacity 50%", over / 2.0),
    ] {
        let ground = ImageBuffer::from_pixel(2, 2, Rgb([20_001_u16; 3]));
        let level = env.apply(ground, &format!("--overlay mark.png {settings}")).to_rgb16()[(0, 0)][0];
        assert!((f64::from(level) - expected * 65_535.0).abs() <= 1.0, "{settings} gives {level}");
    }
    env.put("half.png", RgbaImage::from_pixel(1, 1, Rgba([255, 0, 0, 102])));
    let both = env.apply(RgbaImage::from_pixel(1, 1, Rgba([0, 0, 255, 102])), "--overlay half.png");
    assert_eq!(both.get_pixel(0, 0).0, [159, 0, 96, 163]);
    assert_eq!(
        env.apply(RgbaImage::new(1, 1), "--overlay half.png --blend multiply").get_pixel(0, 0).0,
        [255, 0, 0, 102]
    );
}

#[test]
#[cfg(feature = "svg")]
fn a_vector_overlay_stays_crisp() {
    let env = TestEnv::new();
    env.write("mark.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect x="1" y="1" width="2" height="1"/></svg>"#);
    let picture = env.apply(plain(200, 200, 255), "--overlay mark.svg --size 100%");
    assert_eq!(ink(&picture), [50, 50, 100, 50]);
}

#[test]
fn a_box_is_exact_to_the_pixel() {
    let env = TestEnv::new();
    for (x, y, pixel) in env.apply(plain(60, 50, 255), "--box 30x20+10+15 --size 3").pixels() {
        let within =
            |inset: u32| (10 + inset..40 - inset).contains(&x) && (15 + inset..35 - inset).contains(&y);
        assert_eq!(pixel.0, if within(0) && !within(3) { [255, 0, 0, 255] } else { [255; 4] }, "{x},{y}");
    }
    let band = env.apply(plain(9000, 4, 200), "--box 100%x50%+0+50% --fill black --opacity 50");
    assert!(band.pixels().all(|(_, y, pixel)| pixel[0] == if y < 2 { 200 } else { 100 }));
    let disc = env.apply(plain(60, 50, 255), "--box ellipse:40x20+10+10 --fill black");
    let area: f64 = disc.pixels().map(|(.., pixel)| 1.0 - f64::from(pixel[0]) / 255.0).sum();
    assert!((area - std::f64::consts::PI * 200.0).abs() < 4.0, "{area}");
    env.fails("apply in.png --box 5x5+100+100 -o bad.png", 2);
}

#[test]
fn an_arrow_has_its_head_at_the_second_point() {
    let env = TestEnv::new();
    let arrow = env.apply(plain(100, 60, 255), "--arrow 90,30,10,30 --size 4");
    let thickness = |x| ink(&arrow.crop_imm(x, 0, 1, 60))[3];
    assert_eq!((ink(&arrow)[0], ink(&arrow)[2], thickness(80)), (10, 80, 4));
    assert!(thickness(27) > 12 && thickness(11) < 4);
    env.fails("apply in.png --arrow 5,5,5,5 -o bad.png", 2);
}

#[test]
fn typed_colours_and_overlays_are_srgb_on_a_wide_gamut_picture() {
    use image::ImageEncoder;
    let env = TestEnv::new();
    let mut file = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    plain(40, 40, 128).write_with_encoder(encoder).unwrap();
    env.write("wide.png", file);
    env.put("red.png", RgbImage::from_pixel(40, 40, Rgb([255, 0, 0])));
    let coloured =
        ["--pad 2", "--border 2", "--rotate 20", "--round 20", "--box 9x9+0+0", "--arrow 0,0,30,30 --size 6"];
    let others =
        ["--overlay red.png", "--text H --backdrop red --at 0,0", "--pad 2 --color none --flatten red"];
    for operation in
        coloured.map(|start| format!("{start} --color red")).into_iter().chain(others.map(String::from))
    {
        env.ok(&format!("apply wide.png {operation} -o out.png --confirm"));
        // Pure sRGB red in Display P3.
        let pixel = env.get("out.png").get_pixel(1, 1);
        assert!(
            pixel.0.iter().zip([234, 51, 35]).all(|(got, wanted)| got.abs_diff(wanted) <= 1),
            "{operation}: {pixel:?}"
        );
    }
}
